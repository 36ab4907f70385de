"""Models behind one small interface. Each real backend is imported only when it is used."""

from easy_fnc.backends.base import Backend, Completion, Message, ModelInfo, OnText, Prompt
from easy_fnc.backends.scripted import ScriptedBackend

__all__ = ["Backend", "Completion", "Message", "ModelInfo", "OnText", "Prompt", "ScriptedBackend"]
