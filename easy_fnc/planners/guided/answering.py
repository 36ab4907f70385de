"""Looking until a question can be answered, and an answer whose figures all come from somewhere."""

import re
from dataclasses import dataclass

from easy_fnc.backends import OnText
from easy_fnc.json_data.values import jsonable, to_json
from easy_fnc.plan.spelling import identifier
from easy_fnc.plan.suspects import numbers, words
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.lookups import Idle, Lookups, Stuck
from easy_fnc.planners.guided.matching import calls_as_gaps
from easy_fnc.planners.guided.naming import TALK
from easy_fnc.planners.guided.narrowing import Narrowing
from easy_fnc.planners.guided.worksheet import Worksheet
from easy_fnc.planners.markup import restore
from easy_fnc.planners.results import shown
from easy_fnc.planners.streaming import ProseOnly

_WORDS_IN_A_NAME, _LONGEST_QUOTE = 4, 500
_CODE = re.compile(r"(?<![\w\\])[A-Za-z]{1,8}-?\d+(?![\w.,:-]?\d)")
_STOPS = ("\n>>>", "\nKind:", "\nDo:", "\nRequest:")


@dataclass
class Answering:
    sheet: Worksheet

    def advance(self) -> Draft | None:
        """The next lookup, or None once the answer is due."""
        sheet, progress, lookups = self.sheet, self.sheet.progress, Lookups(self.sheet)
        try:
            while progress.kind != TALK and not progress.is_answer_due:
                if draft := Narrowing(sheet).advance():
                    return draft
                has_looked = any(step.ok and not step.effects for step in sheet.situation.turn.steps)
                if has_looked and (owed := lookups.owed()):
                    draft = lookups.line(lookups.fresh_name(), must_call=True)
                    progress.expected.remove(owed[0].name)  # each gets one more chance
                    if draft:
                        return draft
                if (is_tried := self._is_ready(has_looked)) and self._answered():
                    break
                try:
                    must_call = not sheet.sources.results
                    if draft := lookups.line(lookups.fresh_name(), must_call, may_give_up=has_looked and not is_tried):
                        return draft
                except Idle:
                    if self._answered():
                        break
                    if draft := lookups.line(lookups.fresh_name()):
                        return draft
        except Stuck:
            if any(step.ok for step in sheet.situation.turn.steps) or not sheet.readers:
                self._answered()
        progress.is_answer_due = True
        return sheet.draft([]) if progress.unsent else None

    def _has_blundered(self) -> bool:
        """Whether the sheet ends with an error in the model's own code, which it would give as the answer."""
        runs = self.sheet.situation.turn.runs
        is_refused = runs and runs[-1].failure and runs[-1].failure.name in self.sheet.toolbox
        return self.sheet.ends_in_error and not is_refused

    def _answered(self) -> bool:
        if self._has_blundered():
            return False
        if is_founded := self._is_founded(text := self._write()):
            self.sheet.progress.said += [text, *self._untold(text)]
        return is_founded

    def _untold(self, answer: str) -> list[str]:
        """The sentences of the last result, if the answer only speaks of them."""
        steps = self.sheet.situation.turn.steps
        found = jsonable(steps[-1].result) if steps else None
        texts = [item for item in (found if isinstance(found, list) else [found]) if isinstance(item, str)]
        texts = [text for text in texts if not text.startswith(("{", "["))]
        held, told = words(" ".join(texts)), set(words(answer))
        is_prose = len(held) > _WORDS_IN_A_NAME * len(texts) and len(" ".join(texts)) < _LONGEST_QUOTE
        return texts if is_prose and 2 * sum(word in told for word in held) < len(held) else []

    def _is_ready(self, has_looked: bool) -> bool:
        sheet = self.sheet
        if not sheet.sources.results or (sheet.situation.must_call and not has_looked):
            return False
        if self._has_blundered():
            return False
        chances = sheet.oracle.chances(f"{sheet.text}\n", ("Answer", ">>>"))
        if not has_looked:  # the answer would rest on earlier turns
            return chances["Answer"] > chances[">>>"]
        lookups = Lookups(sheet)
        return lookups.is_done_looking(lookups.fresh_name(), chances["Answer"], chances[">>>"])

    def _write(self, on_text: OnText | None = None) -> str:
        sheet = self.sheet
        reply = sheet.model.whole(
            on_text or (lambda piece: None),
            messages=sheet.oracle.messages,
            prefill=f"{sheet.text}\nAnswer:",
            stop=_STOPS,
        )
        return str(restore(reply.text.strip()))

    def _is_founded(self, answer: str) -> bool:
        """Whether each figure in it is one that was said, found or computed, perhaps rounded."""
        sheet = self.sheet
        if "<" in calls_as_gaps(answer.replace("<", ""), [identifier(tool.name) for tool in sheet.readers]):
            sheet.progress.setbacks += 1  # a call stands where its result should
            return False
        values = jsonable(
            [*sheet.values.values(), *([step.params, step.result] for turn in sheet.turns for step in turn.steps)]
        )
        codes = set(_CODE.findall(found := to_json(values)))  # the 129 of "K-129" is no quantity
        answer = _CODE.sub(lambda code: "" if code[0] in codes else code[0], answer)
        known = numbers(f"{sheet.sources.said} {sheet.situation.turn.at} {_CODE.sub('', found)}")
        known |= {len(value) for value in jsonable([*sheet.values.values()][-1:]) if isinstance(value, list)}
        known |= {round(number, places) for number in known for places in (0, 1, 2)}
        figures = re.findall(r"\d+(?:[.,]\d+)*", re.sub(r"(?m)^\d+\. ", "", answer))
        if all(numbers(figure) & known for figure in figures):
            return True
        sheet.progress.setbacks += 1
        return False

    def text(self, on_text: OnText | None) -> str:
        sheet, progress, notes = self.sheet, self.sheet.progress, self.sheet.situation.turn.notes
        is_unchanged = notes.get("wants_change") and not sheet.situation.turn.changes
        parts = [*progress.said, *([sheet.say("say_unchanged")] if is_unchanged else [])]
        stream = ProseOnly(on_text) if on_text else None
        if progress.kind == TALK:
            parts.append(self._write(None if parts else stream))
        elif not progress.said:
            looked = [name for name in progress.lines if name in sheet.values][-1:]
            found = (f"{progress.lines[n]} = {shown(sheet.values[n], sheet.situation.result_chars)}" for n in looked)
            parts.append(restore(sheet.say("say_found", next(found, ""))))
        if stream:
            stream.finish("\n".join(parts))
        return "\n".join(parts)
