"""The growing rooms of a mushroom farm."""

from dataclasses import dataclass

ROOMS = {
    "north": {"crop": "oyster", "humidity": 88, "bags": 120, "grower": "Ilse", "lights": True, "spawned": "2033-04-11"},
    "cellar": {"crop": "shiitake", "humidity": 80, "bags": 200, "grower": "Tobias", "lights": False, "spawned": "2033-02-20"},
    "tunnel": {"crop": "oyster", "humidity": 92, "bags": 75, "grower": "Tobias", "lights": True, "spawned": "2033-04-25"},
    "loft": {"crop": "lion's mane", "humidity": 85, "bags": 40, "grower": "Nkechi", "lights": True, "spawned": "2033-03-30"},
}
HARVESTS = []


@dataclass
class Pick:
    kg: float
    grade: str = "A"


def rooms() -> dict[str, dict]:
    """Each room, and what is growing in it."""
    return {name: dict(room) for name, room in ROOMS.items()}


def set_humidity(room: str, percent: int):
    """Set what the misters aim for."""
    ROOMS[room]["humidity"] = percent


def lights(room: str, on: bool):
    """Switch a room's lights."""
    ROOMS[room]["lights"] = on


def hand_to_grower(room: str, grower: str):
    """Make someone else responsible for a room."""
    ROOMS[room]["grower"] = grower


def log_harvest(room: str, pick: Pick):
    """Record what was picked."""
    HARVESTS.append((ROOMS[room]["crop"], pick))


def flag_contamination(room: str):
    """Quarantine a room in which mould was found."""
    ROOMS[room]["quarantined"] = True
