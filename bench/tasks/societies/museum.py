"""The catalogue of a small museum, in pydantic."""

from enum import Enum

from pydantic import BaseModel


class Condition(str, Enum):
    GOOD = "good"
    FAIR = "fair"
    POOR = "poor"


class Place(str, Enum):
    GALLERY = "gallery"
    STORE = "store"
    WORKSHOP = "workshop"


class Exhibit(BaseModel):
    accession_no: str
    title: str
    donor: str
    material: str
    place: Place
    condition: Condition
    insured_for: int


_EXHIBITS = {
    row[0]: Exhibit(**dict(zip(Exhibit.model_fields, row, strict=True)))
    for row in [
        ("A1962-4", "Miner's lamp", "Ivor Bevan", "brass", "gallery", "good", 300),
        ("A1971-9", "Strike banner", "Lodge 12", "silk", "gallery", "poor", 8000),
        ("A1985-2", "Canary cage", "Ivor Bevan", "brass", "store", "fair", 450),
        ("A1990-7", "Wage ledger", "Nesta Prosser", "paper", "store", "poor", 1200),
        ("A2003-1", "Band tunic", "Owain Howells", "wool", "workshop", "fair", 650),
    ]
}


def _amend(accession_no, **fields):
    _EXHIBITS[accession_no] = _EXHIBITS[accession_no].model_copy(update=fields)
    return _EXHIBITS[accession_no]


def search_catalogue(text: str = "", place: Place | None = None) -> list[Exhibit]:
    """Find exhibits by a word of the title or the donor. With no arguments, all of them."""
    found = (each for each in _EXHIBITS.values() if text.lower() in f"{each.title} {each.donor}".lower())
    return [each for each in found if place in (None, each.place)]


def relocate(accession_no: str, place: Place) -> Exhibit:
    """Move an exhibit."""
    return _amend(accession_no, place=place)


def record_condition(accession_no: str, condition: Condition) -> Exhibit:
    """Note the result of a condition check."""
    return _amend(accession_no, condition=condition)


def revalue(accession_no: str, insured_for: int) -> Exhibit:
    """Change the insured value, in pounds."""
    return _amend(accession_no, insured_for=insured_for)


def write_to_donor(donor: str, message: str) -> str:
    """Send a donor a note."""
    return f"Posted to {donor}"
