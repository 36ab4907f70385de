"""From a model's name to a backend that is ready to use."""

import json
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from easy_fnc.backends import Backend
from easy_fnc.common.files import home_dir, read_text
from easy_fnc.errors import SetupError, missing_extra
from easy_fnc.limits import Limits
from easy_fnc.provision.setup import DownloadDialog


def connect(
    model: str | None, setup: DownloadDialog, *, base_url: str | None = None, limits: Limits | None = None
) -> Backend:
    """With no name: EASY_FNC_MODEL, else the last model used, else an installed one, else a default."""
    limits = limits or Limits.from_env()
    model = model or os.environ.get("EASY_FNC_MODEL") or None
    if not model and not base_url and (last_model()[0] or "").startswith(("openai:", "transformers:")):
        model, base_url = last_model()
    kind, _, name = (model or "").partition(":")
    if kind in ("openai", "transformers", "hf") and not name:
        raise SetupError(f"The model {model!r} lacks a name. Write it as {kind}:NAME.")
    if kind == "openai":
        from easy_fnc.backends.openai import OpenAIBackend

        return OpenAIBackend(name, base_url, limits=limits)
    if kind == "transformers":
        if not find_spec("transformers") or not find_spec("torch"):
            raise missing_extra("transformers")
        from easy_fnc.backends.transformers import TransformersBackend
        from easy_fnc.provision.hub import fetch_for_transformers

        return TransformersBackend(name, fetch_for_transformers(name, setup), limits=limits)
    return _connect_ollama(model, setup, base_url, limits)


def _connect_ollama(model: str | None, setup: DownloadDialog, base_url: str | None, limits: Limits) -> Backend:
    from easy_fnc.backends.ollama import OllamaBackend
    from easy_fnc.provision.models import STARTER, ModelStore, describe_download
    from easy_fnc.provision.server import find_ollama

    model = STARTER if model == "starter" else model
    url = find_ollama(setup, base_url, lambda: describe_download(model))
    models = ModelStore(url, setup, limits)
    if model:
        name = models.ensure(model)
    else:
        last = last_model()[0]
        name = (last and models.find(last)) or models.best_with("completion") or models.fetch_default()
    return OllamaBackend(name, url, limits=limits)


def installed_vision_model(limits: Limits) -> str | None:
    from easy_fnc.provision.models import ModelStore
    from easy_fnc.provision.server import find_ollama

    return ModelStore(find_ollama(DownloadDialog()), DownloadDialog(), limits).best_with("vision")


def last_model() -> tuple[str | None, str | None]:
    """The model that the command line used last, and its base URL."""
    try:
        model, _, base_url = (home_dir() / "last-model").read_text(encoding="utf-8").partition("\n")
    except (OSError, ValueError):
        return None, None
    return model or None, base_url or None


def remember_model(model: str, base_url: str | None) -> None:
    with suppress(OSError):  # only a convenience
        home_dir().mkdir(parents=True, exist_ok=True, mode=0o700)
        (home_dir() / "last-model").write_text(f"{model}\n{base_url or ''}", encoding="utf-8")


def best_setting(model: str) -> tuple[str | None, str | None]:
    """The template and the planner that `easy-fnc doctor` found best for the model."""
    template, planner = _settings().get(model) or (None, None)
    return template, planner


def remember_setting(model: str, template: str | None, planner: str) -> Path:
    path = home_dir() / "planners.json"
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    path.write_text(json.dumps(_settings() | {model: (template, planner)}, indent=2), encoding="utf-8")
    return path


def _settings() -> dict[str, tuple[str | None, str]]:
    path = home_dir() / "planners.json"
    if not path.is_file():
        return {}
    try:
        return TypeAdapter(dict[str, tuple[str | None, str]]).validate_json(read_text(path, SetupError))
    except ValidationError as cause:
        raise SetupError(f"{path} is damaged. Delete it, and run `easy-fnc doctor` again.") from cause
