"""A plan as nested calls, which is how a small model reads it best, and the way to and from a call list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.conversation import Turn
from easy_fnc.plan import Call, Run
from easy_fnc.plan.references import Path, Reference, escape, split, substitute
from easy_fnc.planners.markup import defuse
from easy_fnc.planners.words import bare_name
from easy_fnc.values import map_text, shorten, to_json

_LONGEST_SHOWN = 2_000


@dataclass(eq=False)
class Node:
    """A call. An argument is a plain value, a Use, a Missing, or a list or dict of those."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    output: str | None = None  # set for a call that has already run
    result: Any = None

    @property
    def mapped_over(self) -> set[tuple["Node", Path]]:
        uses = (part for part in leaves(self.arguments) if isinstance(part, Use) and None in part.path)
        return {(use.node, use.path[: use.path.index(None)]) for use in uses}


@dataclass(frozen=True)
class Use:
    """A call's result, or a part of it."""

    node: Node
    path: Path = ()


@dataclass(frozen=True)
class Missing:
    """A required value that nobody gave."""

    function: str
    parameter: str


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def spell(value: Any) -> str:
    """An expression as Python would write it."""
    if isinstance(value, Node):
        arguments = ", ".join(f"{defuse(name)}={spell(item)}" for name, item in value.arguments.items())
        return f"{defuse(value.name)}({arguments})"
    if isinstance(value, Use):
        return shorten(spell(value.node), _LONGEST_SHOWN) + spell_path(value.path)
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{spell(key)}: {spell(item)}' for key, item in value.items())}}}"
    if isinstance(value, Missing):
        return "None"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return str(value) if value is None or isinstance(value, bool) else str(defuse(to_json(value)))


def spell_path(path: Path) -> str:
    return "".join(f".{defuse(p)}" if isinstance(p, str) else f"[{'*' if p is None else p}]" for p in path)


def to_calls(statements: Iterable[Node], taken: Iterable[str]) -> list[Call]:
    """Inner calls come first. `taken` holds the output names that earlier turns use."""
    calls: list[Call] = []
    outputs: dict[Node, str] = {}
    names = set(taken)

    def output_of(node: Node) -> str:
        if node.output:
            return node.output
        if node not in outputs:
            params, base = written(node.arguments), bare_name(node.name)
            spellings = (base if count == 1 else f"{base}_{count}" for count in range(1, len(names) + 2))
            outputs[node] = next(name for name in spellings if name not in names)
            names.add(outputs[node])
            calls.append(Call(node.name, params, outputs[node]))
        return outputs[node]

    def written(value: Any) -> Any:
        if isinstance(value, Use):
            return str(Reference(output_of(value.node), value.path))
        if isinstance(value, dict):
            return {key: written(item) for key, item in value.items()}
        return [written(item) for item in value] if isinstance(value, list) else escape(value)

    for statement in statements:
        output_of(statement)
    return calls


class Past:
    """What has run so far, as nested calls."""

    def __init__(self, turns: Iterable[Turn]) -> None:
        self.finished: dict[str, Node] = {}  # by output name
        self._named: dict[str, Node] = {}
        self._nodes = {id(run): self._nest(run) for turn in turns for run in turn.runs}

    def statements(self, run: Run) -> list[Node]:
        """The calls that feed no other."""
        nodes = self._nodes[id(run)]
        inner = {part.node for node in nodes for part in leaves(node.arguments) if isinstance(part, Use)}
        return [node for node in nodes if node not in inner]

    def failed(self, run: Run) -> Node | None:
        return self._nodes[id(run)][run.failure.call] if run.failure else None

    def _nest(self, run: Run) -> list[Node]:
        nodes = []
        for call in run.calls:
            nodes.append(node := Node(call.name, map_text(call.params, self._argument)))
            if call.output:
                self._named[call.output] = node
            if call.output and call.output in run.outputs:
                node.output, node.result = call.output, run.outputs[call.output]
                self.finished.pop(call.output, None)  # so that the latest comes last
                self.finished[call.output] = node
        return nodes

    def _argument(self, text: str) -> Any:
        pieces = split(text, self._named)
        if len(pieces) == 1 and isinstance(pieces[0], Reference) and pieces[0].name in self._named:
            return Use(self._named[pieces[0].name], pieces[0].path)
        return substitute(text, (), str)
