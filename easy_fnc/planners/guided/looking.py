"""Look: code runs the reads that the request needs, so that the model writes with the data in view."""

import re
from collections.abc import Iterator
from typing import Any

from easy_fnc.json_data.schemas import choices, fields, item_schema, kinds
from easy_fnc.json_data.values import jsonable, to_text
from easy_fnc.plan import Step
from easy_fnc.plan.rows import Row, Rows
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.lookups import MOST_LOOKS, is_free, read, read_as_written, supply
from easy_fnc.planners.guided.prompt import aims, goal_without
from easy_fnc.planners.guided.refusals import key_for, with_the_key
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.readings.days import as_date
from easy_fnc.readings.figures import figures_in
from easy_fnc.readings.text import is_among, stems, telling_stems, telling_words, words
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import creates, reads
from easy_fnc.toolbox.formats import tool_text
from easy_fnc.toolbox.names import is_a_serial, is_identifier, is_locator, is_prose, noun_of, split_name

_MOST_SEARCHED = 2000  # rows
_MOST_FEEDERS = 3
_MOST_OTHER_LISTS = 2
_MOST_SEARCHED_LISTS = 3
_UNSURE = 0.3


def look(sheet: Sheet) -> Draft | None:
    """The next read, or None once those that were chosen are in view."""
    return next(filter(None, _candidates(sheet)), None) if len(sheet.looks) < MOST_LOOKS else None


def back_to_the_lists(sheet: Sheet) -> None:
    """After a failure. Blind, it names a read of one thing for what the list of them holds, and then keeps to that."""
    listed = next(
        (step.name for step in sheet.turn.steps if step.ok and sheet.toolbox.get(step.name) in sheet.lists), ""
    )
    for tool in (sheet.toolbox[name] for name in sheet.intent.reads if listed and name in sheet.toolbox):
        if tool.required:
            _read_instead(sheet, tool, listed)


def _to_the_columns(sheet: Sheet) -> None:
    """To get at a field, it names the setter or some read of one row. Since then, a list has shown that field."""
    intent, lists = sheet.intent, {tool.name for tool in sheet.lists}
    rows = Rows(step for step in sheet.turn.steps if step.name in lists).all
    holders = {frozenset(stems(column)): row.source for row in rows for column in row.fields if column != row.key}
    for tool in filter(None, map(sheet.toolbox.get, [*intent.reads, *intent.changes * bool(intent.changes[1:])])):
        aim = aims(intent).get(identifier(tool.name), "")
        sought = telling_stems(aim.partition(" ")[2])
        is_its_job = stems(aim)[:1] == stems(tool.name)[:1] if tool.effects else sought & {*stems(tool_text(tool))}
        listed = next((source for column, source in holders.items() if sought and column & sought), None)
        if listed and tool.required and reads(aim) and not is_its_job:
            intent.changes = intent.possible = [name for name in intent.changes if name != tool.name]
            _read_instead(sheet, tool, listed)


def _read_instead(sheet: Sheet, tool: Tool, listed: str) -> None:
    intent = sheet.intent
    intent.goal = re.sub(rf"(?m) {re.escape(identifier(tool.name))}$", f" {identifier(listed)}", intent.goal)
    intent.reads = list(dict.fromkeys(listed if name == tool.name else name for name in [*intent.reads, tool.name]))


def _candidates(sheet: Sheet) -> Iterator[Draft | None]:
    _to_the_columns(sheet)
    intent, tried = sheet.intent, {step.name for step in sheet.turn.steps}
    for step in (step for step in sheet.turn.steps[-1:] if step.name in sheet.toolbox):
        if step.ok and jsonable(step.found) in ([], {}, None, ""):
            yield from _wider(sheet, step)
        yield key_for(sheet, step)
    chosen = sorted((sheet.toolbox[name] for name in intent.reads if name in sheet.toolbox), key=_ids_of)
    takers = [*(sheet.toolbox[name] for name in intent.changes if name in sheet.toolbox), *chosen]
    feeders = list(dict.fromkeys(feeder for taker in takers for feeder in _feeders(sheet, taker)))[:_MOST_FEEDERS]
    for tool in (tool for tool in dict.fromkeys([*feeders, *chosen]) if tool.name not in tried):
        takes_a_key = any(map(sheet.origins.found.rows.is_key, tool.required))
        yield _named_rows(sheet, takers) if takes_a_key else None
        if not tool.properties or (not tool.required and (intent.changes or tool not in chosen)):
            yield read(sheet, tool, {})  # a filter of the model's would often hide the very row that is meant
        elif not _ids_of(tool):
            yield read_as_written(sheet, tool)
            if intent.changes and tool.name in intent.reads:  # left among the steps, it would be misused again
                intent.reads.remove(tool.name)
                intent.goal = goal_without(intent, tool.name)
        elif not sheet.tables or sheet.has_named_rows:
            yield read_as_written(sheet, tool)
    if is_unseen := not _is_listed(sheet, takers):
        yield from _after_a_guess(sheet, [tool for tool in sheet.lists if tool not in (*feeders, *chosen)])
    if not (sheet.turn.runs or any(turn.runs for turn in sheet.situation.history[-1:])):
        is_said = any(
            figure.code or (figure.words.isdecimal() and figure.words[2:]) for figure in figures_in(sheet.request)
        )
        yield from (supply(sheet, noun, taker) for taker in takers[:1] for noun in _ids_of(taker)[:1] if not is_said)
    yield from _search(sheet, takers) if is_unseen else ()
    yield _named_rows(sheet, takers)
    yield with_the_key(sheet)


def _after_a_guess(sheet: Sheet, others: list[Tool]) -> Iterator[Draft | None]:
    """The names did not tell the model where the data is. With few lists, the others are soon read."""
    if len(others) <= _MOST_OTHER_LISTS and (sheet.intent.guesses or _is_still_sought(sheet)):
        yield from (read(sheet, tool, {}) for tool in others)


def _search(sheet: Sheet, takers: list[Tool]) -> Iterator[Draft | None]:
    """Where nothing in view holds what the request speaks of, code goes through the other lists, if they are few."""
    schemas = (tool.properties[name] for tool in takers if tool.effects for name in tool.required if not is_prose(name))
    may_name_a_row = any(kinds(each) <= {"string"} and not (choices(each) or "format" in each) for each in schemas)
    may_name_a_row |= any(tool.effects and _ids_of(tool) for tool in takers)
    unread = [tool for tool in sheet.lists if all(step.name != tool.name for step in sheet.turn.steps)]
    are_few = 0 < len(unread) <= _MOST_SEARCHED_LISTS - len(sheet.intent.searched)
    if not (are_few and (may_name_a_row or sheet.tables) and sheet.own_words(sheet.turn.request)):
        return
    if any(sheet.bears_on(sheet.turn, step) for step in sheet.turn.steps if step.ok):
        return
    for tool in unread:
        sheet.intent.searched.append(tool.name)
        yield read(sheet, tool, {})


def _is_listed(sheet: Sheet, takers: list[Tool]) -> bool:
    """Whether the instructions list things by the very fields that these functions take."""
    taken = set(stems(" ".join(name for tool in takers for name in tool.properties)))
    return any(taken & set(stems(" ".join(row.fields))) for row in sheet.origins.listed.all)


def _is_still_sought(sheet: Sheet) -> bool:
    """Whether a read was little better than a guess, and no result speaks of what it was meant to show."""
    guessed = (aim for name, aim in aims(sheet.intent).items() if sheet.intent.chances.get(name, 1) < _UNSURE)
    sought = [set(stems(aim.partition(" ")[2])) for aim in guessed if " " in aim]
    return any(aim.isdisjoint(stems(sheet.data())) for aim in sought)


def _ids_of(tool: Tool) -> list[str]:
    return [noun_of(name) for name in tool.required if is_identifier(name)]


def _listing(nouns: list[str], lists: list[Tool]) -> list[Tool]:
    """The lists of these things: by their names, or else by what the remaining ones say of themselves."""
    named = {noun: [tool for tool in lists if set(stems(noun)) & set(stems(tool.name))] for noun in nouns}
    found, sought = [t for each in named.values() for t in each], [noun for noun in nouns if not named[noun]]
    told = [tool for tool in lists if tool not in found and set(stems(" ".join(sought))) & set(stems(tool.description))]
    return found + told[: len(sought)]


def _feeders(sheet: Sheet, taker: Tool) -> list[Tool]:
    """The reads that show the things which this function works on, as they are now."""
    readers, lists = ([tool for tool in tools if tool is not taker] for tools in (sheet.sure_readers, sheet.lists))
    if not (taker.effects and taker.required):
        keys = [name for name in taker.required if is_identifier(name) or is_a_serial(name)]
        columns = {tool: [*fields(item_schema(tool.returns) or {})] for tool in lists}
        giving = [
            t for t in lists if {*keys} - {"id"} & {*columns[t]} or {*taker.required} & {*columns[t][:1]} - {"id"}
        ]
        return _listing([*map(noun_of, keys)], lists) or giving
    found = _listing(_ids_of(taker), lists)
    plain = [name for name in taker.required if not (is_identifier(name) or is_prose(name))]
    if not (_ids_of(taker) and len(found) >= len(_ids_of(taker))):
        own = set(stems(" ".join([*split_name(taker.name)[1:], *taker.required]))) - {"id"}
        scores = {tool: len(own & set(stems(tool_text(tool)))) for tool in lists}
        found += [tool for tool in lists if scores[tool] == max(scores.values()) > 0][:2]
        found += [tool for tool in lists if set(plain[:1]) & set(fields(item_schema(tool.returns) or {}))]
    # A change may be relative, as get_budget(category) shows for set_budget(category, limit).
    about = set() if creates(taker.name) else set(stems(taker.name)[1:])
    return found + [t for t in readers if t.required and {*t.required} < {*plain} and about & set(stems(t.name))]


def _named_rows(sheet: Sheet, takers: list[Tool]) -> Draft | None:
    """A variable for each row that a word of the request singles out. The model cannot count its way to one."""
    taken, lines = {name for run in sheet.looks for name in run.outputs}, dict[str, str]()
    options = (to_text(choices(schema)) for tool in sheet.toolbox for schema in tool.properties.values())
    own = set(words(" ".join([*options, *(" ".join(split_name(tool.name)) for tool in takers)])))
    said = [
        word for word in telling_words(sheet.request)[:20] if word.isalpha() and word[2:] and not is_among(word, own)
    ]
    codes = [figure.words.lower() for figure in figures_in(sheet.request) if figure.code]
    given = {
        name for tool in takers if tool.effects and _ids_of(tool) for name in tool.required if not is_identifier(name)
    }
    for table, rows in sorted(sheet.tables.items()):
        if not 1 < len(rows) <= _MOST_SEARCHED:
            continue
        texts = [_words_in(row, beside=given) for row in rows]
        by_id = [(code, [at for at, row in enumerate(rows) if (Row(row).id or "").lower() == code]) for code in codes]
        for word, places in [*by_id, *((w, [at for at, text in enumerate(texts) if is_among(w, text)]) for w in said)]:
            if len(places) == 1 and (row := f"{table}[{places[0]}]") not in lines.values():
                name = "_".join(words(Row(rows[places[0]]).name)[:2])
                lines.setdefault(name if is_free(sheet, name) else f"row_{'_'.join(words(word))}", row)
    program = "\n".join(f"{name} = {row}" for name, row in list(lines.items())[:4] if name not in taken)
    return Draft(sheet.compiled(program), program=program) if program else None


def _words_in(row: dict[str, Any], beside: set[str]) -> set[str]:
    """Without the fields that a change will set: a row is not meant because it has the new value already."""
    kept = (field for key, field in row.items() if key not in beside or field == Row(row).name)
    inner = (value for field in kept for value in (field.values() if isinstance(field, dict) else [field]))
    return set(words(" ".join(v for v in inner if isinstance(v, str) and not as_date(v))))


def _wider(sheet: Sheet, empty: Step) -> Iterator[Draft | None]:
    """After a search that found nothing: its longest words alone, and then a whole list."""
    tool = sheet.toolbox[empty.name]
    first = next(step for step in sheet.turn.steps if step.name == empty.name)
    for name, text in jsonable(first.params).items():
        if name in tool.required and isinstance(text, str) and not is_locator(name):
            for word in sorted(telling_words(text) if " " in text else [], key=len, reverse=True)[:2]:
                yield read(sheet, tool, first.params | {name: word})
            about = set(stems(tool.name)[1:])
            yield from (read(sheet, t, {}) for t in sheet.readers if not t.required and about & set(stems(t.name)))
