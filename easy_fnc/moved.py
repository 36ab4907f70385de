"""Modules that have moved can still be imported from where they were."""

import sys
from importlib import import_module

_PACKAGES = {
    "common": ("addresses", "files"),
    "json_data": ("schemas", "values"),
    "records": ("conversation", "history"),
}


def keep_earlier_paths() -> None:
    for package, names in _PACKAGES.items():
        for name in names:
            module = sys.modules[f"easy_fnc.{name}"] = import_module(f"easy_fnc.{package}.{name}")
            setattr(sys.modules["easy_fnc"], name, module)
