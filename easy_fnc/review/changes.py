"""The doubts about the changes that a plan is about to make."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from easy_fnc.json_data.values import jsonable, shorten, to_text
from easy_fnc.plan import Step
from easy_fnc.plan.consent import Doubt
from easy_fnc.plan.entries import calls_in, has_a_condition, walk
from easy_fnc.plan.rows import Row
from easy_fnc.plan.spelling import program_lines
from easy_fnc.readings.days import Day, as_date
from easy_fnc.readings.figures import numbers_in
from easy_fnc.readings.text import is_among, stems, telling_words, words
from easy_fnc.readings.vocabulary import number_words
from easy_fnc.records.conversation import Intent, Turn
from easy_fnc.review.account import spoken
from easy_fnc.review.conditions import names_tested
from easy_fnc.review.evidence import Text
from easy_fnc.review.existing import Existing, plain
from easy_fnc.review.origins import Origins, Traced
from easy_fnc.review.picks import Picks
from easy_fnc.review.prose import Prose
from easy_fnc.review.unused import Unused
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.names import in_words, is_identifier

_MOST_NOTED = 200  # origins that a turn keeps, for whoever asks why
_MOST_WORDS_ASKED = 4  # side questions in one turn


class Witness(Protocol):
    """The model, for the two side questions. Neither is asked with a result in view."""

    def wanted(self) -> list[str]:
        """The functions for the changes that the request asks for."""

    def words_for(self, tool: Tool, parameter: str, value: str) -> str:
        """The words of the request that gave this number."""


@dataclass
class ChangeReview:
    turn: Turn  # its last run is the plan under review
    toolbox: Toolbox
    origins: Origins
    witness: Witness
    say: Callable[..., str]
    gave: dict[str, str] = field(default_factory=dict)  # what the model has said to have given each number

    def doubts(self, steps: Sequence[Step], is_whole: bool) -> list[Doubt]:
        """With `is_whole`, these are all the changes that the request will get, as far as can be known."""
        entries = list(walk(self.turn.runs[-1].calls))
        changes = [step for step in steps if step.effects and step.status == "pending"]
        traced = {s: self.origins.trace(self.toolbox[s.name], s.params, entries[s.call]) for s in changes}
        every = [value for values in traced.values() for value in values]
        traced = {step: [self._explained(step, value, every) for value in values] for step, values in traced.items()}
        every = [value for values in traced.values() for value in values]
        known = self.turn.why.setdefault("origins", [])
        known += [_noted(step, value) for step, values in traced.items() for value in values][
            : _MOST_NOTED - len(known)
        ]
        unused = None
        if is_whole or any(value.kind == "day" and value.origin == "nowhere" for value in every):
            unused = Unused(self.turn, changes, every, self.origins, self.toolbox)
        days, doubts, contradicted = unused.days() if unused else [], list[Doubt](), set[str]()
        picks = Picks(self.origins, [*self.turn.changes, *changes])
        existing = Existing(self.origins, self.toolbox, changes, self.say)
        for step, values in traced.items():
            doubts += [*self._of_intent(step), *existing.doubts(step, values)]
            for rows in filter(None, map(picks.rival_of, values)):
                doubts.append(Doubt(self.say("doubt_row", *_told_apart(*rows)), step, is_for_the_user=True))
            for value in values:
                day = _contradicted(value, days)
                doubts += [Doubt(self._wrong_day(value, day), step)] if day else self._of_value(step, value, values)
                contradicted |= {day.words} if day else {*value.words.split()} if value.instead else set()
        doubts += self._of_repeats(changes, every)
        doubts += self._of_a_filter(picks, [step for step in changes if any(t.is_by_rule for t in traced[step])])
        doubts += [Doubt(text, step, is_for_the_user=True) for step in changes[:1] for text in self._of_tests()]
        doubts += [Doubt(self.say("doubt_unfinished", step.error), steps[0]) for step in steps if step.error]
        if unused and is_whole and changes:
            left = [*(day.words for day in days), *unused.words()]
            texts = [self.say("doubt_unused", said) for said in left if said not in contradicted]
            texts += [self.say("doubt_left_out", in_words(name)) for name in self._left_out()]
            doubts += [Doubt(text, changes[0], is_omission=True) for text in texts]
        return doubts or [Doubt(text, step, is_for_the_user=True) for step in changes[:1] for text in self._of_a_tie()]

    def _of_tests(self) -> Iterator[str]:
        """For want of the right test, a model compares with a name that it has seen."""
        names = names_tested(self.turn.runs[-1])
        spoken_of = {*self.origins.said.words, *words(self.origins.said.lately)} if names else set()
        for name in names:
            if not any(is_among(word, spoken_of) for word in words(name)):
                yield self.say("doubt_test", shorten(name, 60))

    def _of_a_filter(self, picks: Picks, chosen: list[Step]) -> Iterator[Doubt]:
        """A model is apt to leave out an exception, and to test only one of two things that single the rows out."""
        for step, row in picks.named_apart(chosen) if chosen else ():
            yield Doubt(self.say("doubt_named", shorten(row.name, 60)), step, is_for_the_user=True)
        if not chosen[2:]:
            return
        code = "\n".join(program_lines(self.turn.runs[-1].calls))
        for step, row, word in picks.odd_ones(chosen, code):
            yield Doubt(self.say("doubt_odd", shorten(row.name or row.id or "", 60), word), step, is_for_the_user=True)

    def _of_a_tie(self) -> Iterator[str]:
        if close := self.turn.intent and self.turn.intent.close_call:
            calls = close["change"], close["instead"]
            yield self.say("doubt_tie", *(call and spoken(call[0], call[1], self.origins.found.rows) for call in calls))

    def _of_intent(self, step: Step) -> Iterator[Doubt]:
        intent = self.turn.intent
        if not intent or not (intent.is_whole or step.name in intent.changes):
            intent = settle(self.turn, self.witness)
        if step.name not in (*intent.changes, *intent.possible):
            yield Doubt(self.say("doubt_unasked", in_words(step.name)), step)
        elif (rival := intent.rivals.get(step.name)) and rival not in self._planned:
            yield Doubt(self.say("doubt_close", in_words(step.name), in_words(rival)), step, is_for_the_user=True)
        elif intent.amendment:
            yield Doubt(self.say("doubt_amendment", intent.amendment == "adds"), step, is_for_the_user=True)
        elif (aim := intent.guesses.get(step.name)) is not None:
            told = ("doubt_guess", in_words(step.name), aim) if aim else ("doubt_unasked", in_words(step.name))
            yield Doubt(self.say(*told), step, is_for_the_user=True)
        if step.name in intent.regardless:
            yield Doubt(self.say("doubt_regardless", in_words(step.name)), step, is_for_the_user=True)
        if intent.condition and not self._checks(intent.condition):
            yield Doubt(self.say("doubt_condition", intent.condition), step, is_for_the_user=True)

    def _checks(self, condition: str) -> bool:
        """Whether the plan has a test, and looks at one of the fields that the condition names."""
        (*earlier, last), said = self.turn.runs, set(stems(condition))
        named = {key for row in self.origins.found.rows.all for key in row.fields if said & set(stems(key))}
        code = "\n".join(line for run in (*(r for r in earlier if r.ok), last) for line in program_lines(run.calls))
        return has_a_condition(last.calls) and (not named or any(key in code for key in named))

    @cached_property
    def _planned(self) -> set[str]:
        return {call.name for run in self.turn.runs if not run.is_doubted for call in calls_in(run.calls)}

    def _left_out(self) -> list[str]:
        return [name for name in (self.turn.intent.changes if self.turn.intent else []) if name not in self._planned]

    def _explained(self, step: Step, value: Traced, others: list[Traced]) -> Traced:
        """A number that code cannot find counts if the model names words of the request that gave nothing else."""
        if value.origin != "nowhere" or value.instead or value.kind not in ("number", "time"):
            return value
        tool, key = self.toolbox[step.name], f"{step.name} {value.parameter} {to_text(value.value)}"
        taken = [*(other.words for other in others), *(text for asked, text in self.gave.items() if asked != key)]
        taken += [other.value for other in others if isinstance(other.value, str) and other.origin != "worded"]
        own = set(words(" ".join([*taken, in_words(tool.name), *map(in_words, tool.properties)])))
        own |= {word for row in self.origins.found.rows.touched_by(step.params) for word in words(row.name)}
        free = [word for word in telling_words(self.turn.request) if word.isalpha() and not is_among(word, own)]
        if free and key not in self.gave and len(self.gave) < _MOST_WORDS_ASKED:
            self.gave[key] = self.witness.words_for(tool, value.parameter, to_text(value.value))
        given = self.gave.get(key, "")
        is_free = telling_words(given) and set(telling_words(given)) <= set(free)
        if is_free and not numbers_in(given) and Text([self.turn.request]).holds(given):
            return Traced(value.parameter, value.value, value.kind, "said", given, is_part=value.is_part)
        return value

    def _of_value(self, step: Step, value: Traced, beside: list[Traced]) -> Iterator[Doubt]:
        noun, shown = value.noun, shorten(plain(value.value), 80)
        if value.instead:
            yield Doubt(self.say("doubt_unit", value.words, value.instead, shown), step)
        elif value.origin == "nowhere" and value.kind == "identifier":
            yield Doubt(self.say("doubt_identifier", noun, shown), step, unknown=noun)
        elif value.origin == "nowhere":
            yield Doubt(self.say("doubt_part" if value.is_part else "doubt_value", noun, shown), step)
        elif value.origin == "worded":
            yield from (Doubt(text, step) for text in self._prose.faults(value, beside))

    @cached_property
    def _prose(self) -> Prose:
        return Prose(self.turn.request, self.origins, self.toolbox, self.say)

    def _of_repeats(self, changes: list[Step], values: list[Traced]) -> Iterator[Doubt]:
        """The very same change more than once, where no number of the request is left to say how often."""
        counts, times = counts_in(self.turn.request), Counter(step.identity for step in changes if step.identity)
        counts -= {value.value for value in values if value.kind == "number" and value.origin == "said"} - {1}
        for step in changes:
            count = times.pop(step.identity, 1)
            if count not in counts and all(made.identity != step.identity for made in self.turn.changes):
                yield Doubt(self.say("doubt_repeat", in_words(step.name), count), step)

    def _wrong_day(self, value: Traced, day: Day) -> str:
        written = as_date(value.value)
        assert written
        if day.is_weekday and written.weekday() != day.dates[0].weekday():
            return self.say("doubt_weekday", str(written), f"{written:%A}", day.words, str(day.dates[0]))
        return self.say("doubt_day", str(written), day.words, day.meaning)


def counts_in(request: str) -> set[float]:
    """How often it may ask for a change: once, or by any of its numbers."""
    return {1, *numbers_in(request), *number_words(request).values()}


def settle(turn: Turn, witness: Witness) -> Intent:
    """Every change that is wanted, by the side question if the planner's own choice does not say."""
    if not (turn.intent and turn.intent.is_whole):
        changes = list(dict.fromkeys([*(turn.intent.changes if turn.intent else []), *witness.wanted()]))
        turn.intent = Intent(changes, is_whole=True)
    return turn.intent


def _told_apart(row: Row, other: Row) -> list[str]:
    """By their names, with the first field in which they differ if those are the same."""
    if row.name != other.name or (not row.name and row.id):
        return [shorten(each.name or each.id or "", 60) for each in (row, other)]
    keys = (key for key, value in row.fields.items() if value != other.fields[key] and not is_identifier(key))
    key = next(keys, None)
    return [shorten(f"{each.name} {plain(each.fields[key]) if key else each.id}".strip(), 80) for each in (row, other)]


def _noted(step: Step, value: Traced) -> dict[str, object]:
    facts = {"call": step.name, "parameter": value.parameter, "value": jsonable(value.value)}
    return facts | {"origin": value.origin, "words": value.words}


def _contradicted(value: Traced, unused: list[Day]) -> Day | None:
    """The day that the user named and nothing uses, if this is another."""
    return unused[0] if unused and value.kind == "day" and as_date(value.value) and value.origin != "said" else None
