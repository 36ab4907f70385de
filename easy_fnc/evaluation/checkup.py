"""The few tasks of `easy-fnc doctor`, on functions that touch nothing outside themselves."""

from typing import Any

from easy_fnc.evaluation.tasks import Task
from easy_fnc.toolbox import Toolbox


class Greenhouse:
    def __init__(self) -> None:
        rows = [(31, "Basil", 62), (47, "Fern", 18), (52, "Lemon tree", 44), (68, "Orchid", 25)]
        self._plants: dict[int, dict[str, Any]] = {r[0]: {"id": r[0], "name": r[1], "moisture": r[2]} for r in rows}
        self._degrees = 19

    def list_plants(self) -> list[dict[str, Any]]:
        """Every plant, with the moisture of its soil in percent."""
        return [dict(plant) for plant in self._plants.values()]

    def water(self, plant_id: int) -> None:
        """Water one plant."""
        self._plants[plant_id]["moisture"] = 80

    def set_heating(self, degrees: int) -> None:
        """Set the temperature to keep."""
        self._degrees = degrees


def checkup_toolbox() -> Toolbox:
    return Toolbox.from_object(Greenhouse())


def checkup_tasks() -> list[Task]:
    def task(kind: str, request: str, *calls: tuple[str, dict[str, Any]], answer: str = "") -> Task:
        expected = [{"name": name, "params": params} for name, params in calls]
        facts = {"calls": expected, "effects": ["water", "set_heating"], "answer": [answer] if answer else []}
        return Task.model_validate({"id": kind, "kind": kind, "request": request, **facts})

    return [
        task("single", "heating up to 22 please", ("set_heating", {"degrees": 22})),
        task("chain", "give the lemon tree a drink", ("water", {"plant_id": 52})),
        task("filter", "water whatever is under 30%", ("water", {"plant_id": 47}), ("water", {"plant_id": 68})),
        task("pick", "which plant is the driest?", ("list_plants", {}), answer="fern"),
        task("condition", "water the basil if its soil is below 40%", ("list_plants", {})),
    ]
