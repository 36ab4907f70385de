"""A function such as update_order takes many optional fields, and the model fills in more than it was told to."""

import re

from easy_fnc.json_data.values import to_json
from easy_fnc.planners.guided.rehearsing import changes_of
from easy_fnc.planners.guided.sheet import Sheet


def without_borrowed_options(sheet: Sheet, program: str) -> str:
    """Without a value that it has copied from another row, where the call sets something else too."""
    run, rows = sheet.rehearsed(program), sheet.origins.found.rows.all
    for step in changes_of(run) if run else ():
        tool = sheet.toolbox[step.name]
        traced = [each for each in sheet.origins.trace(tool, step.params) if each.parameter not in tool.required]
        for each in traced if any(other.origin != "nowhere" for other in traced) else ():
            if each.origin == "nowhere" and any(row.fields.get(each.parameter) == each.value for row in rows):
                program = re.sub(rf", {re.escape(f'{each.parameter}={to_json(each.value)}')}(?=[,)])", "", program)
    return program
