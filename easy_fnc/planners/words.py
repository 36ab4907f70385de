"""Words as evidence: what a request says, and what a function is about."""

import re
import unicodedata
from functools import lru_cache

from easy_fnc.schemas import Schema, choices, fields, item_schema
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.tool import split_name

_GRAMMAR = """a an the this that these those it its i me my mine we us our you your he him his she her they them their
is are was were be been being am do does did done have has had will would can could shall should may might must
to of in on at by for from with about as into onto over up out off and or but so if then than not no yes also too
what which who whom whose where when why how there here s t d ll m re ve please just now some any each every all
one given specified specific based using want need like let someone something somebody anything much many more"""
FUNCTION_WORDS = frozenset(_GRAMMAR.split())
_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z]{2})s\b")
_FETCHING = ("get", "find", "list", "fetch", "search", "look", "lookup", "show", "retrieve", "calculate", "compute")
# Stems that any function's name or description may hold, and that so tell none apart.
_GENERIC = "get find fetch look lookup show retriev calcul comput return give tell say id user valu result"
GENERIC = frozenset(_GENERIC.split())


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    import snowballstemmer

    plain = "".join(c for c in unicodedata.normalize("NFKD", word.lower()) if not unicodedata.combining(c))
    return str(snowballstemmer.stemmer("english").stemWord(plain))


def stems(text: str) -> list[str]:
    """The stems of the words that carry meaning, in a sentence or in a name."""
    return [stem(word) for word in split_name(_ACRONYM_PLURAL.sub("", text)) if word not in FUNCTION_WORDS]


def tokens(text: str) -> list[str]:
    """Every word and number, stemmed."""
    return [stem(word) for word in re.findall(r"[^\W\d_]+|\d+", text)]


def schema_text(schema: Schema, descriptions: bool = True) -> str:
    """The names, allowed values and descriptions inside a schema."""
    parts = [str(value) for value in choices(schema)]
    parts += [str(schema.get("description", ""))] if descriptions else []
    parts += [f"{name} {schema_text(member, descriptions)}" for name, member in fields(schema).items()]
    return " ".join([*parts, schema_text(item_schema(schema), descriptions) if item_schema(schema) else ""])


def tool_text(tool: Tool) -> str:
    return " ".join([tool.name, tool.name, tool.description, schema_text(tool.parameters), schema_text(tool.returns)])


def bare_name(function: str) -> str:
    """A name for a function's result: `top_song` for `music.getTopSong`."""
    words = split_name(function.rpartition(".")[2])
    name = "_".join(words[1:] if words[1:] and words[0] in _FETCHING else words)
    return name if name.isidentifier() else f"result_{name}"
