"""Finding the value of a slot, and seeing that it is what the parameter takes."""

import ast
import re
from dataclasses import dataclass
from typing import Any

from easy_fnc.json_data.schemas import kinds
from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan.consent import labels_for
from easy_fnc.plan.expressions import expression
from easy_fnc.plan.spelling import literal
from easy_fnc.plan.suspects import numbers
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.lookups import READY, Idle, Lookups, Stuck
from easy_fnc.planners.guided.matching import mentions, rows_of, shares_a_word
from easy_fnc.planners.guided.narrowing import Narrowing
from easy_fnc.planners.guided.oracle import POSSIBLE, SURE
from easy_fnc.planners.guided.worksheet import Goal, Slot, Worksheet, noun_of
from easy_fnc.planners.results import is_table
from easy_fnc.toolbox.names import is_identifier, is_locator

MOST_SHOWN = 8
_EACH = "each "  # how the examples begin a group
_PROVIDED, _EXCEPTED = (" if", " only", " when"), (" unless", " except")  # how the model may word a condition


@dataclass
class Filling:
    sheet: Worksheet
    goal: Goal

    def advance(self, slot: Slot) -> Draft | None:
        """One step. Gives a plan to run or a question, if it needs either."""
        sheet, lookups = self.sheet, Lookups(self.sheet)
        if not slot.is_started:
            slot.is_started = True
            sheet.progress.lines.pop(slot.name, None)
            slot.wanted = slot.wanted or self._worded(slot)
            if not slot.parameter and self._is_the_filter(slot):
                self.goal.slots.remove(slot)
                slot.is_filled = True
                return None
            sheet.add(f"Find {slot.name}: {slot.wanted}")
            if not slot.parameter:
                self._show_own_row()
        if slot.name in sheet.progress.lines:
            source = sheet.progress.lines.pop(slot.name)
            if not sheet.ends_in_error:
                return self._accept(slot, source)
        if not sheet.sources.results:
            return lookups.line(lookups.fresh_name(), must_call=True)
        if not sheet.progress.lines and not sheet.progress.setbacks and sheet.sources.is_result(slot.wanted):
            # It has an earlier row in mind, and the checks on that line have it picked by code.
            return lookups.line(slot.name, opening=f" {literal(slot.wanted)[:-1]}")
        if draft := Narrowing(sheet).advance():
            return draft
        name = lookups.fresh_name()
        if whole := self._whole_list(slot):
            return lookups.take(slot.name, whole)
        if opening := self._each_row(slot, name):
            return lookups.line(slot.name, opening=opening)
        if sheet.progress.lines and self._is_picked(slot, name):
            return lookups.line(slot.name)
        chances = sheet.oracle.chances(f"{sheet.text}\n>>>", [f" {slot.name}", f" {name}"])
        stopping, going_on = chances[f" {slot.name}"], chances[f" {name}"]
        if lookups.has_computed_enough() or going_on < READY or lookups.is_done_looking(name, stopping, going_on):
            return lookups.line(slot.name)
        try:
            return lookups.line(name, may_give_up=True)
        except Idle as idle:  # it may have turned to the effect, with the value in its place
            argument = "" if slot.is_part else idle.arguments.get((self.goal.function, slot.parameter))
            draft = lookups.try_line(slot.name, argument) if argument else None
            return draft if slot.name in sheet.progress.lines else lookups.line(slot.name)

    def _worded(self, slot: Slot) -> str:
        """A condition is started with a word, or the model writes it as code before it has looked."""
        oracle, start = self.sheet.oracle, f"{self.sheet.text}\nFind {slot.name}:"
        if not slot.parameter:
            # The model drops a negation from its code, so code takes care of that.
            chances = oracle.chances(f"{start} do it", (*_PROVIDED, *_EXCEPTED))
            excepted = sum(chances[word] for word in _EXCEPTED) / (sum(chances.values()) or 1)
            slot.is_exception = excepted > 1 / 2
            self.goal.is_doubtful |= 1 - SURE < excepted < SURE
            start += (_EXCEPTED if slot.is_exception else _PROVIDED)[0]
        return oracle.write(start, max_tokens=40).text.strip()

    def _is_the_filter(self, condition: Slot) -> bool:
        """Whether a condition on a group says again what the group's own line has tested, row by row."""
        groups = [slot for slot in self.goal.slots if slot.is_many and slot.name in condition.wanted]
        figures = numbers(condition.wanted)
        is_tested = any(figures and figures <= numbers(slot.source.partition(" if ")[2]) for slot in groups)
        is_tested = is_tested and not condition.is_exception
        self.goal.is_doubtful |= bool(groups) and not is_tested  # one verdict would stand for all its rows
        return is_tested

    def _show_own_row(self) -> None:
        """With the whole table in view, the model may test another row than the one that is to be changed."""
        sheet, lookups = self.sheet, Lookups(self.sheet)
        subjects = [sheet.values.get(name, value) for name, value in self.goal.params.items() if sheet.is_subject(name)]
        for table in reversed(sheet.progress.lines):
            rows = jsonable(sheet.values.get(table))
            cells = [cell for row in rows for cell in row.items()] if is_table(rows) and rows[1:] else []
            own = [(field, value) for field, value in cells if value in subjects]
            if len(own) == 1:
                line = f"[x for x in {table} if x[{literal(own[0][0])}] == {literal(own[0][1])}]"
                lookups.try_line(lookups.fresh_name(), line)
            if own or is_table(rows):
                return

    def _is_picked(self, slot: Slot, name: str) -> bool:
        """Whether a row has been picked, and no function that the model would go on to takes another kind of id."""
        sheet = self.sheet
        if slot.is_part or not slot.parameter or not [*sheet.progress.lines.values()][-1].startswith(("max(", "min(")):
            return False
        further = [t for t in sheet.readers if any(is_identifier(p) and p != slot.parameter for p in t.required)]
        return not further or sum(sheet.rank_calls(name, further).values()) < POSSIBLE

    def _whole_list(self, slot: Slot) -> str:
        """The variable with the group, if the model described it beforehand as all that one call gives."""
        name, line = next(reversed(self.sheet.progress.lines.items()), ("", ""))
        items = self.sheet.values.get(name)
        is_named = re.fullmatch(rf"{_EACH}\w+ \w+ {re.escape(line)}", slot.wanted)
        if not is_named or not isinstance(items, list) or not all(isinstance(item, str | int) for item in items):
            return ""
        return "" if any(map(self.sheet.sources.is_said, items)) else name

    def _each_row(self, slot: Slot, name: str) -> str:
        """The start of the line that takes a group from a table. Left free, the model may pick one of them."""
        sheet, table = self.sheet, self.sheet.latest_table
        if not table or not slot.wanted.startswith(_EACH) or slot.is_part or not slot.parameter:
            return ""
        if sum(sheet.rank_calls(name, Lookups(sheet).unused()).values()) > SURE:
            return ""
        return " [x"

    def _accept(self, slot: Slot, source: str) -> Draft | None:
        """The model has set the slot's variable. See that it holds what the parameter takes."""
        sheet, value = self.sheet, jsonable(self.sheet.values[slot.name])
        if not slot.parameter:
            if not isinstance(value, bool) or not (expression(source).names if "(" not in source else True):
                self._again("the condition must compare a result, and be True or False")
                return None
            slot.is_filled = True
            sheet.progress.lines[f"{slot.name} of {self.goal.function}"] = source
            return None
        if slot.is_part and (inner := _set_into(source)):  # the words around it are written already
            self._set(slot, inner)
            return None
        takes = set() if slot.is_part else kinds(sheet.toolbox[self.goal.function].properties.get(slot.parameter, {}))
        items = value if isinstance(value, list) else [value]
        # Neither shows that nothing matches: the model gave up, or its second filter may be at fault.
        if source == "None" or (not items and self.goal.is_refiltered):
            raise Stuck
        if not items or value is None:
            sheet.progress.said.append(sheet.say("say_no_match", self.goal.function, slot.wanted))
            self.goal.is_over = True
            return None
        if all(isinstance(item, dict) and item for item in items) and "object" not in takes:
            field = literal(self._field(slot, items[0]))
            each = f"[x[{field}] for x in {slot.name}]" if isinstance(value, list) else f"{slot.name}[{field}]"
            self._set(slot, each)
            return None
        if isinstance(value, list) and slot.is_part:
            self._set(slot, f'", ".join(str(x) for x in {slot.name})')
            return None
        is_written = not any(name in source for name in sheet.values) and "(" not in source
        if (is_written or is_locator(slot.parameter)) and not all(map(self._is_founded, leaves(items))):
            raise Stuck
        return self._accept_items(slot, source, items, isinstance(value, list) and "array" not in takes)

    def _accept_items(self, slot: Slot, source: str, items: list[Any], is_many: bool) -> Draft | None:
        sheet, slot.is_many, slot.source = self.sheet, is_many, source
        used = f"{sheet.used} {source}"
        rows = rows_of(items, sheet.sources.results) if items[1:] else []
        found = mentions(sheet.request, used, rows)
        overlooked = next((mention for mention in found if mention.is_plain), None)
        if overlooked and not self.goal.is_refiltered:
            self.goal.is_refiltered = True
            self._again(f'the request also says "{overlooked.word}". Filter by x["{overlooked.field}"] too')
            return None
        self.goal.is_doubtful |= (
            bool(overlooked) or self._rests_on_a_wider_list(items, used) or self._is_so_already(rows)
        )
        self.goal.is_doubtful |= slot.is_vague and " if " not in used
        if slot.is_many and items[1:] and not self._means_all(slot):
            labels = labels_for([{"id": items}], sheet.sources.results)
            listed = [labels.get(to_text(item), to_text(item)) for item in items[:MOST_SHOWN]]
            listed += ["..."] * bool(items[MOST_SHOWN:])
            return sheet.question(sheet.say("ask_which", noun_of(slot.parameter), listed))
        if slot.is_many and not items[1:]:
            self._set(slot, f"{slot.name}[0]")
        else:
            slot.is_filled = True
        return None

    def _rests_on_a_wider_list(self, items: list[Any], used: str) -> bool:
        """Whether code looked at more than the model searched for, and nothing has made up for that."""
        sheet, progress = self.sheet, self.sheet.progress
        if items[1:] and (progress.unfound or progress.dropped) and " if " not in used:
            return not all(shares_a_word(search, used) for search in [*progress.unfound, *progress.dropped])
        seen = to_text([sheet.sources.results, self.goal.params])
        return not all(shares_a_word(search, seen) for search in progress.unfound if search)

    def _is_so_already(self, rows: list[dict[str, Any]]) -> bool:
        """If every row has the value that it is to get, the model has probably mixed up from and to."""
        texts = {name: value.casefold() for name, value in self.goal.params.items() if isinstance(value, str)}
        return bool(rows) and any(
            all(to_text(row.get(name)).casefold() == value for row in rows) for name, value in texts.items()
        )

    def _is_founded(self, value: Any) -> bool:
        return self.sheet.sources.is_result(value) or self.sheet.sources.is_said(value)

    def _again(self, problem: str) -> None:
        self.sheet.progress.setbacks += 1
        self.sheet.add(f"Error: {problem}")

    def _set(self, slot: Slot, source: str) -> None:
        sheet, line = self.sheet, f"{slot.name} = {source}"
        rehearsed = sheet.rehearse(sheet.compiled([line])).run
        if not rehearsed.ok:
            raise Stuck
        sheet.values |= rehearsed.outputs
        sheet.progress.unsent.append(line)
        sheet.progress.lines[slot.name] = source

    def _field(self, slot: Slot, record: dict[str, Any]) -> str:
        if slot.parameter in record:
            return slot.parameter
        if is_identifier(slot.parameter) and "id" in record:
            return "id"
        return self.sheet.oracle.best(f'{self.sheet.text}\n>>> {slot.name} = {slot.name}["', list(record)[:40])

    def _means_all(self, slot: Slot) -> bool:
        if any(other.is_many for other in self.goal.slots if other is not slot):
            return False
        return (
            slot.wanted.startswith(_EACH)
            or self.sheet.aside("probe_many", self.sheet.request).share("Every", "One") > 1 / 2
        )


def _set_into(source: str) -> str:
    """The one value in an f-string."""
    tree = ast.parse(source, mode="eval").body
    values = (
        [part.value for part in tree.values if isinstance(part, ast.FormattedValue)]
        if isinstance(tree, ast.JoinedStr)
        else []
    )
    return ast.unparse(values[0]) if len(values) == 1 else ""
