"""The words of a request and of a function, for finding the functions nearest to a request."""

from easy_fnc.readings.text import stem, stems
from easy_fnc.toolbox.formats import schema_text, tool_text
from easy_fnc.toolbox.names import split_name

__all__ = ["bare_name", "schema_text", "stem", "stems", "tool_text"]


def bare_name(function: str) -> str:
    """A name for a function's result: `get_top_song` for `music.getTopSong`."""
    name = "_".join(split_name(function.rpartition(".")[2]))
    return name if name.isidentifier() else f"result_{name}"
