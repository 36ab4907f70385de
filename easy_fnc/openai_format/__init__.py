"""OpenAI's chat format, to and from turns and replies."""

from easy_fnc.openai_format.reading import Dialogue, as_dict, read_messages
from easy_fnc.openai_format.writing import assistant_message, response, to_openai_response, to_zefiro_choice

__all__ = [
    "Dialogue",
    "as_dict",
    "assistant_message",
    "read_messages",
    "response",
    "to_openai_response",
    "to_zefiro_choice",
]
