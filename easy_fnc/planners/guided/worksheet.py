"""The worksheet of one turn: its text, what is settled in it, and what it is filled in with."""

import copy
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from easy_fnc.json_data.values import jsonable, to_text
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan import Call, Interpreter
from easy_fnc.plan.references import substitute
from easy_fnc.plan.spelling import identifier
from easy_fnc.plan.suspects import Sources
from easy_fnc.planners.base import Draft, Prompter, TurnContext
from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.planners.guided.prompt import worksheet_messages
from easy_fnc.planners.markup import defuse
from easy_fnc.planners.results import is_table
from easy_fnc.records.conversation import outputs_of, results_of
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.names import is_identifier, split_name

CONDITION = "condition"


@dataclass
class Slot:
    """A value still to be found. `name` is its variable; a condition has no parameter."""

    name: str
    parameter: str
    wanted: str  # in the model's words
    is_part: bool = False  # of a longer text
    is_exception: bool = False  # a condition under which the effect is not wanted
    is_vague: bool = False  # `wanted` has no word of the user's, so without a filter it may be anything
    source: str = ""  # the code that gave its value
    is_started: bool = False
    is_filled: bool = False
    is_many: bool = False


@dataclass
class Goal:
    """An effect that the request asks for. It is named, and its `params` are written, before any result is read."""

    function: str
    params: dict[str, Any] = field(default_factory=dict)  # as in a plan: a slot is a reference
    slots: list[Slot] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    is_issued: bool = False
    is_mended: bool = False
    is_refiltered: bool = False  # its rows were first chosen without a word of the request that tells them apart
    is_doubtful: bool = False  # the user is asked, whatever the model says of the call
    is_over: bool = False


@dataclass
class Progress:
    """All that lasts from round to round. It is JSON, so that a paused turn can be saved."""

    text: str = ""
    kind: str = ""
    goals: list[Goal] = field(default_factory=list)
    wants_answer: bool = False
    expected: list[str] = field(default_factory=list)  # functions that only read, named before looking
    is_answer_due: bool = False
    runs_read: int = 0
    awaited: str = ""  # the variable that the plan under way sets
    unsent: list[str] = field(default_factory=list)  # lines that only compute, which go out with the next plan
    lines: dict[str, str] = field(default_factory=dict)  # what each variable was set to
    setbacks: int = 0
    mends: int = 0  # of the lookup under way, by code
    weighed: list[str] = field(default_factory=list)  # words for which a filter has been considered
    dropped: list[str] = field(default_factory=list)  # choices that a lookup was to be narrowed by, unasked
    unfound: list[str] = field(default_factory=list)  # what an empty search was for
    said: list[str] = field(default_factory=list)  # by code, to the user
    doubted: list[str] = field(default_factory=list)  # calls that the user was asked about

    @classmethod
    def read(cls, saved: dict[str, Any]) -> "Progress":
        goals = [Goal(**g | {"slots": [Slot(**slot) for slot in g["slots"]]}) for g in saved.get("goals", [])]
        fields: dict[str, Any] = copy.deepcopy(saved) | {"goals": goals}
        return cls(**fields)


class Worksheet:
    def __init__(self, model: Prompter, situation: TurnContext) -> None:
        self.model, self.situation, self.toolbox = model, situation, situation.toolbox
        self.turns = [*situation.history, situation.turn]
        self.progress = Progress.read(situation.turn.notes.get("worksheet", {}))
        self.oracle = Oracle(model, worksheet_messages(model.template, situation))
        self.sources = Sources(
            "\n".join([situation.instructions, *(t.request for t in self.turns)]), results_of(self.turns)
        )
        self.values = outputs_of(self.turns)
        self.values |= self.rehearse(self.compiled(self.progress.unsent)).run.outputs

    def save(self) -> None:
        self.situation.turn.notes["worksheet"] = asdict(self.progress)

    @property
    def text(self) -> str:
        return self.progress.text

    def add(self, line: str) -> None:
        self.progress.text = f"{self.text}\n{defuse(line)}".lstrip()

    @property
    def request(self) -> str:
        """With the request before it, where this one only replies to a question."""
        before = self.turns[-2:-1]
        asked = [f"{turn.request}\nYou asked: {turn.answer}\nI replied:" for turn in before if turn.asked]
        return " ".join([*asked, self.situation.turn.request])

    @property
    def used(self) -> str:
        """The code and the arguments so far, in which a word of the request may have been dealt with."""
        progress = self.progress
        lines = [line for name, line in progress.lines.items() if jsonable(self.values.get(name)) not in ([], None)]
        return " ".join([*lines, *(f"{goal.function} {to_text(goal.params)}" for goal in progress.goals)])

    @property
    def ends_in_error(self) -> bool:
        return self.text.rpartition("\n")[2].startswith("Error: ")

    @property
    def latest_table(self) -> str:
        """The variable that was set last, if it holds several records."""
        name = next(reversed(self.progress.lines), "")
        rows = jsonable(self.values.get(name))
        return name if is_table(rows) and rows[1:] else ""

    def say(self, macro: str, *arguments: Any) -> str:
        return self.model.template.say(macro, *arguments)

    def aside(self, macro: str, *arguments: Any) -> Oracle:
        return self.oracle.aside(self.text, self.say(macro, *defuse(arguments)))

    def rank(self, text: str, tools: list[Tool], *words: str) -> dict[Tool | str, float]:
        """The chance that each function's name, or each of these other words, comes next."""
        options: dict[str, Tool | str] = {f" {word}": word for word in words}
        options |= {f" {identifier(tool.name)}(": tool for tool in tools}
        return {options[option]: chance for option, chance in self.oracle.chances(text, options).items()}

    def rank_calls(self, variable: str, tools: list[Tool]) -> dict[Tool | str, float]:
        """The chance of each function, on a next line that sets this variable."""
        return self.rank(f"{self.text}\n>>> {variable} =", tools)

    @property
    def readers(self) -> list[Tool]:
        return [tool for tool in self.toolbox if not tool.effects]

    def is_subject(self, parameter: str) -> bool:
        """Whether it names the thing that the toolbox is about: an id, or what several functions take first."""
        takers = [tool for tool in self.toolbox if [*tool.required][:1] == [parameter]]
        return is_identifier(parameter) or (len(takers) > 2 and any(not tool.effects for tool in takers))

    def compiled(self, lines: list[str]) -> list[Call]:
        return compile_program("\n".join(lines), self.toolbox, self.values)

    def rehearse(self, calls: list[Call]) -> Interpreter:
        """Computes up to the first call, which is left skipped with its arguments worked out. Nothing runs."""
        interpreter = Interpreter(calls, self.toolbox, earlier=self.values, limits=self.model.limits)
        for _ in interpreter.batches(lambda first, second: False):
            pass
        return interpreter

    def draft(self, calls: list[Call], texts: Iterable[Any] = ()) -> Draft:
        """A plan: the lines computed so far, and then these calls. `texts` were worded before any result was read."""
        progress = self.progress
        calls, progress.unsent = [*self.compiled(progress.unsent), *calls], []
        named: dict[str, list[Any]] = {}
        for goal in progress.goals:
            named.setdefault(goal.function, []).extend(
                [substitute(goal.params, (), str), *(texts if goal.is_issued else ())]
            )
        return Draft(calls, named=named)

    def question(self, text: str) -> Draft:
        """Ends the turn. Whatever has been done by now is said first."""
        return Draft(text="\n".join([*self.progress.said, text]), asks=True)

    def ask_for(self, function: str, parameters: list[str]) -> Draft:
        return self.question(self.say("guided_question", function, [in_words(name) for name in parameters]))


def noun_of(parameter: str) -> str:
    return in_words(parameter).removesuffix(" id").removesuffix(" ids")


def in_words(name: str) -> str:
    return " ".join(split_name(name))
