"""The call to try after a lookup that failed or found nothing."""

import re
from dataclasses import dataclass
from typing import Any

from easy_fnc.json_data.schemas import choices, kinds
from easy_fnc.plan.references import escape
from easy_fnc.plan.spelling import identifier, literal
from easy_fnc.planners.guided.matching import listed_in, options_meant, shorter_searches
from easy_fnc.planners.guided.worksheet import Worksheet
from easy_fnc.planners.markup import defuse
from easy_fnc.toolbox.names import is_locator


@dataclass
class Mending:
    sheet: Worksheet
    name: str  # a variable that is still free

    def retry(self, function: str, params: dict[str, Any], error: str | None) -> str:
        """After an error that lists the valid values, one of them; after an empty search, fewer words."""
        tool, call = self.sheet.toolbox.get(function), identifier(function)
        texts = {key: value for key, value in params.items() if isinstance(value, str)}
        if not tool or not texts:
            return ""
        if error:
            valid = listed_in(error)
            wrong = next((key for key, value in texts.items() if value in error and value not in valid), None)
            if not valid or not wrong:
                return self._with_a_piece(call, params, texts, error)
            said = options_meant(valid, texts[wrong], self.sheet.request)
            if not said and not any(re.search(r"\d", value) for value in valid):
                # Another word would be another question. Without the argument, the model sees all and filters.
                rest = {key: value for key, value in params.items() if key != wrong}
                return "" if wrong in tool.required else f"{call}({arguments(rest)})"
            start = f'{self.sheet.text}\nError: {defuse(error)}\n>>> {self.name} = {call}({identifier(wrong)}="'
            right = self.sheet.oracle.best(start, said or valid)
            for goal in self.sheet.progress.goals if said else ():  # the effect would fail on the same word
                goal.params |= {key: escape(right) for key, value in goal.params.items() if value == texts[wrong]}
            return f"{call}({arguments(params | {wrong: right})})"
        free = [key for key in texts if not choices(tool.properties.get(key, {})) and not is_locator(key)]
        if kinds(tool.returns) - {"array", "null"} or not free:
            return ""
        key = max(free, key=lambda key: len(texts[key]))
        return " or ".join(f"{call}({arguments(params | {key: text})})" for text in shorter_searches(texts[key]))

    def _with_a_piece(self, call: str, params: dict[str, Any], texts: dict[str, str], error: str) -> str:
        """A whole result was refused, so the model copies the part of it that is meant."""
        key = max(texts, key=lambda key: len(texts[key]))
        if not self.sheet.sources.is_result(texts[key]):
            return ""
        start = f'{self.sheet.text}\nError: {defuse(error)}\n>>> {self.name} = {call}({identifier(key)}="'
        piece = self.sheet.oracle.write(start, ('"', "\n"), 60).text
        is_piece = piece and piece != texts[key] and piece in texts[key]
        return f"{call}({arguments(params | {key: piece})})" if is_piece else ""


def arguments(params: dict[str, Any]) -> str:
    return ", ".join(f"{identifier(key)}={literal(value)}" for key, value in params.items())
