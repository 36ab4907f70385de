"""The functions that a model is shown, when there are too many to show them all."""

from easy_fnc.planners.guided import costs
from easy_fnc.planners.guided.feeds import best_fit
from easy_fnc.planners.guided.request import shape_words
from easy_fnc.planners.guided.vocabulary import Slot
from easy_fnc.planners.words import GENERIC, stems, tool_text
from easy_fnc.schemas import kinds
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.values import to_json

_MOST_FOR_GUIDED = 24  # a small model chooses badly among more
_NEAREST = {"guided": 5, "one-reply": 12}
_CHARACTERS_PER_TOKEN = 3
_FEEDER_ROUNDS = 2
_MOST_TAKERS = 2
_WEAKEST_MATCH = 0.3  # of the best one's score


def shortlist(toolbox: Toolbox, requests: list[str], context_tokens: int, planner: str) -> Toolbox:
    """All of them if they fit, which keeps the prompt's start the same. `requests` ends with the current one."""
    fits = len(to_json(toolbox.easyfnc())) / _CHARACTERS_PER_TOKEN <= context_tokens / 2
    if len(toolbox) <= _NEAREST[planner] or (fits and (planner != "guided" or len(toolbox) <= _MOST_FOR_GUIDED)):
        return toolbox
    tools = list(toolbox)
    *earlier, scores = _scores(tools, requests)
    chosen = _best(scores, _NEAREST[planner])
    if chosen and not chosen[0].effects:
        chosen += _takers(chosen[0], scores)
    chosen += [tool for before in earlier for tool in _best(before, 2)]
    chosen = newest = list(dict.fromkeys(chosen)) or tools[: _NEAREST[planner]]
    for _ in range(_FEEDER_ROUNDS):
        feeders = (feeder for tool in newest for feeder in _feeders(tool, scores))
        newest = [feeder for feeder in dict.fromkeys(feeders) if feeder not in chosen][: _NEAREST[planner]]
        chosen = chosen + newest
    return Toolbox(tool for tool in tools if tool in chosen)


def _scores(tools: list[Tool], requests: list[str]) -> list[dict[Tool, float]]:
    import bm25s

    index = bm25s.BM25()
    index.index([stems(tool_text(tool)) or [tool.name] for tool in tools], show_progress=False)
    found = []
    for request in requests:
        implied = [word for text in request.split() for word in shape_words(text.strip(".,;?!'\""))]
        words = [word for word in dict.fromkeys(stems(request) + implied) if word not in GENERIC] or [""]
        found.append(dict(zip(tools, map(float, index.get_scores(words)), strict=True)))
    return found


def _best(scores: dict[Tool, float], count: int) -> list[Tool]:
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
    return [tool for tool in ranked if scores[tool] > _WEAKEST_MATCH * scores[ranked[0]]]


def _feeders(tool: Tool, scores: dict[Tool, float]) -> list[Tool]:
    """For each required parameter, the two functions whose results suit it best."""
    found = []
    for slot in _required_slots(tool):
        fits = {other: best_fit(other, slot, set()) for other in scores if other is not tool and not other.effects}
        suited = _suited(fits, costs.RELATED, scores)
        declared = [other for other in suited if kinds(other.returns)]
        # An undeclared result is a guess, worth its room in the prompt only for a value that users seldom know.
        found += (suited if slot.identifier and not declared else declared)[:2]
    return found


def _takers(tool: Tool, scores: dict[Tool, float]) -> list[Tool]:
    """Functions that plainly take its result, for a request that names its first step and paraphrases the goal."""
    others = [other for other in scores if other is not tool and other.required]
    fits = {other: min(best_fit(tool, slot, set()) for slot in _required_slots(other)) for other in others}
    return _suited(fits, costs.NAMED_ALIKE, scores)[:_MOST_TAKERS]


def _required_slots(tool: Tool) -> list[Slot]:
    return [Slot(tool, name, tool.properties[name]) for name in tool.required]


def _suited(fits: dict[Tool, float], worst: float, scores: dict[Tool, float]) -> list[Tool]:
    """Those that fit no worse than `worst`, nearest to the request first."""
    return sorted((tool for tool in fits if fits[tool] <= worst), key=lambda tool: (-scores[tool], fits[tool]))
