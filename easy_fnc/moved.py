"""Modules and functions that have moved can still be imported from where they were."""

import sys
from importlib import import_module

_PACKAGES = {
    "common": ("addresses", "files"),
    "json_data": ("schemas", "values"),
    "records": ("conversation", "history"),
}
_NAMES = {("json_data.schemas", "json_data.documents"): ("normalize", "follow")}  # from, and to


def keep_earlier_paths() -> None:
    for package, names in _PACKAGES.items():
        for name in names:
            module = sys.modules[f"easy_fnc.{name}"] = import_module(f"easy_fnc.{package}.{name}")
            setattr(sys.modules["easy_fnc"], name, module)
    for (old, new), moved in _NAMES.items():
        for name in moved:
            setattr(import_module(f"easy_fnc.{old}"), name, getattr(import_module(f"easy_fnc.{new}"), name))
