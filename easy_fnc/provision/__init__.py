"""Finding or installing Ollama and a model."""

from easy_fnc.provision.connect import connect, installed_vision_model, last_model, remember_model
from easy_fnc.provision.setup import Setup

__all__ = ["Setup", "connect", "installed_vision_model", "last_model", "remember_model"]
