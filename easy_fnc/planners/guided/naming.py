"""Naming what is wanted, before any result is read: talk, a question, or the effects to make."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from easy_fnc.backends import Completion
from easy_fnc.json_data.schemas import choices, kinds
from easy_fnc.json_data.values import leaves, to_text
from easy_fnc.parsing.cursor import Cursor, Unreadable
from easy_fnc.plan.references import escape
from easy_fnc.plan.spelling import identifier, literal
from easy_fnc.plan.suspects import Sources, words
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided import dates
from easy_fnc.planners.guided.matching import calls_as_gaps, is_among
from easy_fnc.planners.guided.oracle import POSSIBLE, SURE
from easy_fnc.planners.guided.prompt import describe
from easy_fnc.planners.guided.worksheet import CONDITION, Goal, Slot, Worksheet
from easy_fnc.planners.markup import defuse
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.arguments import convert_argument
from easy_fnc.toolbox.effects import creates
from easy_fnc.toolbox.names import is_identifier, is_locator

CHANGE, CONDITIONAL, QUESTION, TALK = "change", "conditional", "question", "talk"
_MOST_GOALS = 8
_END, _CANNOT = "end", "cannot"
_GAP = re.compile(r"<([^<>\n]{2,200})>|\[([^\[\]\n]{2,80})\]|\{([^{}\n]{2,80})\}")


@dataclass
class Naming:
    sheet: Worksheet

    def name(self) -> Draft | None:
        """Fills in the kind and the goals. Gives the turn's end if it cannot go on, and leaves the kind empty if the
        model does not follow the worksheet at all."""
        sheet, progress = self.sheet, self.sheet.progress
        chances = sheet.rank("Kind:", [], CHANGE, CONDITIONAL, QUESTION, TALK)
        if not sum(chances.values()):
            return None
        if sheet.situation.must_call:
            chances[TALK] = 0
        change = chances[CHANGE] + chances[CONDITIONAL]
        is_conditional = chances[CONDITIONAL] > chances[CHANGE]
        head = f"Kind: {'conditional change' if is_conditional else 'change'}"
        may_be_talk = chances[QUESTION] > chances[TALK] > 2 * POSSIBLE
        ranked = sheet.rank(f"{head}\nDo:", list(sheet.toolbox), _CANNOT) if change > POSSIBLE or may_be_talk else {}
        cannot = ranked.pop(_CANNOT, 0)
        if change > 1 / 2 and cannot > SURE * (cannot + sum(ranked.values())):
            progress.kind, sheet.situation.turn.notes["wants_change"] = CHANGE, True
            sheet.add(f"{head}\nDo: {_CANNOT}")
            progress.said.append(sheet.say("say_cannot", False))
            return None
        if change > max(chances[QUESTION], chances[TALK]):
            ranked = self._past_the_lookups(head, ranked)
        effects = {tool: chance for tool, chance in ranked.items() if isinstance(tool, Tool) and tool.effects}
        # A question that is taken for a change still goes on to name a function that only reads.
        share = sum(effects.values()) / (sum(ranked.values()) or 1)
        scores = {CHANGE: change * share, QUESTION: chances[QUESTION] * (1 - share), TALK: chances[TALK]}
        if share < POSSIBLE / 5 and ranked:
            scores[QUESTION] += change
        if cannot > max(ranked.values(), default=0) and chances[TALK] > 2 * POSSIBLE:
            scores[TALK] += scores[QUESTION]  # no function holds the answer
        progress.kind = max(scores, key=scores.__getitem__)
        is_close = scores[CHANGE] > (1 - SURE) * (scores[CHANGE] + scores[QUESTION])
        if (progress.kind == QUESTION and is_close) or (progress.kind == CHANGE and share < 1 / 2):
            probe = sheet.aside("probe_kind", sheet.request, describe(max(effects, key=effects.__getitem__)))
            progress.kind = CHANGE if probe.share("Act", "Tell") > SURE else QUESTION
        sheet.situation.turn.notes["wants_change"] = progress.kind == CHANGE or (
            bool(effects) and change * share > POSSIBLE
        )
        if progress.kind != CHANGE:
            sheet.add(f"Kind: {progress.kind}")
            progress.wants_answer = True
            return None
        sheet.add(head)
        return self._goals(effects, is_conditional)

    def _past_the_lookups(self, text: str, ranked: dict[Tool | str, float]) -> dict[Tool | str, float]:
        """A request may name what to look up before it names its effect. Gives the ranking at that effect, if any."""
        sheet, later = self.sheet, ranked
        for label in ("Do:", "Then:", "Then:"):
            first = next(iter(later), None)
            if not isinstance(first, Tool) or first.effects:
                break
            if later[first] > (SURE if later is ranked else 1 / 2):
                sheet.progress.expected.append(first.name)
            text += f"\n{label} {identifier(first.name)}"
            text += sheet.oracle.write(text, max_tokens=60).text
            later = sheet.rank(f"{text}\nThen:", list(sheet.toolbox), _END)
        first = next(iter(later), None)
        return later if isinstance(first, Tool) and first.effects and later[first] > sum(later.values()) / 2 else ranked

    def _goals(self, effects: dict[Tool, float], is_conditional: bool) -> Draft | None:
        sheet, progress = self.sheet, self.sheet.progress
        tool, label = self._settled(effects), "Do:"
        if self._would_add_a_second(tool):
            return sheet.question(sheet.say("say_cannot_amend", tool.name))
        for _ in range(_MOST_GOALS):
            line, goal = _Arguments(sheet, tool, f"{label} {identifier(tool.name)}").write()
            if any(line.partition(": ")[2] == written.partition(": ")[2] for written in sheet.text.splitlines()):
                break
            sheet.add(line)
            progress.goals.append(goal)
            ranked = sheet.rank(f"{sheet.text}\nThen:", list(sheet.toolbox), _END, _CANNOT)
            following = next(iter(ranked))
            others = [p for other, p in ranked.items() if isinstance(other, Tool) and other.effects and other != tool]
            goal.may_be_part = following == _END and max(others, default=0) > ranked[_END] / 2
            if following == _CANNOT:  # no part is done in place of the whole
                progress.goals.clear()
                progress.said.append(sheet.say("say_cannot", True))
                return None
            if not isinstance(following, Tool) or not following.effects:
                progress.wants_answer = isinstance(following, Tool)
                break
            tool, label = following, "Then:"
        else:
            return sheet.question(sheet.say("say_too_many", _MOST_GOALS))
        sheet.add(f"Then: {_END}")
        for goal in progress.goals:
            if goal.missing:
                return sheet.ask_for(goal.function, goal.missing)
            goal.slots += [Slot(CONDITION, "", "")] if is_conditional else []
        return None

    def _settled(self, effects: dict[Tool, float]) -> Tool:
        """A close choice is put again, with only the rivals and their descriptions in view."""
        total = sum(effects.values())
        rivals = [tool for tool, chance in effects.items() if chance > POSSIBLE * total][:4]
        if effects[rivals[0]] > SURE * total or len(rivals) == 1:
            return rivals[0]
        probe = self.sheet.aside("probe_function", self.sheet.request, [describe(tool, False) for tool in rivals])
        again = probe.verdict([identifier(tool.name) for tool in rivals])
        return max(rivals, key=lambda tool: effects[tool] * again[identifier(tool.name)])

    def _would_add_a_second(self, tool: Tool) -> bool:
        sheet = self.sheet
        before = [step.name for turn in sheet.turns[-2:-1] for step in turn.changes]
        if tool.name not in before or not creates(tool.name):
            return False
        return sheet.aside("probe_correction", sheet.request).share("Correction", "New") > 1 / 2


class _Arguments:
    """One call, written a parameter at a time. Each value is taken, or becomes a slot, or is missing."""

    def __init__(self, sheet: Worksheet, tool: Tool, start: str) -> None:
        self.sheet, self.tool, self.start = sheet, tool, start
        self.goal, self.parts = Goal(tool.name), list[str]()

    def write(self) -> tuple[str, Goal]:
        # What a call is about comes first, or its name is put into whichever parameter does.
        left = [
            *sorted(self.tool.required, key=lambda name: not is_identifier(name)),
            *(name for name in self.tool.properties if name not in self.tool.required),
        ]
        following = None
        while left:
            if left[0] not in self.tool.required and not self.parts:
                following = self._first_optional(left)
            if not (name := left[0] if left[0] in self.tool.required else following):
                break
            left.remove(name)
            following = self._argument(name, [other for other in left if other not in self.tool.required], left)
        return f"{self.start}({', '.join(self.parts)})", self.goal

    def _first_optional(self, left: list[str]) -> str | None:
        options = {f"({identifier(name)}=": name for name in left}
        return options.get(self.sheet.oracle.best(f"{self.sheet.text}\n{self.start}", [*options, "()"]))

    def _argument(self, name: str, optional: list[str], left: list[str]) -> str | None:
        """Gives the optional parameter that the model went on to, if any."""
        text = f"{self.sheet.text}\n{defuse(self.start)}({defuse(', '.join([*self.parts, identifier(name)]))}"
        stops = [f", {identifier(other)}=" for other in left if other not in optional][:3]
        reply = self.sheet.oracle.write(text, ["\n", *stops])
        written = reply.text.removeprefix("=").strip()
        value, is_value = _leading_value(written)
        gap = _GAP.match(written)
        if gap and gap[1]:
            self._slot(name, gap[1])
        elif is_value and not reply.cut:
            self._value(name, value, text, reply)
        elif name in self.tool.required:
            self._unknown(name, text, is_left_out=written.startswith("?"))
        return next((other for other in re.findall(r", (\w+)=", written) if other in optional), None)

    def _slot(self, name: str, wanted: str) -> None:
        if "(" not in wanted or wanted.count(")") > wanted.count("("):  # it may run on into the call
            wanted = re.split(r", \w+=|\)\Z", wanted)[0]
        self.goal.slots.append(slot := Slot(identifier(name), name, wanted.strip()))
        self.goal.params[name] = f"${slot.name}$"
        self.parts.append(f"{identifier(name)}=<{slot.wanted}>")

    def _unknown(self, name: str, text: str, is_left_out: bool) -> None:
        if self.sheet.readers and (is_identifier(name) or not is_left_out):
            self._slot(name, self.sheet.oracle.write(f"{text}=<", (">", "\n"), 40).text)
        elif quoted := self._quoted(name, text):
            self.goal.params[name] = escape(quoted)
            self.parts.append(f"{identifier(name)}={literal(quoted)}")
        else:
            self.goal.missing.append(name)
            self.parts.append(f"{identifier(name)}=?")

    def _quoted(self, name: str, text: str) -> str:
        """The model gives up too soon. Made to write a text, it may find words of the request that are still unused."""
        if kinds(self.tool.properties[name]) - {"string", "null"} or is_locator(name):
            return ""
        value = self.sheet.oracle.write(f'{text}="', ('"', "\n"), 20).text
        is_unused = not set(words(value)) & set(words(" ".join([self.tool.name, name, *self.parts])))
        return value if is_unused and Sources(self.sheet.request).is_said(value) and self._fits(name, value) else ""

    def _value(self, name: str, value: Any, text: str, reply: Completion) -> None:
        sheet, is_required = self.sheet, name in self.tool.required
        if isinstance(value, str) and value not in sheet.sources.said:
            value = calls_as_gaps(value, [identifier(tool.name) for tool in sheet.readers])
        if dates.is_date(value):
            value = dates.worked_out(sheet, value)
            is_founded = value is not None
        elif isinstance(value, str) and (gaps := [g for g in _GAP.finditer(value) if g[0] not in sheet.sources.said]):
            return self._text_with_gaps(name, value, gaps)
        else:
            is_founded = self._is_founded(name, value, text, reply)
        if is_founded and self._fits(name, value):
            self.goal.params[name] = escape(value)
            self.parts.append(f"{identifier(name)}={literal(value)}")
        elif is_required or (is_founded and value is not None):
            is_lookup = is_locator(name) or _chance(reply, "=<") > max(_chance(reply, "=?"), POSSIBLE)
            self._unknown(name, text, is_left_out=not is_lookup)
        return None

    def _text_with_gaps(self, name: str, value: str, gaps: list[re.Match[str]]) -> None:
        if gaps[0][0] == value:
            return self._slot(name, value[1:-1])
        text, shown, end = "", "", 0
        for gap in gaps:
            slot = Slot(
                "part" + f"_{len(self.goal.slots) + 1}" * any(slot.is_part for slot in self.goal.slots),
                name,
                gap[0][1:-1],
                is_part=True,
            )
            self.goal.slots.append(slot)
            text += f"{escape(value[end : gap.start()])}${slot.name}$"
            shown += f"{value[end : gap.start()]}<{slot.wanted}>"
            end = gap.end()
        self.goal.params[name] = text + escape(value[end:])
        self.parts.append(f"{identifier(name)}={literal(shown + value[end:])}")
        return None

    def _fits(self, name: str, value: Any) -> bool:
        with suppress(ValueError):
            convert_argument(self.tool, name, value)
            return True
        return False

    def _is_founded(self, name: str, value: Any, text: str, reply: Completion) -> bool:
        """An identifier must have been given. Any other value may also be one that the model is sure of."""
        sheet, parts = self.sheet, list(leaves(value))
        if is_locator(name):
            return all(self._is_known_locator(part) for part in parts)
        if value is None or value == self.tool.properties[name].get("default", ...):
            return False
        if all(sheet.sources.is_said(p) or (isinstance(p, str) and is_among(p, sheet.sources.said)) for p in parts):
            return True
        if isinstance(value, str) and len(value.split()) > 2:  # composed by the model, as a greeting is
            return not set(re.findall(r"\d+", value)) - set(
                re.findall(r"\d+", sheet.sources.said + to_text(sheet.sources.results))
            )
        opening = '="' if isinstance(value, str) else "="
        first = sheet.oracle.write(text + opening, (), 1).first_tokens
        return _chance(reply, opening) * math.exp(max(first.values(), default=-math.inf)) > (
            1 / 2 if choices(self.tool.properties[name]) or isinstance(value, bool) else SURE
        )

    def _is_known_locator(self, value: Any) -> bool:
        """Plain words are a name to look up. An id from an earlier result is taken unless it is one of several."""
        sheet = self.sheet
        is_coded = not isinstance(value, str) or not all(c.isalpha() or c in " '" for c in value) or value.isupper()
        if sheet.sources.is_said(value) and (is_coded or not sheet.readers):
            return not isinstance(value, str) or value.casefold() in sheet.sources.said.casefold()
        steps = [step for turn in sheet.turns for step in turn.steps if step.ok]
        alone = [[s.params, s.result if not isinstance(s.result, list) or len(s.result) == 1 else None] for s in steps]
        return Sources("", alone).is_result(value)


def _chance(reply: Completion, opening: str) -> float:
    """Of the first token: `=` alone begins a number, and is not the start of every other opening."""
    fitting = (
        p
        for token, p in reply.first_tokens.items()
        if token == opening or (opening != "=" and token.startswith(opening))
    )
    return sum(map(math.exp, fitting))


def _leading_value(written: str) -> tuple[Any, bool]:
    """The literal that the text begins with, if it is the whole argument."""
    cursor = Cursor(written)
    with suppress(Unreadable):
        value = cursor.value()
        if cursor.sees(r"\s*(?:[,)]|\Z)"):
            return value, True
    return None, False
