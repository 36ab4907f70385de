"""The text of a plan file: an EasyFNC list, as JSON. A bare list is version 1."""

from collections.abc import Iterable

from easy_fnc.errors import ParseError
from easy_fnc.json_data.values import to_json
from easy_fnc.limits import Limits
from easy_fnc.parsing.cursor import Cursor, Unreadable
from easy_fnc.plan import Call
from easy_fnc.plan.entries import Computed, read_entry

VERSION = 2


def write_plan(calls: Iterable[Call]) -> str:
    """A plan of plain calls stays a bare list, which every release reads."""
    calls = list(calls)
    listed = "[\n" + ",\n".join(f"  {to_json(call.to_dict())}" for call in calls) + "\n]"
    computes = any(isinstance(call, Computed) for call in calls)
    return f'{{"version": {VERSION}, "calls": {listed}}}\n' if computes else f"{listed}\n"


def read_plan(text: str, name: str, limits: Limits) -> list[Call]:
    """Stricter than parse_reply: the whole text must be the list, so that no part of it is passed over."""
    limits.enforce("reply_bytes", len(text.encode()), f"The size of {name} in bytes")
    if not text.strip():
        raise ParseError(f'{name} is empty. A plan is a JSON list, such as [{{"name": "get_random_city"}}].')
    cursor = Cursor(text, limits.depth)
    try:
        entries = cursor.value()
        cursor.skip()
        if cursor.at < len(text):
            raise Unreadable("Text follows the list of calls. Put every call in one list, and remove the rest.")
        if isinstance(entries, dict) and entries.keys() == {"version", "calls"}:
            if entries["version"] not in range(1, VERSION + 1):
                raise ParseError(f"{name} is a plan of version {entries['version']}. Upgrade easy_fnc to run it.")
            entries = entries["calls"]
        return [read_entry(entry) for entry in (entries if isinstance(entries, list) else [entries])]
    except Unreadable as cause:
        raise ParseError(f"{name}, line {text.count(chr(10), 0, cursor.at) + 1}: {cause}") from cause
    except ValueError as cause:
        raise ParseError(f"{name} is not a plan: {cause}.") from cause
