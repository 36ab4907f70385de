"""Recognising calls in decoded data, whatever envelope they come in."""

import re
from collections.abc import Container
from typing import Any

from easy_fnc.parsing.cursor import ARGUMENT_KEYS, Cursor, Unreadable
from easy_fnc.parsing.program import compile_program
from easy_fnc.plan import Call
from easy_fnc.plan.entries import form_of, outputs_in, read_entry
from easy_fnc.toolbox import Toolbox

NAME_KEYS = ("name", "function", "tool", "tool_name", "function_name")
LIST_KEYS = ("calls", "function_calls", "tool_calls", "function_call", "tool_call")
PROSE_KEYS = ("thoughts", "answer", "content", "role")
_ASIDES = {"id", "type", "index", "output", "call_id", "tool_call_id"}


def envelope_key(value: Any) -> str | None:
    """The key under which an object such as {"thoughts": ..., "calls": [...]} holds its calls."""
    if isinstance(value, dict) and value.keys() <= {*LIST_KEYS, *PROSE_KEYS, "version"}:
        return next((key for key in LIST_KEYS if isinstance(value.get(key), list | dict)), None)
    return None


def _unwrap(entry: dict[str, Any]) -> dict[str, Any]:
    if isinstance(inner := entry.get("function"), dict):
        return {key: value for key, value in entry.items() if key != "function"} | inner
    return entry


def _name_key(entry: dict[str, Any]) -> str | None:
    return next((key for key in NAME_KEYS if isinstance(entry.get(key), str) and entry[key].strip()), None)


def looks_like_calls(value: Any, toolbox: Toolbox) -> bool:
    """Whether data that no marker announced is meant to be run, and is not just JSON in an answer."""
    if isinstance(value, list):
        return any(isinstance(entry, dict) and looks_like_calls(entry, toolbox) for entry in value)
    if not isinstance(value, dict):
        return False
    if key := envelope_key(value):
        return not value[key] or "thoughts" in value or looks_like_calls(value[key], toolbox)
    if form_of(value) in ("if", "for") or value.keys() == {"python"}:
        return "python" in value or any(looks_like_calls(value.get(key), toolbox) for key in ("then", "else", "do"))
    entry = _unwrap(value)
    if not (key := _name_key(entry)) or _is_definition(entry):
        return False
    rest = entry.keys() - {key} - _ASIDES
    if tool := toolbox.get(entry[key]):
        return bool(rest & {*ARGUMENT_KEYS}) or rest <= tool.properties.keys()
    if not rest:
        return "output" in entry
    return len(rest) == 1 and rest <= {*ARGUMENT_KEYS[:3]} and not isinstance(entry[min(rest)], list)


def _is_definition(entry: dict[str, Any]) -> bool:
    declared = entry.get("parameters")
    if isinstance(declared, dict) and declared.get("type") == "object" and "properties" in declared:
        return True
    return "returns" in entry or ("description" in entry and "parameters" in entry)


def calls_from(value: Any, toolbox: Toolbox, deepest: int = 64, known: Container[str] = ()) -> list[Call]:
    if key := envelope_key(value):
        value = value[key]
    calls: list[Call] = []
    for entry in value if isinstance(value, list) else [value]:
        if isinstance(entry, dict) and entry.keys() == {"python"}:  # how a reply that is held to JSON computes
            used = {name for name in re.findall(r"\w+", str(entry["python"])) if name in known}
            calls += compile_program(str(entry["python"]), toolbox, used | outputs_in(calls))
        elif form_of(entry) and not _name_key(_unwrap(entry)):
            try:
                calls.append(read_entry(entry))
            except ValueError as error:
                raise Unreadable(f"An entry cannot be read: {error}.") from None
        else:
            calls.append(_call(entry, toolbox, deepest))
    return calls


def _call(entry: Any, toolbox: Toolbox, deepest: int) -> Call:
    if not isinstance(entry, dict) or not (key := _name_key(entry := _unwrap(entry))):
        raise Unreadable('A call has no function name. Write each as {"name": ..., "params": {...}}.')
    name = function_name(entry[key], toolbox)
    tool, output = toolbox.get(name), entry.get("output")
    given = [
        k for k in ARGUMENT_KEYS if k in entry and not (tool and k in tool.properties and k not in ARGUMENT_KEYS[:3])
    ]
    rest = {k: value for k, value in entry.items() if k not in (key, *given, *_ASIDES)}
    if len(given) > 1 or (given and tool and rest.keys() & tool.properties.keys()):
        raise Unreadable(f'The call to {name} has arguments in two places. Put them all in "params".')
    if output is not None and not isinstance(output, str):
        raise Unreadable(f'The "output" of the call to {name} must be a name.')
    params = decode_arguments(entry[given[0]], name, deepest) if given else rest
    return Call.from_dict({"name": name, "params": params, "output": output})


def function_name(written: str, toolbox: Toolbox) -> str:
    """Without the namespace that some models put before every function."""
    name = written.strip()
    namespace, _, rest = name.partition(".")
    return rest if rest and name not in toolbox and namespace in ("functions", "default_api") else name


def decode_arguments(written: Any, name: str, deepest: int = 64) -> dict[str, Any]:
    """Arguments as an object, as JSON text, or empty."""
    if isinstance(written, str) and written.strip():
        cursor = Cursor(written, deepest)
        written = cursor.value()
        cursor.expect(r"\s*\Z", "the end of the arguments")
    if isinstance(written, dict):
        return written
    if written is None or written == [] or (isinstance(written, str) and not written.strip()):
        return {}
    raise Unreadable(f"The arguments of {name} must be an object that names each one.")
