"""Write: an ordinary program. Code decides where it begins and ends."""

import re
from typing import Any

from easy_fnc.errors import ParseError, PlanError
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.close_calls import Branch, weighed
from easy_fnc.planners.guided.correcting import undoing
from easy_fnc.planners.guided.differences import as_a_difference
from easy_fnc.planners.guided.ending import Ending, parsed
from easy_fnc.planners.guided.exceptions import excepted, without_the_exception
from easy_fnc.planners.guided.following import as_an_amendment, as_the_last_row
from easy_fnc.planners.guided.groups import as_a_group
from easy_fnc.planners.guided.handovers import as_a_handover
from easy_fnc.planners.guided.lookups import MOST_LOOKS, as_a_table, needed, supply, with_whole_rows
from easy_fnc.planners.guided.mending import FROM_ROWS, first_slip, mended
from easy_fnc.planners.guided.new_ids import setters_for, with_the_new_id
from easy_fnc.planners.guided.options import without_borrowed_options
from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.planners.guided.prompt import CHANGE, CONDITIONAL, CORRECTION
from easy_fnc.planners.guided.ranking import by_either_end, by_rank
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse

_LONGEST_PROGRAM = 400  # tokens
_DIRECT = 0.1  # the chance from which a start with a chosen function, a loop or a condition is taken
_LOOPS = 0.05  # the same for a loop, where the request singles out no row
_SPARING = 0.005  # and where the row that it singles out may be an exception
_PRINTS = 0.3


class Writer:
    """Each method gives a plan; or else a read that it needs, whose result the model should see first."""

    def __init__(self, sheet: Sheet, oracle: Oracle) -> None:
        self.sheet, self.oracle, self.intent, self.opening = sheet, oracle, sheet.intent, sheet.opening
        self._branches: list[Branch] = []
        self._setters: list[str] = []

    def program(self) -> Draft:
        names = [identifier(name) for name in self.intent.possible or self.intent.reads]
        program = self._written(self._as_taught() or self._start(names))
        names = [identifier(name) for name in self.intent.possible] or names
        for name in names:
            if f"{name}(" not in program and not self._waits(program) and Ending(self.sheet).is_short(program):
                program = self._written(f"{program}\n{name}")
        if not self.sheet.situation.is_blind:
            program, self.intent.close_call = weighed(self.sheet, program, self._branches, self._rival)
        is_plain = self._is_first and self.intent.kind == CHANGE and not (names[1:] or self._waits(program))
        if is_plain and (better := self._by_rule(program)):
            program, self.intent.close_call = better
        elif not (self.sheet.situation.is_blind or self.intent.close_call):
            program, self.intent.close_call = by_either_end(self.sheet, program) or (program, {})
        if not self.sheet.situation.is_blind and self._is_first:
            program, self.intent.close_call = as_a_difference(self.sheet, program) or (program, self.intent.close_call)
        if not self.sheet.situation.is_blind:
            program = without_borrowed_options(self.sheet, without_the_exception(self.sheet, program))
        undo = undoing(self.sheet, self.intent.changes) if self.intent.kind == CORRECTION else None
        return self.draft(f"{undo[1]}\n{program}" if undo and f"{undo[0].name}(" not in program else program)

    def _by_rule(self, program: str) -> tuple[str, dict[str, Any]] | None:
        """In place of rows that were picked by eye."""
        return (
            as_an_amendment(self.sheet, program)
            or as_the_last_row(self.sheet, program)
            or by_rank(self.sheet, self.oracle, program, self._written)
            or as_a_handover(self.sheet, program)
            or as_a_group(self.sheet, self.oracle, program, self._written)
        )

    @property
    def _is_first(self) -> bool:
        return not (self.sheet.situation.rejected or self.sheet.attempts)

    def _as_taught(self) -> str:
        """An example's first line up to its first value, if the model has chosen that example's very steps."""
        for taught in reversed(self.sheet.situation.examples):
            start = re.match(r"""[\w\[\]]+ = [^"'\n]*?(?==?\s?["'\d]|$)""", taught["program"], re.MULTILINE)
            is_followed = {*taught["functions"]} == self.intent.chances.keys() & {*self.sheet.toolbox.names}
            if start and is_followed and taught.get("is_near") and self._is_first:
                return start[0]
        return ""

    def _start(self, names: list[str]) -> str:
        """Left to itself, the model sets out to check what the request simply says."""
        is_under_condition = self.intent.kind == CONDITIONAL and not names[1:]
        starts = [*names * (not is_under_condition), *("if", "for") * bool(self.intent.changes)]
        tried = [program for program, _ in self.sheet.situation.rejected]  # from the same start it writes the same
        starts = [start for start in starts if not (tried[1:] and tried[-1].startswith(start))] or starts
        chances = self.oracle.chances(self.opening, starts)
        if chances.get("for", 0) > _LOOPS and self._is_first and self.sheet.tables and not self.sheet.has_named_rows:
            return "for x in"  # it would pick the rows by eye, and stop at the first
        may_spare = self._is_first and self.intent.kind == CHANGE and self.sheet.has_named_rows
        if may_spare and _SPARING < chances.get("for", 0) < max(chances.values()) and excepted(self.sheet):
            return "for x in"
        if sum(chances.values()) < _DIRECT and self.intent.changes and not (is_under_condition or tried[1:]):
            return ""
        return "for x in" if (first := next(iter(chances))) == "for" else first

    def value(self) -> Draft:
        """One more statement towards the answer to a question."""
        self.opening = self.sheet.opening_with_looks
        if self._is_stuck:  # from the same start it writes the same
            start = self.oracle.best(f"{self.opening}print(", FROM_ROWS)
            return self.draft(self._written(f"print({start}", is_value=True))
        again = [name for run in self.sheet.looks[-1:] if run.ok and run.steps for name in run.outputs if name[3:]]
        chances = self.oracle.chances(self.opening, ["print", *again])  # as for the second of two things asked
        is_direct = chances["print"] > _PRINTS and next(iter(chances)) == "print"
        program = "" if is_direct else self._written("", is_value=True)
        program = program if re.match(r"[\w.]+(?: = |\()", program) else self._written("print", is_value=True)
        return self.draft(with_whole_rows(self.sheet, program))

    @property
    def _is_stuck(self) -> bool:
        """Whether its own code has just failed on a table, with no function at fault."""
        failures = [run.failure for run in self.sheet.looks[-1:]]
        return bool(self.sheet.tables) and any(step and not step.identity for step in failures)

    def _written(self, start: str, is_value: bool = False) -> str:
        def go_on(start: str) -> str:
            program = self._continued(start, ending := Ending(self.sheet, self._setters), is_value)
            self.intent.guesses |= dict.fromkeys(ending.unfounded, "")
            self._setters += [] if self.sheet.situation.is_blind else setters_for(self.sheet, program)
            self.intent.possible = list(dict.fromkeys([*self.intent.possible, *self._setters]))
            return program

        return mended(self.sheet, self.oracle, self.opening, start, go_on)

    def _rival(self, start: str) -> str:
        return self._continued(start, Ending(self.sheet))

    def draft(self, program: str) -> Draft:
        sheet, slip = self.sheet, first_slip(self.sheet, program)
        may_look = not sheet.situation.is_blind and len(sheet.looks) < MOST_LOOKS
        if slip and may_look and (look := supply(sheet, slip.noun) if slip.noun else None):
            return look
        if may_look and (look := as_a_table(sheet, program)):
            return look
        guessed, program = program, with_the_new_id(sheet, program)
        is_key = sheet.origins.found.rows.is_key
        if program != guessed and any(map(is_key, self.intent.close_call.get("change", ["", {}])[1])):
            self.intent.close_call = {}  # it was between guesses at that id
        if look := needed(sheet, program):
            return look
        try:
            return Draft(sheet.compiled(program), written=program, program=program)
        except ParseError as error:
            return Draft(written=program, problems=[str(error).removeprefix("Nothing ran. ")])
        except PlanError as error:
            return Draft(written=program, problems=error.problems)

    def _waits(self, program: str) -> bool:
        """Whether it has come to a read whose result is not in view."""
        coming = (
            None if self.sheet.situation.is_blind or len(self.sheet.looks) >= MOST_LOOKS else self.sheet.peek(program)
        )
        return bool(coming and not coming.tool.effects and not coming.is_one_of_many and self.sheet.is_new(coming))

    def _continued(self, start: str, ending: Ending, is_value: bool = False) -> str:
        def is_over(more: str) -> bool:
            text = start + more
            if text.endswith("\n") and not (self.sheet.turn.runs[3:] and "    " in text) and self._waits(text):
                return True
            if is_value:
                return bool(text.endswith("\n") and parsed(text)) or bool(re.match(r"#|\w+ [^=]", text))
            return ending.is_past(text)

        reply = self.oracle.write(self.opening + defuse(start), ("```",), _LONGEST_PROGRAM, is_over)
        if reply.cut:
            return f"{start}{reply.text}\n("  # what is cut off must not run
        text = start + reply.text
        for at, token, rival, odds in reply.forks:
            self._branches.append(Branch(odds, start + reply.text[:at] + token, start + reply.text[:at] + rival))
        return text.rstrip() if is_value or self._waits(text) else ending.trimmed(text)
