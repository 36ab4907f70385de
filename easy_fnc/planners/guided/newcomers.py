"""News of a new thing, with what is to become of it. The model names only the latter, and takes some old row for it."""

from easy_fnc.plan.rows import Row
from easy_fnc.plan.spelling import identifier
from easy_fnc.planners.guided.prompt import CHANGE, FENCE, goal_of
from easy_fnc.planners.guided.rehearsing import changes_of, is_sound
from easy_fnc.planners.guided.sheet import Sheet
from easy_fnc.planners.markup import defuse
from easy_fnc.readings.text import is_among, words
from easy_fnc.review.picks import Picks
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import creates

_LONGEST_CALL = 60  # tokens


def with_a_maker(sheet: Sheet, program: str) -> bool:
    """Whether a change that adds the row now goes before the chosen one. The user is asked about it."""
    intent, found = sheet.intent, sheet.origins.found
    known = {*found.words, *words(program)}
    news = [word for word in sheet.own_words(sheet.turn.request) if not is_among(word, known)]
    run = sheet.rehearsed(program) if news and intent.kind == CHANGE and "for " not in program else None
    if not (run and len(made := changes_of(run)) == 1 and is_sound(sheet, run)):
        return False
    values = sheet.origins.trace(sheet.toolbox[made[0].name], made[0].params)
    if not (intent.close_call or any(map(Picks(sheet.origins, made).rival_of, values))):
        return False
    keys = {name: value for name, value in made[0].params.items() if found.rows.is_key(name)}
    for row in found.rows.touched_by(keys)[:1]:
        for maker in [tool for tool in sheet.effects if tool.name != made[0].name and _adds_to(sheet, tool, row)][:1]:
            goal = f"{goal_of([maker.name])}\n{intent.goal}"
            if _is_spelt_out(sheet, maker, goal, news):
                intent.goal, intent.changes, intent.close_call = goal, [maker.name, made[0].name], {}
                intent.possible, intent.guesses = list(intent.changes), intent.guesses | {maker.name: ""}
                return True
    return False


def _adds_to(sheet: Sheet, tool: Tool, row: Row) -> bool:
    """It takes columns of this row's table, and no row."""
    is_of_it = set() < {*tool.required} <= row.fields.keys() and (creates(tool.name) or bool(tool.required[1:]))
    return is_of_it and not any(map(sheet.origins.found.rows.is_key, tool.required))


def _is_spelt_out(sheet: Sheet, maker: Tool, goal: str, news: list[str]) -> bool:
    """Whether the request gives all that it needs, and words that no row has are among that."""
    start = f"new = {identifier(maker.name)}"
    rest = sheet.seeing.write(f"Kind: {CHANGE}\n{defuse(goal)}\n{FENCE}\n{start}", max_tokens=_LONGEST_CALL).text
    if not (coming := sheet.peek(start + rest)):
        return False
    traced = [t for t in sheet.origins.trace(maker, coming.params) if t.parameter in maker.required]
    is_new = any(is_among(word, words(rest)) for word in news)
    return is_new and all(value.origin in ("said", "worded") for value in traced)
