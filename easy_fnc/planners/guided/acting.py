"""From a goal to its effect: fill its slots, judge the call, and report what came of it."""

from dataclasses import dataclass
from typing import Any

from easy_fnc.errors import PlanError
from easy_fnc.json_data.values import jsonable, leaves, shorten, to_text
from easy_fnc.plan import Call, Run, Step
from easy_fnc.plan.consent import labels_for
from easy_fnc.plan.entries import If
from easy_fnc.plan.references import escape
from easy_fnc.plan.spelling import call_text, literal
from easy_fnc.plan.suspects import Sources, numbers
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.call_writer import CallWriter
from easy_fnc.planners.guided.filling import MOST_SHOWN, Filling
from easy_fnc.planners.guided.lookups import Stuck
from easy_fnc.planners.guided.matching import listed_in, options_meant
from easy_fnc.planners.guided.prompt import describe
from easy_fnc.planners.guided.worksheet import CONDITION, Goal, Worksheet, in_words, noun_of
from easy_fnc.toolbox.names import is_identifier

AGREED = 0.5  # below this chance of a yes from the model, the user is asked


@dataclass
class Acting:
    sheet: Worksheet
    goal: Goal

    def advance(self) -> Draft | None:
        """The next plan or question. None once the goal is over."""
        for slot in [*self.goal.slots]:
            try:
                while not slot.is_filled and not self.goal.is_over:
                    if draft := Filling(self.sheet, self.goal).advance(slot):
                        return draft
            except Stuck:
                if slot.parameter:
                    return self.sheet.ask_for(self.goal.function, [slot.parameter])
                return self.sheet.question(self.sheet.say("ask_about_condition", slot.wanted))
        return None if self.goal.is_over else self._act()

    def _act(self) -> Draft:
        sheet, goal = self.sheet, self.goal
        many = {slot.parameter: f"${slot.name}[*]$" for slot in goal.slots if slot.is_many}
        call = entry = Call(goal.function, goal.params | many)
        if condition := next((slot for slot in goal.slots if slot.name == CONDITION), None):
            entry = If(source=f"{'not ' * condition.is_exception}{CONDITION}", then=(call,))
        try:
            steps = sheet.rehearse([entry]).run.steps
        except PlanError:
            return sheet.ask_for(
                goal.function, [slot.parameter for slot in goal.slots if slot.parameter] or [*goal.params]
            )
        if steps and not goal.is_mended and not self._is_agreed(steps):
            sheet.progress.doubted = [call_text(step.name, step.params) for step in steps]
            return sheet.question(sheet.say("ask_if_meant", self._in_words(steps)))
        goal.is_issued = True
        # A text is the model's own from before it read anything, so it stays trusted with whole values set into it.
        is_whole = all(
            sheet.sources.is_result(jsonable(sheet.values[slot.name])) for slot in goal.slots if slot.is_part
        )
        texts = {slot.parameter for slot in goal.slots if slot.is_part and is_whole}
        return sheet.draft([entry], [step.params.get(name) for step in steps for name in texts])

    def _is_agreed(self, steps: list[Step]) -> bool:
        sheet = self.sheet
        before = sheet.turns[-2].notes.get("worksheet", {}).get("doubted") if sheet.turns[1:] else None
        if before == [call_text(step.name, step.params) for step in steps]:
            return sheet.aside("probe_agreement", sheet.situation.turn.request).share("Yes", "No") > AGREED
        if self.goal.is_doubtful:
            return False
        function = describe(sheet.toolbox[self.goal.function])
        return sheet.aside("probe_call", sheet.request, function, self._in_words(steps)).share("Yes", "No") > AGREED

    def _in_words(self, steps: list[Step]) -> list[str]:
        labels = labels_for([step.params for step in steps], self.sheet.sources.results, with_figure=False)

        def argument(name: str, value: Any) -> str:
            label = labels.get(to_text(value)) if is_identifier(name) else None
            return f"{noun_of(name) if label else in_words(name)} {shorten(literal(label or value), 200)}"

        listed = [f"{in_words(s.name)} ({', '.join(argument(*given) for given in s.params.items())})" for s in steps]
        more = [f"and {len(listed) - MOST_SHOWN:,} more"] if listed[MOST_SHOWN:] else []
        return [text.removesuffix(" ()") for text in listed[:MOST_SHOWN]] + more

    def read_outcome(self, run: Run) -> Draft | None:
        """After the effect's plan. Gives the turn's end if the effect failed."""
        sheet, goal, said = self.sheet, self.goal, self.sheet.progress.said
        done, goal.is_issued, goal.is_over = [step for step in run.steps if step.ok], False, True
        if done:
            known = Sources("", [step.result for turn in sheet.turns for step in turn.steps if step not in run.steps])
            news = [_news(step, known) for step in done[:MOST_SHOWN]]
            pairs = zip(self._in_words(done), [*news, ""], strict=False)
            said.append(sheet.say("say_done", [{"words": words, "result": result} for words, result in pairs]))
            sheet.add("\n".join(f">>> {call_text(step.name, step.params)}" for step in done[:MOST_SHOWN]))
        if not run.steps:
            condition = next(slot for slot in goal.slots if slot.name == CONDITION)
            said.append(sheet.say("say_unmet", goal.function, condition.wanted, condition.is_exception))
        if not (failure := run.failure):
            return None
        valid = listed_in(failure.error or "")
        for name, value in failure.params.items() if valid and not done else ():
            if isinstance(value, str) and value in (failure.error or "") and value not in valid:
                meant = options_meant(valid, value, sheet.request)
                if len(meant) != 1 or goal.is_mended:
                    return sheet.question(sheet.say("ask_which", noun_of(name), valid))
                goal.params[name], goal.is_mended, goal.is_over = escape(meant[0]), True, False
                return None
        if not done and self._look_up_instead(failure):
            return None
        said.append(sheet.say("say_failed", goal.function, failure.error))
        return Draft()

    def _look_up_instead(self, failure: Step) -> bool:
        """A function refused the request's own words for a thing. The call is written again, with a slot for it."""
        sheet, goal = self.sheet, self.goal
        error = Sources(failure.error or "")
        texts = {name: value for name, value in failure.params.items() if isinstance(value, str)}
        refused = (name for name, text in texts.items() if error.is_said(text) and not numbers(text))
        name = next(filter(sheet.is_subject, refused), "")
        if not name or failure.status != "failed" or goal.slots or sheet.progress.goals != [goal] or not sheet.readers:
            return False
        sheet.progress.text = sheet.text.partition("\n")[0]
        line, again = CallWriter(sheet, sheet.toolbox[goal.function], "Do:", looked_up=name).write()
        sheet.add(f"{line}\nThen: end")
        if again.missing or not again.slots:
            return False
        sheet.progress.unfound.append(texts[name])
        goal.params, goal.slots, goal.is_over = again.params, again.slots, False
        return True


def _news(step: Step, known: Sources) -> str:
    """What a result tells beyond the call's own arguments and what was looked up."""
    result, given = jsonable(step.result), list(leaves(jsonable(step.params)))
    if isinstance(result, dict):
        fresh = {key: value for key, value in result.items() if value not in (*given, None, "")}
        told = (f"{in_words(key)} {to_text(value)}" for key, value in fresh.items() if not known.is_result(value))
        return shorten(", ".join(told), 200)
    return "" if result is None or result in given else shorten(to_text(result), 300)
