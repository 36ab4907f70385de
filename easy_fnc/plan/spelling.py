"""A plan as Python, for a model or a person to read."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from easy_fnc.json_data.values import jsonable, to_json
from easy_fnc.plan.calls import Call
from easy_fnc.plan.entries import Append, For, If, Leave, Value, is_temporary
from easy_fnc.plan.references import Reference, split


def literal(value: Any) -> str:
    """A value as Python, with double quotes."""
    return _spell(jsonable(value), to_json)


def call_text(name: str, params: Mapping[str, Any]) -> str:
    return f"{name}({', '.join(f'{key}={literal(value)}' for key, value in params.items())})"


def program_lines(entries: Iterable[Call]) -> Iterator[str]:
    for entry in entries:
        target = f"{entry.output} = " if entry.output else ""
        if isinstance(entry, If):
            yield from _block(f"if {entry.source}:", entry.then)
            yield from _block("else:", entry.otherwise) if entry.otherwise else ()
        elif isinstance(entry, For):
            yield from _block(f"for {entry.output} in {entry.source}:", entry.body)
        elif isinstance(entry, Leave):
            yield "break" if entry.whole else "continue"
        elif isinstance(entry, Append):
            yield f"{entry.output}.append({entry.source})"
        elif isinstance(entry, Value):
            yield f"{target}{entry.source}" if target else f"print({entry.source})"
        else:
            arguments = (f"{key}={_spell(jsonable(value), _with_references)}" for key, value in entry.params.items())
            yield f"{target}{entry.name}({', '.join(arguments)})"


def _block(head: str, entries: Iterable[Call]) -> Iterator[str]:
    yield head
    yield from (f"    {line}" for line in list(program_lines(entries)) or ["pass"])


def _spell(value: Any, text: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{to_json(key)}: {_spell(item, text)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(_spell(item, text) for item in value)}]"
    return str(text(value)) if isinstance(value, str) else repr(value)


def _with_references(text: str) -> str:
    pieces = split(text)
    if len(pieces) == 1 and isinstance(whole := pieces[0], Reference) and not whole.mapped:
        return whole.name + "".join(f"[{to_json(part)}]" for part in whole.path)
    return to_json(text)


def identifier(name: str) -> str:
    """A function's or a parameter's name as a program can write it."""
    return re.sub(r"[^\w.]", "_", name)


def in_full(source: str, before: Iterable[Call]) -> str:
    """An expression, with the names that the compiler made up replaced by what they stand for."""
    for entry in reversed(list(before)):
        if is_temporary(entry.output or "") and not isinstance(entry, For | Append) and len(source) < 500:
            meaning = next(program_lines([entry])).partition(" = ")[2]
            source = meaning.join(re.split(rf"(?<![\w'\"]){entry.output}\b", source))
    return source
