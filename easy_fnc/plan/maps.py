"""`map_func_to_list`, rewritten as the plan's own `[*]`."""

from collections.abc import Container
from dataclasses import dataclass

from easy_fnc.plan.calls import Call
from easy_fnc.plan.references import Reference, split
from easy_fnc.toolbox import Toolbox
from easy_fnc.toolbox.arguments import convert_argument

MAP_FUNCTION = "map_func_to_list"


@dataclass(frozen=True)
class MapOverValues(Call):
    """A map over a list written in the plan itself: `params[over]` holds the items."""

    over: str = ""


def rewrite_map(call: Call, toolbox: Toolbox, names: Container[str]) -> Call:
    """Any other call is returned as it is. Raises ValueError for a map that cannot be rewritten."""
    mapper = toolbox.get(call.name)
    if call.name != MAP_FUNCTION or not mapper or "func_name" not in mapper.properties:
        return call
    name, items = call.params.get("func_name"), call.params.get("items")
    others = convert_argument(mapper, "params", call.params.get("params")) or {}
    if not isinstance(name, str) or items is None or call.params.keys() - mapper.properties.keys():
        raise ValueError("it takes func_name (a function's name), items (a list) and optionally params")
    if name == MAP_FUNCTION:
        raise ValueError("it cannot map itself")
    if not (tool := toolbox.get(name)):
        return Call(name, {}, call.output)  # the check reports the name
    over = next((key for key in (*tool.required, *tool.properties) if key not in others), None)
    if over is None:
        raise ValueError(f"{name} has no parameter left to take the items")
    pieces = split(items, names) if isinstance(items, str) else []
    if len(pieces) == 1 and isinstance(whole := pieces[0], Reference):
        each = whole if whole.mapped else Reference(whole.name, (*whole.path, None))
        return Call(name, {over: str(each), **others}, call.output)
    return MapOverValues(name, {over: convert_argument(mapper, "items", items), **others}, call.output, over)
