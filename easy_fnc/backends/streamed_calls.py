"""Putting calls together from a stream. Servers differ in which of id, index and name they repeat or leave out."""

import json
from dataclasses import dataclass
from typing import Any

from easy_fnc.json_data.values import to_json


@dataclass
class _Call:
    id: str
    index: int | None
    name: str = ""
    arguments: str = ""

    def parsed(self) -> Any:
        """None until the arguments are whole."""
        try:
            return json.loads(self.arguments) if self.arguments.rstrip().endswith("}") else None
        except ValueError:
            return None


class StreamedCalls:
    def __init__(self) -> None:
        self._calls: list[_Call] = []

    def add(self, delta: dict[str, Any]) -> None:
        function, key, index = delta.get("function") or {}, delta.get("id") or "", delta.get("index")
        name, piece = function.get("name") or "", function.get("arguments")
        piece = "" if piece is None else piece if isinstance(piece, str) else to_json(piece)
        call = self._continued(key, index, name)
        if call and piece.lstrip().startswith("{") and (whole := call.parsed()) is not None:
            if whole or (name and name != call.name):
                name, key = name or call.name, key or call.id
                call = None  # another call, or the same one again
            else:
                call.arguments = ""  # "{}" only held the place
        if not call:
            self._calls.append(call := _Call(key, index))
        call.id = call.id or key
        call.name = name if name.startswith(call.name) else call.name + name
        call.arguments += piece

    def _continued(self, key: str, index: int | None, name: str) -> _Call | None:
        placed = [call for call in self._calls if index is None or call.index == index]
        if same := [call for call in placed if key and call.id == key]:
            return same[-1]
        if not name:
            return next(reversed([call for call in self._calls if key and call.id == key] or placed), None)
        is_new = not placed or (key and placed[-1].id) or (not key and index is None)
        return None if is_new else placed[-1]

    def whole(self) -> list[dict[str, str]]:
        return [{"name": call.name, "arguments": call.arguments} for call in self._distinct()]

    def ids(self) -> list[str]:
        return [call.id for call in self._distinct()]

    def _distinct(self) -> list[_Call]:
        """Each call once. Equal calls count twice only if their ids, or else their places, differ."""
        distinct = {}
        for at, call in enumerate(self._calls):
            place = call.id or (at if call.index is None else call.index)
            distinct[place, call.name, to_json(call.parsed() or call.arguments, sort_keys=True)] = call
        return list(distinct.values())
