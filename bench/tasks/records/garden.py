"""A greenhouse."""

from typing import TypedDict


class Reading(TypedDict):
    moisture: int
    lux: int


class Plant(TypedDict):
    bed_id: str
    litres: float


def locate_plant(species: str) -> Plant:
    """Find where a species grows, and how much water it takes."""
    known = {"basil": ("B2", 1.5), "tomato": ("B7", 4.0), "mint": ("B4", 2.0)}
    bed_id, litres = known[species.lower().removesuffix("es")]
    return {"bed_id": bed_id, "litres": litres}


def read_sensor(bed_id: str) -> Reading:
    """Read the soil moisture and the light in a bed."""
    return {"moisture": 20 + 3 * int(bed_id[1:]), "lux": 1100 * int(bed_id[1:])}


def water_bed(bed_id: str, litres: float) -> str:
    """Water one bed."""
    return f"watered {bed_id}"


def dry_beds() -> list[str]:
    """List the ids of the beds that are too dry."""
    return ["B1", "B5"]


def plant_of_the_week() -> str:
    """Name the featured species of this week."""
    return "mint"


def litres_to_gallons(litres: float) -> float:
    """Convert litres to gallons."""
    return round(litres / 3.785, 2)


def care_tips(species: str) -> str:
    """Get advice on growing a species."""
    return f"Prune {species} fortnightly."


def add_diary_entry(note: str) -> str:
    """Add a note to the garden diary."""
    return "noted"
