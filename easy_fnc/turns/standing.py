"""What the loop knows beyond the turn itself. With the turn, it is all that a pause has to keep."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from easy_fnc.plan import Approval, Call, Interpreter
from easy_fnc.plan.consent import Gate


@dataclass
class Standing:
    trusted: list[Call] | None = None  # the plan that was written before any result was read
    gate: Gate = field(default_factory=Gate)
    interpreter: Interpreter | None = None  # of a plan that is under way
    awaited: list[bytes] = field(default_factory=list)  # the identities of the calls in `turn.pending`
    sent_back: set[str] = field(default_factory=set)  # "changes" and "answer" each go back to the model once
    gave: dict[str, str] = field(default_factory=dict)  # the words that the model says gave each number

    def decide(self, is_approved: bool, questions: Iterable[Approval] = ()) -> None:
        """It replaces an earlier answer to the same questions, which a failure may have left unused."""
        gate, questions = self.gate, list(questions)
        for key in self.awaited:
            del gate.granted[key]
        gate.accepted -= {text for question in questions for text in question.doubts}
        gate.denied = set() if is_approved else {b"", *self.awaited}
        if is_approved:
            gate.grant(self.awaited, questions)
