"""A plan that is handed over and not run. Whoever takes it may be able to run calls only, and no review follows."""

import ast
from dataclasses import replace

from easy_fnc.json_data.values import to_json
from easy_fnc.parsing.idioms import with_constants_in_place
from easy_fnc.plan import Call
from easy_fnc.plan.entries import Value, calls_in, is_temporary, names_read, walk, written_out
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.asking import asking, for_what_is_left_out
from easy_fnc.planners.guided.ending import parsed
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.guided.writing import Writer
from easy_fnc.readings.text import is_among, telling_words, words
from easy_fnc.toolbox.arguments import means_default
from easy_fnc.toolbox.names import in_words


def whole_plan(sheet: Sheet, writer: Writer) -> Draft:
    draft = writer.program()
    tree = parsed(draft.program) if calls_in(draft.calls) else None
    if tree and (plainer := with_constants_in_place(tree)) is not tree:
        draft = writer.draft(ast.unparse(plainer))
    calls = _without_prints(draft.calls)
    calls = [_without_unasked_options(sheet, call, calls) for call in calls]
    return for_what_is_left_out(sheet, draft) or asking(sheet, replace(draft, calls=calls))


def _without_prints(plan: list[Call]) -> list[Call]:
    """Nobody reads them. What is worked out, or called again, only to be printed goes too."""
    kept, read = list[Call](), set[str]()
    for entry in reversed(plan):
        if not isinstance(entry, Value) or entry.output in read or (entry.output and not is_temporary(entry.output)):
            kept.insert(0, entry)
            read.update(name for each in walk([entry]) for name in names_read(each))
    made = [(entry.name, entry.params) for entry in kept]
    return [
        entry
        for at, entry in enumerate(kept)
        if not (entry.name and made[at] in made[:at] and is_temporary(entry.output or "") and entry.output not in read)
    ]


def _without_unasked_options(sheet: Sheet, call: Call, plan: list[Call]) -> Call:
    """It fills in an optional argument too. That goes, if no word of the request is left that could have given it."""
    if not (tool := sheet.toolbox.get(call.name)):
        return call
    call = replace(call, params={k: v for k, v in call.params.items() if not means_default(tool, k, v)})
    given = {name: value for name, value in written_out(call).items() if name not in tool.required}
    traced = sheet.origins.trace(tool, {name: v for name, v in given.items() if not isinstance(v, list | dict)})
    made_up = {t.parameter for t in traced if t.origin == "nowhere" and not t.is_part}
    kept = {name: value for name, value in call.params.items() if name not in made_up}
    values = [kept, *(other.params for other in plan if other is not call)]
    used = words(f"{in_words(tool.name)} {tool.description} {to_json(values)}")
    return replace(call, params=kept) if all(is_among(word, used) for word in telling_words(sheet.request)) else call
