"""What the model has in view. It is made from the turn alone, so nothing is kept between rounds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from typing import Any

from easy_fnc.errors import ParseError, PlanError
from easy_fnc.json_data.schemas import fields, kinds
from easy_fnc.json_data.values import jsonable, leaves, rows_of, shorten, to_json, with_figures
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan import Call, Interpreter, Run, Step
from easy_fnc.plan.check import check_plan
from easy_fnc.plan.entries import calls_in, walk, written_out
from easy_fnc.plan.rows import Rows
from easy_fnc.plan.spelling import call_text, program_lines
from easy_fnc.planners.base import Draft, Prompter, TurnContext
from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.planners.guided.prompt import FENCE, head, message, messages_for
from easy_fnc.planners.markup import defuse
from easy_fnc.planners.results import is_table, outcomes, shown, wrapped_table
from easy_fnc.readings.text import is_among, stems, telling_words, words
from easy_fnc.records.conversation import Conversation, Intent, Turn, outputs_of
from easy_fnc.review.origins import Origins
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.formats import tool_text

_NOW = re.compile(r"\b(?:datetime\.)?(datetime|date)\.(?:now|today)\(\)")
_RECALLED_TURNS = 3
_RECALLED_CHARS = 400


@dataclass
class Coming:
    tool: Tool
    params: dict[str, Any]
    literals: dict[str, Any]  # those that the model wrote out
    is_one_of_many: bool


def _reshapes(later: Run, read: Run) -> bool:
    return bool(
        read.steps and read.outputs and later.ok and not later.steps and later.outputs.keys() == read.outputs.keys()
    )


def _holds_a_table(run: Run) -> bool:
    return any(is_table(jsonable(rows_of(value))) for value in run.outputs.values())


class Sheet:
    def __init__(self, model: Prompter, situation: TurnContext) -> None:
        self.model, self.situation, self.turn, self.toolbox = model, situation, situation.turn, situation.toolbox
        self.say = model.template.say
        self.values = {name: rows_of(v) for name, v in outputs_of([*situation.history, self.turn]).items()}
        self.origins = Origins(Conversation(situation.history), self.turn, situation.instructions)
        self.readers = [tool for tool in self.toolbox if not tool.effects]
        self.effects = [tool for tool in self.toolbox if tool.effects]
        # Code may call these unasked.
        self.sure_readers = [tool for tool in self.readers if not tool.verdict or tool.verdict.is_sure]
        self.lists = [t for t in self.sure_readers if not t.required and kinds(t.returns) <= {"array", "object"}]
        self.looks = self._looks_of(self.turn)
        self.attempts = [run for run in self.turn.runs if self.changes(run.calls)]

    def about(self, part: str) -> "Sheet":
        """The same, as if this part were the whole request."""
        return Sheet(
            self.model, replace(self.situation, turn=replace(self.turn, request=part, why=dict(self.turn.why)))
        )

    def _looks_of(self, turn: Turn) -> list[Run]:
        """Without the lists that were searched in vain: any table in view costs time, and sways the model."""
        searched = turn.intent.searched if turn.intent else []
        idle = [step for step in turn.steps if step.name in searched and not self.bears_on(turn, step)]
        return [run for run in turn.runs if not self.changes(run.calls) and not (run.steps and run.steps[0] in idle)]

    def bears_on(self, turn: Turn, step: Step) -> bool:
        """Whether its result holds a word of the request, or is the table whose key a chosen change takes; or it was
        searched, and the request calls its rows by the name of the list."""
        if turn.intent and step.name in turn.intent.searched and stems(step.name)[-1] in stems(turn.request):
            return True
        changes = [self.toolbox[name] for name in (turn.intent.changes if turn.intent else ()) if name in self.toolbox]
        keys = {(row.key or next(iter(row.fields))).lower() for row in Rows([step]).all}
        if any(name.lower() in keys for tool in changes for name in tool.required):
            return True
        held = set(words(to_json(list(leaves(jsonable(step.found))))))
        return any(is_among(word, held) for word in self.own_words(turn.request))

    def own_words(self, request: str) -> list[str]:
        """Those that no function's text has, and that may so name a thing in the data."""
        known = set(words(" ".join(map(tool_text, self.toolbox))))
        return [word for word in telling_words(request) if word.isalpha() and word[2:] and not is_among(word, known)]

    @property
    def intent(self) -> Intent:
        assert self.turn.intent
        return self.turn.intent

    @property
    def request(self) -> str:
        """With the request before it, where this one only replies to a question."""
        asked = [turn.request for turn in self.situation.history[-1:] if turn.asked]
        return " ".join([*asked, self.turn.request])

    @property
    def last_changes(self) -> list[Step]:
        """Those that the turn before made."""
        return [step for turn in self.situation.history[-1:] for step in turn.changes]

    @property
    def refused(self) -> Step | None:
        """The change on which the latest plan failed."""
        failed = self.turn.runs[-1].failure if self.turn.runs else None
        return failed if failed and failed.status == "failed" and failed.effects else None

    @property
    def has_named_rows(self) -> bool:
        return any(run.ok and not run.steps for run in self.looks)

    @cached_property
    def worked_out(self) -> list[Any]:
        """What the latest look printed."""
        return [jsonable(value) for run in self.looks[-1:] for _, value in run.shown]

    @cached_property
    def found(self) -> dict[str, Any]:
        """The variables of this turn's looks, as plain data."""
        return {name: with_figures(rows_of(value)) for run in self.looks for name, value in run.outputs.items()}

    @cached_property
    def tables(self) -> dict[str, list[dict[str, Any]]]:
        """Those that this turn has found, by the code that stands for each."""
        inner = {f"{name}[{to_json(key)}]": v[key] for name, v in self.found.items() if (key := wrapped_table(v))}
        return {code: value for code, value in (self.found | inner).items() if is_table(value)}

    @cached_property
    def blind(self) -> Oracle:
        """With no result in view, not even an earlier turn's."""
        return Oracle(self.model, messages_for(self.model.template, self.situation))

    def data(self, is_for_words: bool = False) -> str:
        """What earlier turns did, and what this one has found."""
        history, looks = self.situation.history[-_RECALLED_TURNS:], self.looks
        if (
            is_for_words
            and looks
            and looks[-1].ok
            and any(jsonable(v) not in (None, [], "") for _, v in looks[-1].shown)
        ):
            # With the tables still in view, it would pick rows of its own beside those that were worked out.
            looks = [run for run in looks[:-1] if run.steps and not _holds_a_table(run)] + looks[-1:]
        looks = [run for run in looks if not (is_for_words and self._is_made_good(run))]
        looks = [run for run, after in zip_longest(looks, looks[1:]) if not (after and _reshapes(after, run))]
        parts = [part for turn in history for part in self._recalled(turn, is_last=turn is history[-1])]
        parts[:0] = filter(None, [self.situation.recap(self.say)])
        parts += [self._shown(run, self.situation.result_chars // 2) for run in looks]
        for step in self.turn.changes[:20]:
            gave = "" if step.result is None else f" gave {shown(step.result, _RECALLED_CHARS)}"
            parts.append(f"Already done: {call_text(step.name, step.params)}{gave}")
        return "\n".join(parts)

    def _is_made_good(self, run: Run) -> bool:
        """Whether a read refused a name, and has since taken that row's key. The model would tell of the error."""
        if not (failed := run.failure):
            return False
        again = (step for step in self.turn.steps if step.ok and step.name == failed.name)
        names = [set(words(row.name)) for step in again for row in self.origins.found.rows.touched_by(step.params)]
        return any(set() < set(words(str(given))) <= name for given in failed.params.values() for name in names)

    @cached_property
    def seeing(self) -> Oracle:
        return Oracle(self.model, messages_for(self.model.template, self.situation, self.data()))

    def probed(
        self, name: str, floor: float = 0, subject: str = "", oracle: Oracle | None = None, before: str = ""
    ) -> float:
        """The chance that it is so; 0 unless the endings for that are likelier than `floor` on their own."""
        if not (probe := self.model.template.data("probes").get(name)):
            return 0
        start = before + re.sub("FUNCTION|FIELD", lambda _: subject, probe["start"])
        chances = (oracle or self.blind).chances(start, [*probe["so"], *probe["not_so"]])
        whole = sum(chances.values()) if probe["not_so"] else 1
        so = sum(chances[ending] for ending in probe["so"])
        return so / whole if so > floor else 0

    def after(self, program: str, error: str) -> Oracle:
        """With a program that has failed, and why."""
        again = self.say("again", *defuse([error, self.situation.noted(self.turn, self.say)]))
        reply = f"{self.opening}{defuse(program)}\n```"
        return Oracle(self.model, [*self.seeing.messages, message("assistant", reply), message("user", again)])

    @property
    def opening(self) -> str:
        """The reply up to its code."""
        return f"{head(self.intent)}\n{FENCE}\n"

    @property
    def opening_with_looks(self) -> str:
        """Unless its earlier statements are there, it repeats them."""
        return self.opening + "".join(f"{defuse(r.written)}\n" for r in self.looks if r.ok and len(r.written) < 200)

    def _recalled(self, turn: Turn, is_last: bool) -> list[str]:
        looks = [run for run in self._looks_of(turn) if run.ok] if is_last and not turn.changes else []
        done = [shorten(call_text(step.name, step.params), _RECALLED_CHARS) for step in turn.changes[:5]]
        request, answer = (shorten(text, _RECALLED_CHARS) for text in (turn.request, "" if done else turn.answer))
        return [*(self._shown(run, _RECALLED_CHARS) for run in looks[-2:]), self.say("earlier", request, done, answer)]

    def _shown(self, run: Run, limit: int) -> str:
        lines = [
            shorten(line, _RECALLED_CHARS) for line in run.written.splitlines() if not line.startswith("#")
        ] or list(program_lines(run.calls))
        found = outcomes(run, limit, near=self.request)
        error = next((call["error"] for call in found if call["error"]), "")
        results = [f"Error: {error}"] if error else [call["result"].removeprefix("this table:\n") for call in found]
        if len(lines) == len(results) > 1 and not run.steps:  # rows that were given names
            return "\n".join(f"{line}\n{result}" for line, result in zip(lines, results, strict=True))
        return "\n".join([*lines, *results[-3:]])

    def changes(self, calls: Iterable[Call]) -> list[Call]:
        return [call for call in calls_in(calls) if (tool := self.toolbox.get(call.name)) and tool.effects]

    def compiled(self, program: str) -> list[Call]:
        """Raises a ParseError or a PlanError."""
        now = (self.turn.at or datetime.now()).isoformat(timespec="minutes")
        program = _NOW.sub(lambda found: f'{found[1]}("{now[: 10 if found[1] == "date" else None]}")', program)
        calls = compile_program(program, self.toolbox, self.values)
        check_plan(calls, self.toolbox, self.values, self.model.limits)
        return calls

    def own_plan(self, program: str) -> Draft | None:
        """A plan that code has written, unless its values do not fit."""
        try:
            return Draft(self.compiled(program), program=program)
        except (ParseError, PlanError):
            return None

    def peek(self, program: str) -> Coming | None:
        """The first call that the program would make, beyond the reads that are in view. Nothing runs."""
        try:
            calls = self.compiled(program.rstrip() + "\n        pass" * program.rstrip().endswith(":"))
        except (ParseError, PlanError):
            return None
        interpreter = self._interpreter(calls)
        for batch in interpreter.batches(lambda first, second: False):
            for step in batch:
                if not step.identity:
                    return None
                if not self._reuses(step):
                    literals, is_many = written_out(list(walk(calls))[step.call]), step.call in interpreter.run.maps
                    return Coming(self.toolbox[step.name], step.params, literals, is_many)
        return None

    def rehearsed(self, program: str) -> Run | None:
        """With its changes still pending. None if it would fail, or needs a result that is not in view."""
        if not (draft := self.own_plan(program)):
            return None
        plan = self._interpreter(draft.calls).rehearsal(whole=True)
        for step in (step for batch in plan.batches(lambda first, second: False) for step in batch):
            if not (self._reuses(step) or (step.effects and step.identity and step.status == "pending")):
                return None
        for step in (step for step in plan.run.steps if step.effects):
            step.status, step.error = "pending", None
        return None if plan.passed_over() else plan.run

    def _interpreter(self, calls: list[Call]) -> Interpreter:
        return Interpreter(calls, self.toolbox, earlier=self.values, limits=self.model.limits)

    def _reuses(self, step: Step) -> bool:
        """Gives the step its result, if that is in view."""
        if same := self._reads.get(step.identity):
            step.result, step.status = same.result, "reused"
        return bool(same)

    @cached_property
    def _reads(self) -> dict[bytes | None, Step]:
        return {step.identity: step for run in self.looks for step in run.steps if step.ok}

    def is_still_to_be_read(self, field: str) -> bool:
        """Whether no result so far has this field, and a function that has not yet given one does."""
        found = self.origins.found
        untried = (tool for tool in self.readers if all(step.name != tool.name for step in found.steps))
        is_given = any(field in fields(tool.returns) for tool in untried)
        return is_given and all(field not in row.fields for row in found.rows.all)

    def is_new(self, coming: Coming) -> bool:
        return all((step.name, step.params) != (coming.tool.name, coming.params) for step in self.turn.steps)
