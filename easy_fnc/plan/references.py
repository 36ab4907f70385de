"""`$references$`: finding them in arguments, and following them into results."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from easy_fnc.errors import suggest
from easy_fnc.json_data.values import declared_fields, map_text, rows_of, to_text

IDENTIFIER = r"[^\W\d]\w*"
_KEY = r"[\w@](?:[^.$\[\]\n]*[\w)%])?"
_PART = rf"""\.({_KEY})|\[(-?[0-9]{{1,18}}|\*)\]|\["([^"$\n]*)"\]|\['([^'$\n]*)'\]"""
_BODY = rf"{IDENTIFIER}(?:{_PART})*"
_TOKEN = re.compile(rf"\$\$(?P<escaped>{_BODY})\$\$|\$(?P<reference>{_BODY})\$")
_PLAIN = re.compile(rf"\${_BODY}\$")

Path = tuple[str | int | None, ...]  # None is [*]


@dataclass(frozen=True)
class Reference:
    name: str
    path: Path = ()

    @property
    def mapped(self) -> "Reference | None":
        """The list before the `[*]`, if there is one."""
        return Reference(self.name, self.path[: self.path.index(None)]) if None in self.path else None

    def __str__(self) -> str:
        return f"${self.name}{''.join(map(_spell, self.path))}$"


def _spell(part: str | int | None) -> str:
    if isinstance(part, str):
        return f".{part}" if re.fullmatch(_KEY, part) else f'["{part}"]'
    return f"[{'*' if part is None else part}]"


def split(text: str, names: Container[str] = ()) -> list[str | Reference]:
    """Text as its plain pieces and its references. `names` are the outputs so far."""
    if "$" not in text:
        return [Reference(text) if text in names and re.fullmatch(r"output_[0-9]+", text) else text]
    pieces: list[str | Reference] = []
    position = 0
    for match in _TOKEN.finditer(text):
        pieces.append(text[position : match.start()])
        pieces.append(f"${match['escaped']}$" if match["escaped"] else _reference(match["reference"]))
        position = match.end()
    return [piece for piece in (*pieces, text[position:]) if piece != ""]


def _reference(body: str) -> Reference:
    name = re.split(r"[.\[]", body, maxsplit=1)[0]
    path: list[str | int | None] = []
    for key, index, double, single in re.findall(_PART, body[len(name) :]):
        path.append(None if index == "*" else int(index) if index else key or double or single)
    return Reference(name, tuple(path))


def escape(value: Any) -> Any:
    """A value written so that a plan takes it literally."""
    return map_text(value, lambda text: _PLAIN.sub(r"$\g<0>$", text))


def references_in(value: Any, names: Container[str] = ()) -> Iterator[Reference]:
    pieces: list[str | Reference] = []
    map_text(value, lambda text: pieces.extend(split(text, names)))
    return (piece for piece in pieces if isinstance(piece, Reference))


def substitute(value: Any, names: Container[str], lookup: Callable[[Reference], Any]) -> Any:
    """Put values in place of references. What is put in is never searched again."""

    def fill(text: str) -> Any:
        pieces = split(text, names)
        if len(pieces) == 1 and isinstance(pieces[0], Reference):
            return lookup(pieces[0])
        return "".join(piece if isinstance(piece, str) else to_text(lookup(piece)) for piece in pieces)

    return map_text(value, fill)


def follow(reference: Reference, outputs: Mapping[str, Any], item: Any = None) -> Any:
    """The value of a reference, with `item` standing for its `[*]`. Raises ValueError if the path leads nowhere."""
    if reference.name not in outputs:
        raise ValueError(f"{reference.name} has no value, as the line that sets it did not run")
    value, path = outputs[reference.name], reference.path
    if None in path:
        value, path = item, path[path.index(None) + 1 :]
    for part in path:
        members = declared_fields(value := rows_of(value))
        if members is not None and part not in members and not isinstance(value, tuple):
            part = next((key for key in members if str(key) == str(part)), part)
        if members is not None and part in members:
            value = members[part]
        elif isinstance(value, Sequence) and not isinstance(value, str) and re.fullmatch(r"-?[0-9]+", str(part)):
            if not -len(value) <= int(str(part)) < len(value):
                raise ValueError(f"{reference} has no item {part}: the list has {len(value)}")
            value = value[int(str(part))]
        elif members is not None:
            raise ValueError(f"{reference} has no field {part!r}. {suggest(str(part), map(str, members))}")
        else:
            raise ValueError(f"{reference} cannot take {part!r} from a value of type {type(value).__name__}")
    return value
