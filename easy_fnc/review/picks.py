"""Whether a row that the model picked by eye is the one that the user's words single out."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from easy_fnc.json_data.values import jsonable, leaves, to_text
from easy_fnc.plan import Step
from easy_fnc.plan.rows import Row, Rows
from easy_fnc.readings.text import fold, is_among, questions_in, telling_words, without_questions, words
from easy_fnc.review.evidence import Text
from easy_fnc.review.origins import Origins, Traced
from easy_fnc.toolbox.names import split_name

_MOST_COMPARED = 500  # rows of one table


class Picks:
    def __init__(self, origins: Origins, changes: Sequence[Step]) -> None:
        """A row that another of these `changes` takes is a rival only if it fits better."""
        self._origins, self._rows, self._changes = origins, origins.found.rows, changes

    @cached_property
    def _taken(self) -> set[str]:
        sources = self._rows, self._origins.listed
        return {_handle(row) for rows in sources for step in self._changes for row in rows.touched_by(step.params)}

    @cached_property
    def _given(self) -> set[str]:
        given = (each for step in self._changes for each in jsonable(step.params).items())
        return {f"{name}={to_text(value)}" for name, value in given if not self._rows.is_key(name)}

    @cached_property
    def _clues(self) -> set[str]:
        return self._clues_in(self._origins.said.lately)

    def _clues_in(self, text: str) -> set[str]:
        doing = {word for step in self._changes for word in split_name(step.name)}  # "paid" is no sign of a paid row
        return {*telling_words(text), *filter(str.isdecimal, words(text))} - doing

    @cached_property
    def _only_asked_about(self) -> set[str]:
        """The clues in a question that stands beside the order."""
        asked, told = questions_in(self._origins.said.latest), without_questions(self._origins.said.latest)
        clues = self._clues_in(asked) - self._clues_in(told) if told else set()
        return clues | {f"={clue}" for clue in clues}

    def odd_ones(self, steps: Sequence[Step], code: str) -> Iterator[tuple[Step, Row, str]]:
        """Of the rows that the code chose: one that fits no untested word of the request, while most fit this one."""
        rows = {step: row for step in steps[:_MOST_COMPARED] for row in self._rows.touched_by(step.params)[:1]}
        fits, tested = {step: self._fit(row) for step, row in rows.items()}, set(words(code))
        clues = self._clues_in(self._origins.said.latest)
        untested = {word for word in clues if word.isalpha() and not is_among(word, tested)}
        strays = [step for step, fit in fits.items() if not fit & untested]
        for word in sorted(untested) if strays else ():
            if sum(word in fit for fit in fits.values()) > len(fits) / 2:
                yield strays[0], rows[strays[0]], word

    def rival_of(self, value: Traced) -> tuple[Row, Row] | None:
        """The row, and another that fits the request no worse, in every result that holds the first."""
        if value.origin not in ("said", "found") or value.is_by_rule or value.is_part:
            return None
        if value.origin == "said":
            rows, picked = self._origins.listed, self._only_listed(value.parameter, value.value)
        else:
            rows = self._rows if self._rows.meant_by(value.parameter, value.value) else self._lines_like(value)
            picked = rows.meant_by(value.parameter, value.value)
        beside = {given for given in self._given if not given.startswith(f"{value.parameter}=")}
        rivals = [(row, rival) for row in picked if (rival := self._rival(row, rows, beside))]
        return rivals[0] if rivals and len(rivals) == len(picked) else None

    def _lines_like(self, value: Traced) -> Rows:
        """For a code that stands in no record: a row for each line of a result that has a code of its shape."""
        if value.kind != "identifier" or not re.search(r"\d", code := to_text(value.value)) or code.isdecimal():
            return Rows(())
        shape = re.compile(r"\b(?=\S*\d){}\b".format("".join(r"\w" if c.isalnum() else re.escape(c) for c in code)))
        results = (leaves(jsonable(step.found)) for step in reversed(self._origins.found.steps) if not step.effects)
        texts = ("\n".join(leaf for leaf in result if isinstance(leaf, str)) for result in results)
        lines = next((text for text in texts if code in text), "").splitlines()[:_MOST_COMPARED]
        coded = ((line, shape.findall(line)) for line in lines)
        return Rows([[{"id": codes[0], "name": line.strip()} for line, codes in coded if len(codes) == 1]])

    def is_one_of_a_group(self, value: Traced) -> bool:
        """Whether the request's words for it stand in a field that another row has too. Two Sams are no group."""
        if not (rows := self.rival_of(value)):
            return False
        shared = Row({key: field for key, field in rows[0].fields.items() if rows[1].fields.get(key) == field})
        return bool(self._fit(shared)) and self._fit(rows[0]) == self._fit(rows[1])

    def named_apart(self, steps: Sequence[Step]) -> Iterator[tuple[Step, Row]]:
        """Of the rows that the code chose: one that the request names, if it does not name them all."""
        rows = {step: row for step in steps[:_MOST_COMPARED] for row in self._rows.touched_by(step.params)[:1]}
        given = set(words(to_text([set.intersection(*({*map(to_text, s.params.values())} for s in steps))])))
        clues = [word for word in self._clues_in(self._origins.said.latest) if word.isalpha() and word not in given]
        table = [each for row in [*rows.values()][:1] for each in self._rows.all if _are_alike(each, row)]
        fits = {_handle(row): self._fit(row) for row in table[:_MOST_COMPARED]}
        own = [word for word in clues if sum(word in fit for fit in fits.values()) == 1]
        named = [(step, row) for step, row in rows.items() if any(is_among(word, _names_of(row)) for word in own)]
        yield from named if len(named) < len(rows) else ()

    def fitting_better(self, parameter: str, value: object) -> list[str]:
        """Where the value is a thing that the instructions list: the others that hold most of the request's words."""
        if not (picked := [self._fit(row) for row in self._only_listed(parameter, value)]):
            return []
        fits = {row: self._fit(row) for row in self._origins.listed.all[:_MOST_COMPARED]}
        better = {row: len(fit) for row, fit in fits.items() if all(fit > own for own in picked)}
        most = max(better.values(), default=0)
        return list(dict.fromkeys(_handle(row) for row, size in better.items() if size == most))

    def _only_listed(self, parameter: str, value: object) -> list[Row]:
        """The things of the instructions that it stands for, unless the user has named it too."""
        rows = self._origins.listed.meant_by(parameter, value)
        return [] if not rows or Text(self._origins.said.parts[1:]).holds(to_text(value)) else rows

    def _rival(self, row: Row, rows: Rows, beside: set[str]) -> Row | None:
        table = [each for each in rows.all if each.source == row.source and _are_alike(each, row)]
        own, fits = self._fit(row, beside), {each: self._fit(each, beside) for each in table[:_MOST_COMPARED]}
        asked = self._only_asked_about
        rivals = (
            each
            for each, fit in fits.items()
            if fit > own
            or (_handle(each) not in self._taken and (fit == own or fit - asked > own - asked))
            or (set() < own <= asked and fit - asked)
        )
        others = (each for each in rivals if _handle(each) != _handle(row))
        return max(others, key=lambda each: len(fits[each]), default=None)

    def _fit(self, row: Row, beside: Collection[str] = ()) -> set[str]:
        """The words and days of the request that the row holds, other than as the new value of a change."""
        kept = [field for key, field in row.fields.items() if f"{key}={to_text(field)}" not in beside]
        texts = [to_text(leaf).removesuffix(".0") for leaf in leaves(kept)]
        text, days = " ".join(texts), self._origins.said.days
        held, whole = set(words(text)), {fold(each) for each in texts if each.isalpha()}
        on_days = {day.words for day in days if any(str(date) in text for date in day.dates)}
        # A thing whose kind is "lamp" fits that word better than one that is called "lamp battery".
        as_a_field = {f"={clue}" for clue in self._clues if clue.isalpha() and is_among(clue, whole)}
        return {clue for clue in self._clues if is_among(clue, held)} | on_days | as_a_field


def _handle(row: Row) -> str:
    """Many an application has no ids, and takes a row by its name."""
    return row.id or row.name


def _names_of(row: Row) -> list[str]:
    """A boat is known by its skipper too."""
    return words(" ".join([row.name, *(row.fields[key] for key in row.distinct if row.fields[key].istitle())]))


def _are_alike(row: Row, other: Row) -> bool:
    """Unlike a record and one nested in it, rows of one table share most of their fields."""
    return 2 * len(row.fields.keys() & other.fields.keys()) > len(row.fields.keys() | other.fields.keys())
