"""The words of a request and of a function, for finding the functions nearest to a request."""

import re
import unicodedata
from functools import lru_cache

from easy_fnc.json_data.schemas import Schema, choices, fields, item_schema
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import split_name

_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z]{2})s\b")
_LONGEST_WORD = 40


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    import snowballstemmer

    plain = "".join(c for c in unicodedata.normalize("NFKD", word.lower()) if not unicodedata.combining(c))
    return str(snowballstemmer.stemmer("english").stemWord(plain))


def stems(text: str) -> list[str]:
    """The stems of the words in a sentence or in a name."""
    from bm25s.stopwords import STOPWORDS_EN

    return [
        stem(word[:_LONGEST_WORD]) for word in split_name(_ACRONYM_PLURAL.sub("", text)) if word not in STOPWORDS_EN
    ]


def schema_text(schema: Schema, descriptions: bool = True) -> str:
    """The names, allowed values and descriptions inside a schema."""
    parts = [str(value) for value in choices(schema)]
    parts += [str(schema.get("description", ""))] if descriptions else []
    parts += [f"{name} {schema_text(member, descriptions)}" for name, member in fields(schema).items()]
    return " ".join([*parts, schema_text(item_schema(schema), descriptions) if item_schema(schema) else ""])


def tool_text(tool: Tool) -> str:
    return " ".join([tool.name, tool.name, tool.description, schema_text(tool.parameters), schema_text(tool.returns)])


def bare_name(function: str) -> str:
    """A name for a function's result: `get_top_song` for `music.getTopSong`."""
    name = "_".join(split_name(function.rpartition(".")[2]))
    return name if name.isidentifier() else f"result_{name}"
