"""The boarding book of a dog kennel."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Boarder:
    booking: str
    dog: str
    breed: str
    owner: str
    run: int
    grams_per_meal: int
    vaccinated: bool
    goes_home: str


_DOGS = [
    Boarder("K-208", "Biscuit", "beagle", "Nora Whitlock", 1, 180, True, "2031-06-13"),
    Boarder("K-211", "Juno", "lurcher", "Pavel Marek", 2, 260, False, "2031-06-16"),
    Boarder("K-215", "Mabel", "beagle", "Tessa Iwu", 4, 150, True, "2031-06-20"),
    Boarder("K-219", "Otto", "mastiff", "Pavel Marek", 6, 520, True, "2031-06-16"),
    Boarder("K-222", "Pickle", "terrier", "Ravi Menon", 7, 90, False, "2031-06-11"),
]
_NOTES = {"K-211": "Afraid of thunder. One tablet of thyroxine with breakfast.", "K-219": "Pulls hard on the lead."}


def _booked(booking: str) -> Boarder:
    for dog in _DOGS:
        if dog.booking == booking:
            return dog
    raise LookupError(f"no booking {booking}")


def boarders() -> list[Boarder]:
    """The dogs that are staying now."""
    return list(_DOGS)


def care_notes(booking: str) -> str:
    """What the owner told us about a dog."""
    return _NOTES.get(_booked(booking).booking, "No notes.")


def change_run(booking: str, run: int) -> None:
    """House a dog in another run."""
    _booked(booking).run = run


def set_ration(booking: str, grams_per_meal: int) -> None:
    """Change how much a dog is fed."""
    _booked(booking).grams_per_meal = grams_per_meal


def set_home_date(booking: str, day: str) -> None:
    """Change the day (YYYY-MM-DD) on which a dog is collected."""
    _booked(booking).goes_home = day


def order_extra(booking: str, extra: Literal["bath", "long walk", "nail trim"]) -> str:
    """Add a paid extra to a stay."""
    return f"{extra} for {_booked(booking).dog}"


def text_owner(booking: str, message: str) -> None:
    """Send a text message to a dog's owner."""
    _booked(booking)
