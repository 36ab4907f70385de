"""The text of a plan file: an EasyFNC call list, as JSON."""

from collections.abc import Iterable

from easy_fnc.errors import ParseError
from easy_fnc.limits import Limits
from easy_fnc.parsing.cursor import Cursor, Unreadable
from easy_fnc.plan import Call
from easy_fnc.values import to_json


def write_plan(calls: Iterable[Call]) -> str:
    return "[\n" + ",\n".join(f"  {to_json(call.to_dict())}" for call in calls) + "\n]\n"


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
        return [Call.from_dict(entry) for entry in (entries if isinstance(entries, list) else [entries])]
    except Unreadable as cause:
        raise ParseError(f"{name}, line {text.count(chr(10), 0, cursor.at) + 1}: {cause}") from cause
    except ValueError as cause:
        raise ParseError(f"{name} is not a plan: {cause}.") from cause
