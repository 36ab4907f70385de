"""Thin functions over the service object of a public aquarium's tanks."""

from pydantic import BaseModel


class Tank(BaseModel):
    name: str
    species: str
    litres: int
    target_c: float
    keeper: str
    on_show: bool
    last_cleaned: str


class WaterTest(BaseModel):
    ph: float
    nitrate: float | None = None


class _Service:
    def __init__(self) -> None:
        self.tanks = [
            Tank(name="Reef", species="clownfish", litres=3200, target_c=26, keeper="Suki", on_show=True, last_cleaned="2032-10-08"),
            Tank(name="Estuary", species="mullet", litres=5400, target_c=14, keeper="Barnaby", on_show=True, last_cleaned="2032-09-21"),
            Tank(name="Drift", species="moon jellyfish", litres=900, target_c=18, keeper="Suki", on_show=False, last_cleaned="2032-10-11"),
            Tank(name="Amazon", species="piranha", litres=4100, target_c=27, keeper="Odette", on_show=True, last_cleaned="2032-10-02"),
            Tank(name="Nursery", species="seahorse", litres=250, target_c=23, keeper="Barnaby", on_show=False, last_cleaned="2032-10-05"),
        ]
        self.tests: list[tuple[str, WaterTest]] = []

    def named(self, name: str) -> Tank:
        for tank in self.tanks:
            if tank.name.lower() == name.lower():
                return tank
        raise KeyError(f"there is no tank called {name}")

    def amend(self, name: str, **changes) -> Tank:
        tank = self.named(name)
        for field, value in changes.items():
            setattr(tank, field, value)
        return tank


_service = _Service()


def tank_overview() -> list[Tank]:
    """Every tank and what lives in it."""
    return [tank.model_copy() for tank in _service.tanks]


def thermostat(tank: str, target_c: float) -> Tank:
    """Set the temperature that a tank is kept at."""
    return _service.amend(tank, target_c=target_c)


def display(tank: str, on_show: bool) -> Tank:
    """Open a tank to visitors, or screen it off."""
    return _service.amend(tank, on_show=on_show)


def change_keeper(tank: str, keeper: str) -> Tank:
    """Put another keeper in charge."""
    return _service.amend(tank, keeper=keeper)


def cleaned_today(tank: str) -> Tank:
    """Note that a tank has been cleaned."""
    return _service.amend(tank, last_cleaned="2032-10-12")


def file_water_test(tank: str, result: WaterTest) -> int:
    """Keep the result of a water test."""
    _service.tests.append((_service.named(tank).name, result))
    return len(_service.tests)
