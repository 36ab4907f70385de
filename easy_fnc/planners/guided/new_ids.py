"""The id of a thing that a program makes, and then goes on to use."""

import ast
import re

from easy_fnc.json_data.schemas import fields, kinds
from easy_fnc.json_data.values import to_json
from easy_fnc.parsing.idioms import function_names
from easy_fnc.planners.guided.ending import parsed
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.text import is_among, stem, stems, telling_words, words
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import creates
from easy_fnc.toolbox.names import is_identifier, noun_of


def with_the_new_id(sheet: Sheet, program: str) -> str:
    """For a thing that the program has just made, the model guesses the id, where it should take it from the result."""
    lines, tools = program.split("\n"), function_names(sheet.toolbox)
    for at, line in enumerate(lines):
        made = re.match(r"(?:(\w+) = )?([\w.]+)\(", line)
        if not made or not (maker := tools.get(made[2])) or not maker.effects:
            continue
        name, rest = made[1] or "new", "\n".join(lines[at + 1 :])
        named = [*lines[:at], line if made[1] else f"{name} = {line}"]
        # To get at the result, it would make the thing twice.
        if again := re.search(rf"(\w+)={re.escape(line[made.start(2) :].partition('  # ')[0])}(\[?)", rest):
            path = again[2] or f"[{to_json(again[1])}]" * ("object" in kinds(maker.returns))
            return "\n".join([*named, rest.replace(again[0], f"{again[1]}={name}{path}")])
        if any(map(is_identifier, maker.required)) and not creates(maker.name):
            continue
        for given in re.finditer(r"""\b(\w+)=((?:\([^()]*\)|[^,()\n])+)""", rest):
            is_of_it = (is_identifier(given[1]) and _tells_of(maker, given[1])) or _fills(sheet, maker, given[1])
            is_of_it &= given[1] not in maker.properties
            is_guess = given[2] == f'{name}["id"]' or not re.search(rf"\b(?:{name}|x)\b", given[2])
            if is_of_it and is_guess and not _is_named(sheet, given[1], given[2].strip("\"'"), line):
                return "\n".join([*named, rest.replace(given[0], f"{given[1]}={_id_of(sheet, name, maker, given[1])}")])
    return program


def setters_for(sheet: Sheet, program: str) -> list[str]:
    """Where it gives a chosen change one more thing of the request than that takes: the change that sets just this."""
    tools, found = function_names(sheet.toolbox), []
    for call in (node for node in ast.walk(parsed(program) or ast.Module([], [])) if isinstance(node, ast.Call)):
        if not (maker := tools.get(ast.unparse(call.func))) or maker.name not in sheet.intent.changes:
            continue
        for extra in (each for each in call.keywords if not maker.accepts(each.arg or "")):
            setters = [tool.name for tool in sheet.effects if tool.required[1:] == [extra.arg]]
            is_said = set() < set(stems(str(getattr(extra.value, "value", "")))) <= set(stems(sheet.request))
            found += setters if is_said and len(setters) == 1 else []
    return found


def _tells_of(maker: Tool, key: str) -> bool:
    """Whether it makes things with this key: as add_dog does for dog_id, or as it says of itself."""
    return noun_of(key) in maker.name.lower() or (creates(maker.name) and key in words(maker.description))


def _fills(sheet: Sheet, maker: Tool, key: str) -> bool:
    """Whether it takes nothing but columns of the table with this key, and so can only add a row to it."""
    rows = sheet.origins.found.rows.all
    rows = [row for row in rows if row.key == key or (row.key == "id" and stem(noun_of(key)) in stems(row.source))]
    return any({*maker.required} <= row.fields.keys() for row in rows) and bool(maker.required[1:])


def _is_named(sheet: Sheet, parameter: str, value: str, making: str) -> bool:
    """Whether the request speaks of that id or its row, in words that are not about the new thing."""
    held = set(words(to_json([value, *(row.name for row in sheet.origins.found.rows.meant_by(parameter, value))])))
    others = (word for word in telling_words(sheet.request) if not is_among(word, words(making)))
    return sheet.origins.said.holds(value) or any(is_among(word, held) for word in others)


def _id_of(sheet: Sheet, made: str, maker: Tool, parameter: str) -> str:
    is_a_text = kinds(maker.returns) == {"string"} or any(
        step.name == maker.name and isinstance(step.found, str) for step in sheet.turn.changes
    )
    return f"id_in({made})" if is_a_text else made + _path_to_id(sheet, maker, parameter)


def _path_to_id(sheet: Sheet, maker: Tool, parameter: str) -> str:
    """A result that is neither declared nor seen yet is most likely a row like those in view."""
    is_bare = any(step.name == maker.name and type(step.result) in (int, str) for step in sheet.turn.changes)
    if is_bare or (kinds(maker.returns) and "object" not in kinds(maker.returns)):
        return ""
    usual = parameter if any(row.key == parameter for row in sheet.origins.found.rows.all) else "id"
    return f"[{to_json(next(filter(is_identifier, fields(maker.returns)), usual))}]"
