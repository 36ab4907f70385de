"""The words of a function and of a parameter."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from easy_fnc.planners.words import GENERIC, schema_text, stems
from easy_fnc.schemas import Schema, choices, fields, item_schema, without_null
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.tool import split_name

_IDENTIFIER = (
    "ids?|uuid|guid|code|key|token|ref|handle|path|file|filename|url|link|"
    "address|e?mail|phone|number|account|host|hostname|username"
)
_PROSE = "text|message|msg|body|content|note|comment|title|subject|description|summary|query|question|prompt|reason"


@dataclass(frozen=True)
class Vocabulary:
    name: frozenset[str]
    description: frozenset[str]
    parameters: frozenset[str]
    allowed: frozenset[str]  # the values of its enums
    returns: frozenset[str]
    notes: frozenset[str]

    @cached_property
    def all(self) -> frozenset[str]:
        return self.name | self.description | self.parameters | self.allowed | self.returns | self.notes


@lru_cache(maxsize=4_096)
def vocabulary(tool: Tool) -> Vocabulary:
    allowed = [value for schema in tool.properties.values() for value in choices(item_schema(schema) or schema)]
    texts = (
        tool.name,
        tool.description,
        " ".join(tool.properties),
        " ".join(map(str, allowed)),
        schema_text(tool.returns, descriptions=False),
        f"{schema_text(tool.parameters)} {schema_text(tool.returns)}",
    )
    return Vocabulary(*(frozenset(stems(text)) - GENERIC for text in texts))


def topic_share(tool: Tool, topics: dict[str, float]) -> float:
    """The total probability of the words in `topics` that say what this function is about."""
    words = vocabulary(tool)
    about = words.name | words.description | words.returns
    return sum(share for topic, share in topics.items() if about.intersection(stems(topic)))


def is_identifier(name: str) -> bool:
    return bool(re.fullmatch(_IDENTIFIER, (split_name(name) or [""])[-1]))


@dataclass(frozen=True, eq=False)
class Slot:
    """A place for a value: a parameter, or a field or an item inside one."""

    tool: Tool
    name: str
    schema: Schema
    required: bool = True

    @cached_property
    def words(self) -> set[str]:
        return set(stems(self.name))

    @cached_property
    def described(self) -> set[str]:
        return set(stems(str(self.schema.get("description") or without_null(self.schema).get("description", ""))))

    @property
    def identifier(self) -> bool:
        return is_identifier(self.name)

    @property
    def prose(self) -> bool:
        return bool(re.fullmatch(_PROSE, (split_name(self.name) or [""])[-1]))

    def item(self, at: int) -> "Slot":
        leading = without_null(self.schema).get("prefixItems", [])
        return Slot(self.tool, self.name, leading[at] if at < len(leading) else item_schema(self.schema), self.required)

    def member(self, key: str) -> "Slot":
        plain = without_null(self.schema)
        others = plain.get("additionalProperties")
        schema = fields(plain).get(key, others if isinstance(others, dict) else {})
        return Slot(self.tool, key, schema, key in plain.get("required", []))
