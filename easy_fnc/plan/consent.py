"""Which calls must ask first, and what the question says."""

from collections import Counter
from collections.abc import Awaitable, Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.json_data.values import to_json
from easy_fnc.plan.calls import Approval, Edit, Step
from easy_fnc.plan.rows import labels_for
from easy_fnc.toolbox import Tool

__all__ = ["Approve", "Doubt", "Doubted", "Gate", "NobodyToAsk", "Paused", "labels_for", "question", "refusal"]

Approve = Callable[[Approval], bool | Edit | Awaitable[bool | Edit]]
IN_DOUBT = "it is in doubt"


@dataclass(frozen=True)
class Doubt:
    text: str  # a sentence that a user can judge
    step: Step
    unknown: str = ""  # what an identifier with no origin is of; nobody can approve that
    is_omission: bool = False  # the plan may be right as far as it goes
    is_for_the_user: bool = False  # the model could only choose as it did before


class Doubted(Exception):
    """The plan ends before a change. It goes back to the model or, with `questions`, to a user who is not there."""

    def __init__(self, doubts: Sequence[Doubt] = (), questions: Sequence[Approval] = ()) -> None:
        self.doubts, self.questions = doubts, questions


class NobodyToAsk(Exception):
    """Raised by an `approve` that finds nobody there. With `is_allowed`, only the call's doubts are unsettled."""

    def __init__(self, is_allowed: bool = False) -> None:
        self.is_allowed = is_allowed


class Paused(Exception):
    """The plan stands still before a call that needs an answer."""

    def __init__(self, questions: list[Approval], identities: list[bytes]) -> None:
        self.questions, self.identities = questions, identities


@dataclass
class Gate:
    """What has been settled about one plan's calls."""

    suspect: Container[int] = ()  # the places of calls that appeared only after a scripted model had read a result
    clears: Callable[[Step], bool] = lambda step: False  # one of those that needs no approval all the same
    granted: Counter[bytes] = field(default_factory=Counter)  # approved and not yet run, by identity
    denied: set[bytes] = field(default_factory=set)
    review: Callable[[list[Step], bool], Awaitable[list[Doubt]]] | None = None  # told whether they are the first
    doubts: dict[bytes, list[str]] = field(default_factory=dict)  # of each call that has been reviewed
    accepted: set[str] = field(default_factory=set)  # the doubts that the user has waved through
    listed: set[int] = field(default_factory=set)  # the places of the loops whose items have been listed
    edits: dict[bytes, dict[str, Any]] = field(default_factory=dict)  # the user's own arguments, by the call's identity

    async def examine(self, steps: list[Step]) -> None:
        """Raises Doubted if the plan is to end here."""
        if self.review and (fresh := [step for step in steps if _key(step) not in self.doubts]):
            found = await self.review(fresh, not self.doubts)
            self.doubts |= {_key(step): [] for step in fresh}
            for doubt in found:
                self.doubts[_key(doubt.step)].append(doubt.text)

    def doubts_of(self, steps: Iterable[Step]) -> list[str]:
        texts = (text for step in steps for text in self.doubts.get(_key(step), ()))
        return [text for text in dict.fromkeys(texts) if text not in self.accepted]

    def reason(self, tool: Tool, step: Step) -> str:
        if tool.confirm and step.identity:
            return "it asks before every call"
        if tool.effects and step.identity and step.call in self.suspect and not self.clears(step):
            return "it changes something, and was planned after the model had read a result"
        return IN_DOUBT if self.doubts and self.doubts_of([step]) else ""

    def is_open(self, steps: list[Step]) -> bool:
        needed = Counter(step.identity for step in steps if step.identity)
        return not self.doubts_of(steps) and all(self.granted[key] >= count for key, count in needed.items())

    def grant(self, identities: Iterable[bytes], questions: Iterable[Approval]) -> None:
        self.granted.update(identities)
        self.accepted.update(text for question in questions for text in question.doubts)


def _key(step: Step) -> bytes:
    """A call whose arguments are not all known yet has no identity."""
    return step.identity or str(step.call).encode()


def question(
    steps: list[Step], reason: str, is_many: bool, results: Iterable[Any], doubts: Iterable[str] = ()
) -> Approval:
    first, items = steps[0], [step.params for step in steps]
    params, labels = _summary(items) if is_many else first.params, labels_for(items, results)
    return Approval(first.name, params, first.output, reason, items if is_many else None, labels, list(doubts))


def refusal(tool: Tool, reason: str, was_asked: bool) -> str:
    refused = f"refused: {reason}, and {'it was not approved' if was_asked else 'nobody can be asked'}"
    if was_asked or reason == IN_DOUBT:
        return refused
    mark, unless = ("confirm=False", "needs no approval") if tool.confirm else ("effects=False", "only reads")
    return f"{refused}. To allow it, use --allow {tool.name} or approve=; or, if it {unless}, mark it @tool({mark})"


def _summary(items: list[dict[str, Any]]) -> dict[str, Any]:
    columns = {key: [item.get(key) for item in items] for item in items[:1] for key in item}
    return {key: values if len(set(map(to_json, values))) > 1 else values[0] for key, values in columns.items()}
