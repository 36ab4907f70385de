"""The examples of one agent."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from easy_fnc.common.files import StrPath
from easy_fnc.errors import ExampleError, LimitError, ParseError, PlanError
from easy_fnc.limits import Limits
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan.check import check_plan
from easy_fnc.plan.entries import calls_in
from easy_fnc.readings.text import stems
from easy_fnc.teaching.files import Example, add_example, read_examples
from easy_fnc.teaching.patterns import Match, Pattern, tokens
from easy_fnc.toolbox import Toolbox

Source = StrPath | Iterable[Mapping[str, str]]

_MOST_SHOWN = 3
_WEAKEST = 0.5  # of the nearest one's score


class Examples:
    def __init__(self, source: Source = ()) -> None:
        """A file need not exist until something is taught."""
        is_path = isinstance(source, str | PathLike)
        self.path = Path(source).absolute() if isinstance(source, str | PathLike) else None
        entries: Any = () if is_path else source
        self.all = [Example.from_entry(entry, f"Example {number}") for number, entry in enumerate(entries, 1)]
        self._seen: object = None
        self._fit = _Fit(Toolbox(), [])

    def refresh(self, toolbox: Toolbox) -> None:
        """Take up a changed file or toolbox. What is wrong raises once, and the examples that are right stay in use."""
        if (now := self._state(toolbox)) == self._seen:
            return
        self._seen = now
        try:
            self.all = read_examples(self.path) if self.path else self.all
        finally:
            self._fit = _Fit(toolbox, self.all)
        if problems := self._fit.problems:
            raise ExampleError("\n".join([*problems, "Mend or remove what does not fit the functions."]))

    def _state(self, toolbox: Toolbox) -> object:
        return (self.path.read_bytes() if self.path and self.path.is_file() else None, *toolbox)

    def teach(self, request: str, program: str, toolbox: Toolbox) -> None:
        """Of two for the same request, the later counts."""
        example = Example.from_entry({"request": request, "program": program}, "The example")
        if (fit := _Fit(toolbox, [example])).problems:
            raise ExampleError(f"{fit.problems[0]} Nothing was kept.")
        was_current = self._state(toolbox) == self._seen
        if self.path:
            add_example(self.path, example)
        self.all.append(example)
        fit.patterns = self._fit.patterns | fit.patterns
        self._fit, self._seen = fit, self._state(toolbox) if was_current else None

    def match(self, request: str, today: date) -> Match | None:
        """The example that the request equals but for its values. One with fewer values to fill is the closer."""
        typed = tokens(request)
        said = {token.key for token in typed}
        found = (p.match(request, typed, today) for p in reversed(self._fit.patterns.values()) if p.fixed <= said)
        return min(filter(None, found), key=lambda match: len(match.values), default=None)

    def nearest(self, request: str) -> list[dict[str, Any]]:
        """The nearest comes last, next to the request. Of a few, all come: other words may mean the same."""
        if not self._fit.patterns:
            return []
        scores = self._fit.index.get_scores(list(dict.fromkeys(stems(request))) or [""])
        ranked = sorted(zip(scores, self._fit.patterns.values(), strict=True), key=lambda pair: pair[0])[-_MOST_SHOWN:]
        shown = [shown_as(p.example, p.functions, bool(score > _WEAKEST * ranked[-1][0])) for score, p in ranked]
        return [each for each in shown if each["is_near"] or len(self._fit.patterns) <= _MOST_SHOWN]


def shown_as(example: Example, functions: list[str], is_near: bool = True) -> dict[str, Any]:
    return {"request": example.request, "program": example.program, "functions": functions, "is_near": is_near}


class _Fit:
    """Examples beside one toolbox."""

    def __init__(self, toolbox: Toolbox, examples: list[Example]) -> None:
        self.patterns: dict[tuple[str, ...], Pattern] = {}
        self.problems: list[str] = []
        limits = Limits.from_env()
        for example in examples:
            try:
                calls = [] if example.is_refusal else compile_program(example.program, toolbox)
                if not (example.is_refusal or calls_in(check_plan(calls, toolbox, {}, limits))):
                    raise PlanError(["Its program calls no function. If none does what it asks, write: cannot"])
            except (ParseError, PlanError, LimitError) as error:
                cause = " ".join(getattr(error, "problems", [str(error)])).removeprefix("Nothing ran. ")
                self.problems.append(f'{example.place} ("{example.request}"): {cause}')
            else:
                self.patterns[tuple(token.key for token in tokens(example.request))] = Pattern(example, toolbox)

    @cached_property
    def index(self) -> Any:
        import bm25s

        index = bm25s.BM25()
        texts = (f"{pattern.example.request} {' '.join(pattern.functions)}" for pattern in self.patterns.values())
        index.index([stems(text) or ["-"] for text in texts], show_progress=False)
        return index
