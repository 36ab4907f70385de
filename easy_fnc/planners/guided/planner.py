"""From a situation to the cheapest plan, a question for the user, or an answer."""

from itertools import takewhile

from easy_fnc.backends import OnText
from easy_fnc.conversation import Turn, outputs_of
from easy_fnc.planners.base import Draft, Model, Situation, shown
from easy_fnc.planners.guided.brief import Brief
from easy_fnc.planners.guided.evidence import Evidence
from easy_fnc.planners.guided.expressions import Missing, Past, spell, to_calls
from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.planners.guided.prompt import Transcript
from easy_fnc.planners.guided.request import Request
from easy_fnc.planners.guided.search import cheapest
from easy_fnc.planners.guided.vocabulary import vocabulary
from easy_fnc.planners.guided.writer import Writer
from easy_fnc.planners.markup import restore
from easy_fnc.toolbox.tool import split_name


class GuidedPlanner:
    def __init__(self, model: Model) -> None:
        self.model, self.template = model, model.template

    def plan(self, situation: Situation, on_text: OnText | None = None) -> Draft:
        brief = self._brief(situation)
        best = cheapest(lambda attempt: Writer(brief, attempt).write(), brief.oracle)
        if best is None:
            return Draft()
        if best.missing:
            return Draft() if brief.failed else Draft(text=self._question(best.missing), asks=True)
        calls = to_calls(best.statements, outputs_of([*situation.history, situation.turn]))
        return Draft(calls, written=best.text)

    def answer(self, situation: Situation, on_text: OnText | None = None) -> str:
        transcript = Transcript(self.template, situation, Past([*situation.history, situation.turn]))
        messages = transcript.messages(*_joined(situation))
        if not situation.turn.runs:
            messages += transcript.no_calls()
        return str(restore(self.model.whole(on_text, messages=messages).text.strip()))

    def _brief(self, situation: Situation) -> Brief:
        turn, toolbox, past = situation.turn, situation.toolbox, Past([*situation.history, situation.turn])
        history, request = _joined(situation)
        transcript = Transcript(self.template, situation, past)
        steps = [step for earlier in (*history, turn) for step in earlier.steps]
        earlier = [situation.instructions, *(earlier.request for earlier in history)]
        earlier += [shown(step.result if step.ok else step.error, situation.result_chars) for step in steps]
        recent = [step.name for earlier in (*history[-1:], turn) for step in earlier.steps]
        failed = [past.statements(run) for run in turn.runs if not run.ok]
        # A replan may take another way, but not to another goal: a result must not steer it.
        goals = [tool for tool in toolbox if not failed or any(node.name == tool.name for node in failed[0])]
        return Brief(
            oracle=Oracle(self.model, transcript.messages(history, request)),
            evidence=Evidence(Request(request, earlier), toolbox, recent),
            goals=goals,
            opening=transcript.opening,
            separator=transcript.separator,
            topic_probe=self.template.data("topic_probe"),
            action_probe=self.template.data("action_probe"),
            chat=None if situation.must_call else transcript.chat,
            finished=list(past.finished.values()),
            failed={spell(node) for run in turn.runs if (node := past.failed(run))},
            most_statements=len(failed[0]) if failed else self.model.limits.calls,
        )

    def _question(self, missing: list[Missing]) -> str:
        wanted = list(dict.fromkeys(" ".join(split_name(value.parameter)) for value in missing))
        return self.template.say("guided_question", missing[0].function, wanted)


def _joined(situation: Situation) -> tuple[list[Turn], str]:
    """The history and the request. A reply to a question is joined to the request that raised it."""
    history, request = situation.history, situation.turn.request
    questions = list(takewhile(lambda turn: turn.asked, reversed(history)))[:3]
    named = set[str]().union(*(vocabulary(tool).name for tool in situation.toolbox))
    joined = 0
    for turn in questions:
        now = Request(request)
        if now.denied or (now.cues & named) - Request(f"{turn.request} {turn.answer}").cues:
            break  # it is about something else
        request, joined = f"{turn.request} {request}", joined + 1
    return history[: len(history) - joined], request
