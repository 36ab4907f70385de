"""The functions that a model is shown, when there are too many to show them all."""

import sys

from easy_fnc.json_data.schemas import can_feed, fields, item_schema, kinds
from easy_fnc.json_data.values import to_json
from easy_fnc.readings.text import stems
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import is_identifier

_CHARACTERS_PER_TOKEN = 3
_FEEDER_ROUNDS = 2
_MOST_LINKED = 2
_WEAKEST_MATCH = 0.3  # of the best one's score


def shortlist(toolbox: Toolbox, requests: list[str], context_tokens: int, planner: str) -> Toolbox:
    """`nearest_tools`, by a planner's name."""
    nearest, most = {"guided": (5, 24)}.get(planner, (12, sys.maxsize))
    return nearest_tools(toolbox, requests, context_tokens, nearest, most)


def nearest_tools(toolbox: Toolbox, requests: list[str], context_tokens: int, nearest: int, most: int) -> Toolbox:
    """All of them if they fit, which keeps the prompt's start the same. `requests` ends with the current one."""
    if len(toolbox) <= nearest or (
        len(toolbox) <= most and len(to_json(toolbox.easyfnc())) / _CHARACTERS_PER_TOKEN <= context_tokens / 2
    ):
        return toolbox
    tools = list(toolbox)
    *earlier, scores = _scores(tools, requests)
    ranked = sorted(tools, key=scores.__getitem__, reverse=True)
    chosen = _best(scores, nearest)
    if chosen and not chosen[0].effects:  # the request may name its first step, and paraphrase its goal
        chosen += [tool for tool in ranked if any(feeds(chosen[0], tool, name) for name in tool.required)][
            :_MOST_LINKED
        ]
    chosen += [tool for before in earlier for tool in _best(before, 2)]
    chosen = newest = list(dict.fromkeys(chosen)) or tools[:nearest]
    for _ in range(_FEEDER_ROUNDS):
        feeders = (
            feeder
            for tool in newest
            for name in tool.required
            for feeder in [other for other in ranked if feeds(other, tool, name)][:_MOST_LINKED]
        )
        newest = [feeder for feeder in dict.fromkeys(feeders) if feeder not in chosen][:nearest]
        chosen = chosen + newest
    return Toolbox(tool for tool in tools if tool in chosen)


def _scores(tools: list[Tool], requests: list[str]) -> list[dict[Tool, float]]:
    import bm25s

    index = bm25s.BM25()
    index.index([stems(tool_text(tool)) or [tool.name] for tool in tools], show_progress=False)
    found = []
    for request in requests:
        words = list(dict.fromkeys(stems(request))) or [""]
        found.append(dict(zip(tools, map(float, index.get_scores(words)), strict=True)))
    return found


def _best(scores: dict[Tool, float], count: int) -> list[Tool]:
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
    return [tool for tool in ranked if scores[tool] > _WEAKEST_MATCH * scores[ranked[0]]]


def feeds(source: Tool, taker: Tool, parameter: str) -> bool:
    """Whether the result of `source` could fill the parameter, by names and types."""
    if source is taker or source.effects or parameter in source.required:
        return False
    wanted, record = taker.properties[parameter], item_schema(source.returns) or source.returns
    if parameter in fields(record):
        return can_feed(fields(record)[parameter], wanted)
    # An undeclared result is a guess, worth its room in the prompt only for a value that users seldom know.
    if not is_identifier(parameter) and (not kinds(record) or fields(record) or not can_feed(record, wanted)):
        return False
    subject = set(stems(parameter)) - {"id"} or set(stems(taker.name)[1:])
    return bool(subject & set(stems(f"{source.name} {source.description}")))
