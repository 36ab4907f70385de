"""Writing the call of an effect, before any result is read."""

import math
import re
from contextlib import suppress
from typing import Any

from easy_fnc.backends import Completion
from easy_fnc.json_data.schemas import choices, kinds
from easy_fnc.json_data.values import leaves, to_text
from easy_fnc.parsing.cursor import Cursor, Unreadable
from easy_fnc.plan.references import escape
from easy_fnc.plan.spelling import identifier, literal
from easy_fnc.plan.suspects import Sources, words
from easy_fnc.planners.guided import dates
from easy_fnc.planners.guided.matching import calls_as_gaps, is_among, shares_a_word
from easy_fnc.planners.guided.oracle import POSSIBLE, SURE
from easy_fnc.planners.guided.worksheet import Goal, Slot, Worksheet
from easy_fnc.planners.markup import defuse
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.arguments import convert_argument
from easy_fnc.toolbox.names import is_identifier, is_locator

_GAP = re.compile(r"<([^<>\n]{2,200})>|\[([^\[\]\n]{2,80})\]|\{([^{}\n]{2,80})\}")
_FIGURE = re.compile(r"[+(]?\d+(?:[ .,:/)-]{1,2}\d+)*")


class CallWriter:
    """One call, written a parameter at a time. Each value is taken, or becomes a slot, or is missing."""

    def __init__(self, sheet: Worksheet, tool: Tool, label: str, looked_up: str = "") -> None:
        self.sheet, self.tool, self.looked_up = sheet, tool, looked_up
        self.start = f"{label} {identifier(tool.name)}"
        self.goal, self.parts = Goal(tool.name), list[str]()

    def write(self) -> tuple[str, Goal]:
        # What a call is about comes first, or its name is put into whichever parameter does.
        left = [
            *sorted(self.tool.required, key=lambda name: not (is_identifier(name) or name == self.looked_up)),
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
        if name == self.looked_up:
            self._unknown(name, text, is_left_out=False)
            return None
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
        own = words(f"{self.tool.name} {name}")
        told = " ".join(word for word in words(self.sheet.sources.said) if word not in own and word[1:])
        is_vague = not self.sheet.situation.history and not shares_a_word(wanted, told)
        self.goal.slots.append(slot := Slot(identifier(name), name, wanted.strip(), is_vague=is_vague))
        self.goal.params[name] = f"${slot.name}$"
        self.parts.append(f"{identifier(name)}=<{slot.wanted}>")

    def _unknown(self, name: str, text: str, is_left_out: bool) -> None:
        if self.sheet.readers and (self.sheet.is_subject(name) or not is_left_out):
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
            value = self._figure_as_gap(value, text)
        if dates.is_date(value):
            value = None if dates.is_guessed(sheet, value) else dates.worked_out(sheet, value)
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

    def _made_up_figures(self, value: str) -> list[re.Match[str]]:
        """Those with a run of digits that was neither said nor found."""
        sources = self.sheet.sources
        known = set(re.findall(r"\d+", sources.said + to_text(sources.results)))
        return [found for found in _FIGURE.finditer(value) if set(re.findall(r"\d+", found[0])) - known]

    def _figure_as_gap(self, value: str, text: str) -> str:
        """A figure that the model made up inside a sentence stands for one that it should look up."""
        sheet = self.sheet
        made_up = self._made_up_figures(value)
        if len(made_up) != 1 or not sheet.readers or _GAP.search(value):
            return value
        before, after = value[: made_up[0].start()], value[made_up[0].end() :]
        if len(before.split()) < 2 or not before.endswith(" "):
            return value
        wanted = sheet.oracle.write(f'{text}="{defuse(before)}<', (">", '"', "\n"), 20).text
        return f"{before}<{wanted}>{after}" if shares_a_word(wanted, sheet.request) else value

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
            return not self._made_up_figures(value)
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
