"""A vet's front desk. Every result is fixed, and the ids cannot be guessed from a request."""

from typing import Literal, TypedDict


class Pet(TypedDict):
    pet_id: str
    weight_kg: float
    owner_phone: str


class Visit(TypedDict):
    visit_id: int
    vet: str
    fee: float


def lookup_pet(name: str) -> Pet:
    """Look up a pet by its name."""
    n = {"milo": 3, "luna": 5, "biscuit": 8}[name.lower()]
    return {"pet_id": f"P{n}19", "weight_kg": n * 2.5, "owner_phone": f"555-010{n}"}


def get_upcoming_visit(pet_id: str) -> Visit:
    """Get the upcoming visit of a pet."""
    return {"visit_id": 7000 + int(pet_id[1:]), "vet": "Dr Okafor", "fee": 64.0}


def cancel_visit(visit_id: int) -> str:
    """Cancel a visit."""
    return "cancelled"


def kg_to_pounds(kg: float) -> float:
    """Convert kilograms to pounds."""
    return round(kg * 2.2, 1)


def calculate_dose(weight_kg: float, drug: Literal["meloxicam", "amoxicillin"]) -> str:
    """Work out the daily dose of a drug for a body weight."""
    return f"{weight_kg * 4:g} mg"


def send_sms(number: str, body: str) -> str:
    """Send a text message to a phone."""
    return "delivered"


def list_overdue_pets() -> list[str]:
    """List the ids of the pets whose vaccination is overdue."""
    return ["P101", "P202"]


def schedule_vaccination(pet_id: str, day: str) -> str:
    """Schedule a vaccination for a pet on a weekday."""
    return "scheduled"
