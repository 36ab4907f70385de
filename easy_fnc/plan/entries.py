"""What a plan holds beside calls: computed values, conditions and loops."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from easy_fnc.plan.calls import Call
from easy_fnc.plan.expressions import expression
from easy_fnc.plan.references import references_in, substitute

_DEEPEST = 50


@dataclass(frozen=True)
class Computed(Call):
    """An entry that calls nothing itself. It has no name, so code that reads a plan as calls still can."""

    name: str = ""
    source: str = ""  # a Python expression


@dataclass(frozen=True)
class Value(Computed):
    """Without an output, the value is shown to the model."""

    def to_dict(self) -> dict[str, Any]:
        return {"value": self.source, **({"output": self.output} if self.output else {})}


@dataclass(frozen=True)
class Append(Computed):
    """Adds to the list `output`, which the plan itself made."""

    def to_dict(self) -> dict[str, Any]:
        return {"append": self.source, "to": self.output}


@dataclass(frozen=True)
class If(Computed):
    then: Sequence[Call] = ()
    otherwise: Sequence[Call] = ()

    def to_dict(self) -> dict[str, Any]:
        otherwise = {"else": to_dicts(self.otherwise)} if self.otherwise else {}
        return {"if": self.source, "then": to_dicts(self.then), **otherwise}


@dataclass(frozen=True)
class For(Computed):
    """`output` names each item in turn."""

    body: Sequence[Call] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"for": self.output, "in": self.source, "do": to_dicts(self.body)}


@dataclass(frozen=True)
class Leave(Computed):
    """`break`, or with `whole` unset `continue`."""

    source: str = "None"
    whole: bool = True

    def to_dict(self) -> dict[str, Any]:
        return {"leave": "loop" if self.whole else "item"}


def to_dicts(entries: Iterable[Call]) -> list[dict[str, Any]]:
    return [entry.to_dict() for entry in entries]


_FORMS = {
    "value": ({"value"}, {"output"}),
    "append": ({"append", "to"}, set()),
    "if": ({"if", "then"}, {"else"}),
    "for": ({"for", "in", "do"}, set[str]()),
    "leave": ({"leave"}, set()),
}


def form_of(entry: Any) -> str | None:
    """The key that makes an object something other than a call."""
    is_other = isinstance(entry, Mapping) and "name" not in entry
    return next((key for key in _FORMS if key in entry), None) if is_other else None


def read_entry(entry: Any, depth: int = 0) -> Call:
    """Raises a ValueError that says what is wrong with it."""
    if isinstance(entry, Call):
        return entry
    if not (form := form_of(entry)):
        return Call.from_dict(entry)
    needed, optional = _FORMS[form]
    if not needed <= entry.keys() <= needed | optional:
        raise ValueError(f'an entry with "{form}" has the keys {", ".join(sorted(needed | optional))}')
    if depth > _DEEPEST:
        raise ValueError(f"its blocks are nested over {_DEEPEST} deep")

    def text(key: str) -> str:
        if not isinstance(value := entry.get(key, ""), str) or not (value or key == "output"):
            raise ValueError(f'"{key}" must be text')
        return value

    def block(key: str) -> tuple[Call, ...]:
        if not isinstance(members := entry.get(key, []), list | tuple):
            raise ValueError(f'"{key}" must be a list of entries')
        return tuple(read_entry(member, depth + 1) for member in members)

    if form == "value":
        return Value(source=text("value"), output=text("output").strip("$") or None)
    if form == "append":
        return Append(source=text("append"), output=text("to"))
    if form == "if":
        return If(source=text("if"), then=block("then"), otherwise=block("else"))
    if form == "for":
        return For(source=text("in"), output=text("for"), body=block("do"))
    if text("leave") not in ("loop", "item"):
        raise ValueError('"leave" is "loop" or "item"')
    return Leave(whole=entry["leave"] == "loop")


def inside(entry: Call) -> Sequence[Call]:
    if isinstance(entry, If):
        return (*entry.then, *entry.otherwise)
    return entry.body if isinstance(entry, For) else ()


def walk(entries: Iterable[Call]) -> Iterator[Call]:
    """Every entry, in the order written. A step's `call` is a place in this order."""
    for entry in entries:
        yield entry
        yield from walk(inside(entry))


def calls_in(entries: Iterable[Call]) -> list[Call]:
    """The function calls, at any depth."""
    return [entry for entry in walk(entries) if not isinstance(entry, Computed)]


def has_a_condition(entries: Iterable[Call]) -> bool:
    """Whether it branches or filters anywhere."""
    computed = (entry for entry in walk(entries) if isinstance(entry, Computed))
    return any(isinstance(entry, If) or re.search(r"\sif\s", entry.source) for entry in computed)


def written_out(call: Call) -> dict[str, Any]:
    """The arguments that hold no reference."""
    return {name: substitute(v, (), str) for name, v in call.params.items() if not any(references_in(v))}


def outputs_in(entries: Iterable[Call]) -> set[str]:
    return {entry.output for entry in walk(entries) if entry.output}


def names_read(entry: Call, known: Any = ()) -> set[str]:
    """The outputs that this entry itself reads, without those that its blocks do."""
    if isinstance(entry, Computed):
        return {*expression(entry.source).names, *([entry.output or ""] if isinstance(entry, Append) else [])}
    return {reference.name for reference in references_in(entry.params, known)}


def is_temporary(name: str) -> bool:
    """Whether the compiler made this name up."""
    return name.startswith("_") and bool(re.fullmatch(r"_+[0-9]+", name))
