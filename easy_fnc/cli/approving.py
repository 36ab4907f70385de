"""Asking the user about a call: yes, no, other arguments, or a correction in words."""

import ast
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan import Approval, Approve, Edit
from easy_fnc.plan.consent import NobodyToAsk
from easy_fnc.plan.expressions.walker import parse
from easy_fnc.terminal import Screen, call_text, is_interactive, one_line


def unattended(allowed: Container[str]) -> Approve:
    """Naming a function in advance settles no doubt about one call of it."""

    def approve(call: Approval) -> bool:
        if call.name not in allowed or call.doubts:
            raise NobodyToAsk(is_allowed=call.name in allowed)
        return True

    return approve


@dataclass
class Approver:
    screen: Screen
    allowed: Container[str]
    takes_corrections: bool = False
    always: set[str] = field(default_factory=set)
    correction: str = ""  # typed in place of a yes or a no, and not yet taken up

    def __call__(self, call: Approval) -> bool | Edit:
        if (call.name in self.allowed or call.name in self.always) and not call.doubts:
            return True
        if not is_interactive():
            return unattended(self.allowed)(call) is True
        self._show(call)
        ways = [*["e: edit"] * (not call.items), "a: always for this function"]
        ways += ["or type a correction"] * self.takes_corrections
        question = f"Run all {len(call.items)} calls?" if call.items else "Run it?"
        typed = self.screen.ask_as_typed(f"{question} ({'; '.join(ways)}) [y/N]")
        reply = typed.lower().rstrip(".!")
        if reply in ("e", "edit") and not call.items:
            return self._edit(call)
        self.always.update([call.name] if reply in ("a", "always") else [])
        is_yes = reply in ("y", "yes", "a", "always")
        self.correction = typed if not is_yes and reply not in ("", "n", "no", "e", "edit") else ""
        return is_yes

    def _show(self, call: Approval) -> None:
        """Nothing is shortened here: what is not shown cannot be approved."""
        self.screen.say(f"{one_line(call.name)} needs your approval, as {call.reason}:", "yellow")
        for params in call.items or [call.params]:
            self.screen.say(f"  {call_text(call.name, params)}")
            for key in map(to_text, leaves(jsonable(params))):
                if key in call.labels:
                    self.screen.say(f"    {one_line(key)}: {one_line(call.labels[key])}", "dim")
        for doubt in call.doubts:
            self.screen.say(f"  ? {one_line(doubt)}", "yellow")

    def _edit(self, call: Approval) -> Edit:
        self.screen.say("Change each value, or press Enter to keep it.", "dim")
        shown = {name: to_text(value) for name, value in call.params.items()}
        typed = {name: self.screen.edit(f"  {one_line(name)}: ", text) for name, text in shown.items()}
        return Edit({name: _value(text, call.params[name]) for name, text in typed.items() if text != shown[name]})


def _value(text: str, old: Any) -> Any:
    """Text is converted by the parameter's type. Only a list or a record is read here, in either spelling."""
    try:
        return ast.literal_eval(parse(text, "eval")) if isinstance(jsonable(old), list | dict | int | float) else text
    except (SyntaxError, ValueError):
        return text
