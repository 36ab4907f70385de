"""Each mechanism of the guided planner is switched off, to see whether tasks that passed then fail."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from bench.cache import Cached, NotRecorded
from bench.recording import TASKS, attempt
from easy_fnc import Backend
from easy_fnc.evaluation import Task, score
from easy_fnc.planners.guided import (
    asking,
    choosing,
    choosing_again,
    close_calls,
    differences,
    ending,
    exceptions,
    following,
    groups,
    handovers,
    looking,
    lookups,
    mending,
    new_ids,
    newcomers,
    parts,
    ranking,
    refusals,
    second_opinion,
    steps,
    writing,
)

_ENOUGH = 2  # toolboxes with a failure

# What each is for: its function, and what stands in for that.
MECHANISMS: dict[str, tuple[Any, Callable[..., Any]]] = {
    "Choose: again, with the data in view": (choosing_again.choose_again, lambda *_: False),
    "Choose: a change to the row that is there": (choosing_again._update, lambda *_: None),
    "Choose: the same, for one of several changes": (choosing_again._one_of_them_again, lambda _: False),
    "Choose: an aim that ends in a state": (steps._states_of, lambda _: set()),
    "Write: the rival that has a filter": (close_calls._has_a_filter_more, lambda *_: False),
    "Choose: the probe for a condition": (choosing._condition, lambda *_: ""),
    "Choose: taking the last change back": (choosing.undoing, lambda *_: None),
    "Choose: a reply goes on with the change": (following._reply, lambda *_: None),
    "Write: a reply's figure, put in place by code": (following.with_the_reply, lambda *_: None),
    "Choose: the change that is named for the aim's noun": (steps._by_its_noun, lambda *_: None),
    "Write: the setter for a value that a change cannot take": (new_ids.setters_for, lambda *_: []),
    "Choose: the last change with another value": (following._amendment, lambda *_: None),
    "Choose: a message that was its second thought": (steps._nearly_told, lambda *_: []),
    "Choose: a second opinion": (second_opinion.reconsidered, lambda _, steps: steps),
    "Choose: for each part alone": (parts.in_parts, lambda _, whole: whole),
    "Look: the lists that a change works on": (looking._feeders, lambda *_: []),
    "Look: a variable for a named row": (looking._named_rows, lambda *_: None),
    "Look: back to the list, after a failure": (looking.back_to_the_lists, lambda _: None),
    "Look: a column in view, for another function": (looking._to_the_columns, lambda _: None),
    "Look: a wider search": (looking._wider, lambda *_: ()),
    "Look: other lists, for the request's words": (looking._search, lambda *_: ()),
    "Look: other lists, after a guess": (looking._after_a_guess, lambda *_: ()),
    "Look: the key, where a call refused a name": (refusals.key_for, lambda *_: None),
    "Look: what the model had to make up": (lookups.supply, lambda *_: None),
    "Write: a ranked start": (writing.Writer._start, lambda *_: ""),
    "Write: on from a slip": (mending.first_slip, lambda *_: None),
    "Write: rows by their rank": (ranking.by_rank, lambda *_: None),
    "Write: a group, for one of its rows": (groups.as_a_group, lambda *_: None),
    "Write: without a named exception": (exceptions.excepted, lambda *_: None),
    "Write: a handover, for rows picked by eye": (handovers.as_a_handover, lambda *_: None),
    "Write: the last change's row, for its new value": (following.as_an_amendment, lambda *_: None),
    "Write: for the order alone": (parts.without_the_question, lambda *_: None),
    "Write: the row of the last answer": (following.as_the_last_row, lambda *_: None),
    "Write: a new row, for an old one picked by eye": (newcomers.with_a_maker, lambda *_: False),
    "Write: whole rows, for one column": (lookups.with_whole_rows, lambda _, program: program),
    "Write: a difference, for a new total": (differences.as_a_difference, lambda *_: None),
    "Write: a new thing's id": (new_ids.with_the_new_id, lambda _, program: program),
    "Write: a change that was left out": (ending.Ending.is_short, lambda *_: False),
    "Write: a further change must use the request": (ending.Ending._kept, lambda _, program: (program, False, {""})),
    "Write: a question for a made-up value": (asking.asking, lambda _, draft: draft),
}


@contextmanager
def _replaced(function: Any, stand_in: Callable[..., Any]) -> Iterator[None]:
    """By its code, so that every module which has imported it is reached."""
    own, function.__code__ = function.__code__, stand_in.__code__
    try:
        yield
    finally:
        function.__code__ = own


def _passes(task: Task, backend: Backend) -> bool:
    return not score(task, attempt(task, backend)).problems


def _toolbox(task: Task) -> str:
    return Path(task.toolbox).stem


def _in_turns(tasks: list[Task]) -> Iterator[Task]:
    """One of each toolbox, and then the next of each."""
    groups = ([task for task in tasks if _toolbox(task) == name] for name in dict.fromkeys(map(_toolbox, tasks)))
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def measure(model: Cached, only: list[str]) -> Iterator[str]:
    """A row for each, with the tasks that fail. The model is asked only until enough toolboxes have one."""
    offline, passed = Cached(model.info, model.replies), [task for task in TASKS if _passes(task, model)]
    for about, (function, stand_in) in MECHANISMS.items():
        if only and function.__name__ not in only:
            continue
        failed, unknown = list[Task](), list[Task]()
        with _replaced(function, stand_in):
            for task in passed:
                try:
                    failed += [] if _passes(task, offline) else [task]
                except NotRecorded:
                    unknown.append(task)
            for task in _in_turns(unknown):
                hit = set(map(_toolbox, failed))
                if len(hit) < _ENOUGH and _toolbox(task) not in hit:
                    failed += [] if _passes(task, model) else [task]
        yield f"| {about} | {', '.join(task.id for task in failed) or 'None'} |"
