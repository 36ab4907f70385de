"""Name what is wanted, look, and only then act or answer."""

from typing import ClassVar

from easy_fnc.backends import OnText
from easy_fnc.planners.base import Draft, Prompter, TurnContext
from easy_fnc.planners.guided.acting import Acting
from easy_fnc.planners.guided.answering import Answering
from easy_fnc.planners.guided.blind import BlindPlanner
from easy_fnc.planners.guided.lookups import Lookups
from easy_fnc.planners.guided.naming import Naming
from easy_fnc.planners.guided.prompt import run_text
from easy_fnc.planners.guided.worksheet import Worksheet

# A template that words any of these was written for the blind prompt, and keeps it.
_BLIND_WORDING = frozenset(
    [
        "call_opening",
        "call_separator",
        "guided_system",
        "guided_functions",
        "guided_request",
        "guided_results",
        "examples",
    ]
)


class GuidedPlanner:
    most_functions: ClassVar[int] = 24  # a small model chooses badly among more
    nearest: ClassVar[int] = 5

    def __init__(self, model: Prompter) -> None:
        self.model = model

    def _is_blind(self, situation: TurnContext) -> bool:
        return (
            situation.is_blind
            or "is_blind" in situation.turn.notes
            or bool(self.model.template.defines & _BLIND_WORDING)
        )

    def warm_up(self, situation: TurnContext) -> None:
        if self._is_blind(situation):
            BlindPlanner(self.model, situation).plan()
        else:
            Worksheet(self.model, situation).oracle.write("Kind:", (), 1)

    def plan(self, situation: TurnContext, on_text: OnText | None = None) -> Draft:
        if self._is_blind(situation):
            return BlindPlanner(self.model, situation).plan()
        sheet = Worksheet(self.model, situation)
        draft = self._read_last_run(sheet) if sheet.progress.kind else self._begin(sheet)
        if not sheet.progress.kind:  # the model does not take to the worksheet
            situation.turn.notes["is_blind"] = True
            return self.plan(situation)
        for goal in sheet.progress.goals:
            if not draft and not goal.is_over:
                situation.report("Working out the change")
                draft = Acting(sheet, goal).advance()
        if not draft and sheet.progress.wants_answer:
            situation.report("Looking something up")
            draft = Answering(sheet).advance()
        sheet.progress.runs_read = len(situation.turn.runs)
        sheet.save()
        if situation.must_call and not (draft and draft.calls):
            return BlindPlanner(self.model, situation).plan()
        return draft or Draft()

    def _begin(self, sheet: Worksheet) -> Draft | None:
        sheet.situation.report("Reading the request" if sheet.situation.history else "Reading the functions")
        ending = Naming(sheet).name()
        for run in sheet.situation.turn.runs if sheet.progress.kind else ():  # made before this planner took over
            sheet.add(run_text(run, sheet.situation.result_chars))
        return ending

    def _read_last_run(self, sheet: Worksheet) -> Draft | None:
        runs = sheet.situation.turn.runs
        if len(runs) == sheet.progress.runs_read:
            return None
        if goal := next((goal for goal in sheet.progress.goals if goal.is_issued), None):
            return Acting(sheet, goal).read_outcome(runs[-1])
        return Lookups(sheet).read_outcome() if sheet.progress.awaited else None

    def answer(self, situation: TurnContext, on_text: OnText | None = None) -> str:
        if self._is_blind(situation):
            return BlindPlanner(self.model, situation).answer(on_text)
        sheet = Worksheet(self.model, situation)
        if any(goal.is_issued for goal in sheet.progress.goals):
            self._read_last_run(sheet)
        situation.report("Writing the answer")
        return Answering(sheet).text(on_text)
