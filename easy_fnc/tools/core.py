"""Small utilities for joining calls. Offer them with --core, or with TOOLS = [*CORE_TOOLS] in functions.py."""

import statistics
from typing import Any

from easy_fnc.errors import EasyFncError, suggest


def map_func_to_list(func_name: str, items: list[Any], params: dict[str, Any] | None = None) -> list[Any]:
    """Call a function once for each item of a list.

    Args:
        func_name: The function's name.
        items: Each goes to its first parameter that `params` leaves open.
        params: Its other arguments.
    """
    # The check rewrites this call as the plan's own map, so that limits and approvals hold for every item.
    raise EasyFncError("map_func_to_list works only inside a plan. Use run_plan, or a list comprehension.")


def get_val_from_dict(dictionary: dict[str, Any], key: str) -> Any:
    """Get the value under a key of a dictionary."""
    if key not in dictionary:
        raise EasyFncError(f"There is no key {key!r}. {suggest(key, dictionary)}")
    return dictionary[key]


def concatenate_strings(strings: list[str], separator: str = "") -> str:
    """Join texts into one."""
    return separator.join(strings)


def mean(numbers: list[float]) -> float:
    """Work out the average of numbers."""
    return statistics.fmean(numbers)


CORE_TOOLS = [map_func_to_list, get_val_from_dict, concatenate_strings, mean]
