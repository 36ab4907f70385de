"""Which calls must ask first, and what the question says."""

from collections import Counter
from collections.abc import Awaitable, Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.json_data.values import jsonable, leaves, shorten, to_json, to_text
from easy_fnc.plan.calls import Approval, Step
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import is_identifier, is_locator

Approve = Callable[[Approval], bool | Awaitable[bool]]


class Paused(Exception):
    """The plan stands still before a call that needs an answer."""

    def __init__(self, questions: list[Approval], identities: list[bytes]) -> None:
        self.questions, self.identities = questions, identities


@dataclass
class Gate:
    suspect: Container[int] = ()  # the places of calls that appeared only after the model had read a result
    clears: Callable[[Step], bool] = lambda step: False  # one of those that needs no approval all the same
    granted: Counter[bytes] = field(default_factory=Counter)  # approved and not yet run, by identity
    denied: set[bytes] = field(default_factory=set)

    def reason(self, tool: Tool, step: Step) -> str:
        if tool.confirm:
            return "it asks before every call"
        if tool.effects and step.call in self.suspect and not self.clears(step):
            return "it changes something, and was planned after the model had read a result"
        return ""

    def is_open(self, steps: list[Step]) -> bool:
        return all(self.granted[key] >= count for key, count in Counter(step.identity for step in steps).items())


def question(steps: list[Step], reason: str, is_many: bool, results: Iterable[Any]) -> Approval:
    first, items = steps[0], [step.params for step in steps]
    params = _summary(items) if is_many else first.params
    return Approval(first.name, params, first.output, reason, items if is_many else None, labels_for(items, results))


def refusal(tool: Tool, reason: str, was_asked: bool) -> str:
    mark = "confirm=False" if tool.confirm else "effects=False"
    unless = "needs no approval" if tool.confirm else "only reads"
    return (
        f"refused: {reason}, and {'it was not approved' if was_asked else 'nobody can be asked'}. "
        f"To allow it, use --allow {tool.name} or approve=; "
        f"or, if it {unless}, mark it @tool({mark})"
    )


def _summary(items: list[dict[str, Any]]) -> dict[str, Any]:
    columns = {key: [item.get(key) for item in items] for item in items[:1] for key in item}
    return {key: values if len(set(map(to_json, values))) > 1 else values[0] for key, values in columns.items()}


def labels_for(items: Iterable[dict[str, Any]], results: Iterable[Any], with_figure: bool = True) -> dict[str, str]:
    """For each id among the arguments, the first name and figure of the record that it belongs to."""
    given = [value for params in items for name, value in params.items() if is_identifier(name)]
    wanted, labels = {to_text(value) for value in leaves(jsonable(given))}, dict[str, str]()
    for record in _records(jsonable(list(results)) if wanted else []):
        own = next((to_text(value) for key, value in record.items() if is_identifier(key)), None)
        if own in wanted and own not in labels:
            facts = [v for k, v in record.items() if not is_locator(k) and type(v) in (str, int, float)]
            name = next((value for value in facts if isinstance(value, str) and value[:1].isalpha()), "")
            figure = next((value for value in facts if not isinstance(value, str)), "")
            if label := ", ".join(filter(None, [shorten(name, 60), str(figure) * with_figure])):
                labels[own] = label
    return labels


def _records(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _records(item)
