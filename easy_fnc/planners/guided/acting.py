"""From a goal to its effect: fill its slots, judge the call, and report what came of it."""

import ast
from dataclasses import dataclass
from typing import Any

from easy_fnc.errors import PlanError
from easy_fnc.json_data.schemas import kinds
from easy_fnc.json_data.values import jsonable, leaves, shorten, to_text
from easy_fnc.plan import Call, Run, Step
from easy_fnc.plan.consent import labels_for
from easy_fnc.plan.entries import If
from easy_fnc.plan.expressions import expression
from easy_fnc.plan.references import escape
from easy_fnc.plan.spelling import call_text, literal
from easy_fnc.plan.suspects import Sources
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.lookups import READY, Idle, Lookups, Stuck
from easy_fnc.planners.guided.matching import is_among, listed_in, overlooked_word
from easy_fnc.planners.guided.prompt import describe
from easy_fnc.planners.guided.worksheet import CONDITION, Goal, Slot, Worksheet, in_words
from easy_fnc.toolbox.names import is_identifier, is_locator

AGREED = 0.5  # below this chance of a yes from the model, the user is asked
_MOST_SHOWN = 8
_EACH = "each "  # how the examples begin a group


@dataclass
class Acting:
    sheet: Worksheet
    goal: Goal

    def advance(self) -> Draft | None:
        """The next plan or question. None once the goal is over."""
        for slot in self.goal.slots:
            try:
                while not slot.is_filled and not self.goal.is_over:
                    if draft := self._fill(slot):
                        return draft
            except Stuck:
                if slot.parameter:
                    return self.sheet.ask_for(self.goal.function, [slot.parameter])
                return self.sheet.question(self.sheet.say("ask_about_condition", slot.wanted))
        return None if self.goal.is_over else self._act()

    def _fill(self, slot: Slot) -> Draft | None:
        sheet, lookups = self.sheet, Lookups(self.sheet)
        if not slot.is_started:
            slot.is_started = True
            sheet.progress.lines.pop(slot.name, None)
            # Started with a word, or the model writes the condition as code before it has looked.
            start = f"{sheet.text}\nFind {slot.name}:{'' if slot.parameter else ' if'}"
            slot.wanted = slot.wanted or sheet.oracle.write(start, max_tokens=40).text.strip()
            sheet.add(f"Find {slot.name}: {slot.wanted}")
        if slot.name in sheet.progress.lines:
            source = sheet.progress.lines.pop(slot.name)
            if not sheet.text.rpartition("\n")[2].startswith("Error: "):
                return self._accept(slot, source)
        name = lookups.fresh_name()
        if not sheet.sources.results:
            return lookups.line(name, must_call=True)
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
        if not items and self.goal.is_doubtful:  # the filter that was written again may be at fault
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
        sheet, slot.is_many = self.sheet, is_many
        used = " ".join([source, *sheet.progress.lines.values(), to_text(self.goal.params)])
        overlooked = overlooked_word(sheet.request, used, items, sheet.sources.results) if items[1:] else None
        if overlooked and not self.goal.is_doubtful:
            self.goal.is_doubtful = True
            self._again('the request also says "{}". Filter by x["{}"] too'.format(*overlooked))
            return None
        self.goal.is_doubtful = bool(overlooked)
        if slot.is_many and items[1:] and not self._means_all(slot):
            labels = labels_for([{"id": items}], sheet.sources.results)
            listed = [labels.get(to_text(item), to_text(item)) for item in items[:_MOST_SHOWN]]
            listed += ["..."] * bool(items[_MOST_SHOWN:])
            return sheet.question(sheet.say("ask_which", _noun(slot.parameter), listed))
        if slot.is_many and not items[1:]:
            self._set(slot, f"{slot.name}[0]")
        else:
            slot.is_filled = True
        return None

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

    def _act(self) -> Draft:
        sheet, goal = self.sheet, self.goal
        many = {slot.parameter: f"${slot.name}[*]$" for slot in goal.slots if slot.is_many}
        call = entry = Call(goal.function, goal.params | many)
        if any(slot.name == CONDITION for slot in goal.slots):
            entry = If(source=CONDITION, then=(call,))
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
        if self.goal.is_doubtful or self.goal.may_be_part:
            return False
        function = describe(sheet.toolbox[self.goal.function])
        return sheet.aside("probe_call", sheet.request, function, self._in_words(steps)).share("Yes", "No") > AGREED

    def _in_words(self, steps: list[Step]) -> list[str]:
        labels = labels_for([step.params for step in steps], self.sheet.sources.results, with_figure=False)

        def argument(name: str, value: Any) -> str:
            label = labels.get(to_text(value)) if is_identifier(name) else None
            return f"{_noun(name) if label else in_words(name)} {shorten(literal(label or value), 200)}"

        listed = [f"{in_words(s.name)} ({', '.join(argument(*given) for given in s.params.items())})" for s in steps]
        more = [f"and {len(listed) - _MOST_SHOWN:,} more"] if listed[_MOST_SHOWN:] else []
        return [text.removesuffix(" ()") for text in listed[:_MOST_SHOWN]] + more

    def read_outcome(self, run: Run) -> Draft | None:
        """After the effect's plan. Gives the turn's end if the effect failed."""
        sheet, goal, said = self.sheet, self.goal, self.sheet.progress.said
        done, goal.is_issued, goal.is_over = [step for step in run.steps if step.ok], False, True
        if done:
            known = Sources("", [step.result for turn in sheet.turns for step in turn.steps if step not in run.steps])
            news = [_news(step, known) for step in done[:_MOST_SHOWN]]
            pairs = zip(self._in_words(done), [*news, ""], strict=False)
            said.append(sheet.say("say_done", [{"words": words, "result": result} for words, result in pairs]))
            sheet.add("\n".join(f">>> {call_text(step.name, step.params)}" for step in done[:_MOST_SHOWN]))
        if not run.steps:
            said.append(
                sheet.say("say_unmet", goal.function, next(s.wanted for s in goal.slots if s.name == CONDITION))
            )
        if not (failure := run.failure):
            return None
        valid = listed_in(failure.error or "")
        for name, value in failure.params.items() if valid and not done else ():
            if isinstance(value, str) and value in (failure.error or "") and value not in valid:
                meant = [option for option in valid if is_among(option, value)]
                meant = meant or [option for option in valid if is_among(option, sheet.request)]
                if len(meant) != 1 or goal.is_mended:
                    return sheet.question(sheet.say("ask_which", _noun(name), valid))
                goal.params[name], goal.is_mended, goal.is_over = escape(meant[0]), True, False
                return None
        said.append(sheet.say("say_failed", goal.function, failure.error))
        return Draft()


def _set_into(source: str) -> str:
    """The one value in an f-string."""
    tree = ast.parse(source, mode="eval").body
    values = (
        [part.value for part in tree.values if isinstance(part, ast.FormattedValue)]
        if isinstance(tree, ast.JoinedStr)
        else []
    )
    return ast.unparse(values[0]) if len(values) == 1 else ""


def _noun(parameter: str) -> str:
    return in_words(parameter).removesuffix(" id").removesuffix(" ids")


def _news(step: Step, known: Sources) -> str:
    """What a result tells beyond the call's own arguments and what was looked up."""
    result, given = jsonable(step.result), list(leaves(jsonable(step.params)))
    if isinstance(result, dict):
        fresh = {key: value for key, value in result.items() if value not in (*given, None, "")}
        told = (f"{in_words(key)} {to_text(value)}" for key, value in fresh.items() if not known.is_result(value))
        return shorten(", ".join(told), 200)
    return "" if result is None or result in given else shorten(to_text(result), 300)
