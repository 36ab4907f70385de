"""Finding or installing Ollama and a model."""

from easy_fnc.provision.connect import (
    best_setting,
    connect,
    installed_vision_model,
    last_model,
    remember_model,
    remember_setting,
)
from easy_fnc.provision.setup import DownloadDialog, Setup

__all__ = [
    "DownloadDialog",
    "Setup",
    "best_setting",
    "connect",
    "installed_vision_model",
    "last_model",
    "remember_model",
    "remember_setting",
]
