"""Finding or installing Ollama and a model."""

from easy_fnc.provision.connect import (
    best_setting,
    connect,
    installed_vision_model,
    last_model,
    remember_model,
    remember_setting,
)
from easy_fnc.provision.setup import Setup

__all__ = [
    "Setup",
    "best_setting",
    "connect",
    "installed_vision_model",
    "last_model",
    "remember_model",
    "remember_setting",
]
