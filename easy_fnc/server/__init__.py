"""OpenAI's chat API in front of any model. Needs the `server` extra."""

from easy_fnc.server.app import create_app
from easy_fnc.server.hosting import KEY_VARIABLE, listen, run_server
from easy_fnc.server.service import Service

__all__ = ["KEY_VARIABLE", "Service", "create_app", "listen", "run_server"]
