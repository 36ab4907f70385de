"""A food bank. Pydantic models, an enum, and reST docstrings."""
from datetime import date
from enum import Enum

from pydantic import BaseModel


class Size(str, Enum):
    single = "single"
    couple = "couple"
    family = "family"


class Parcel(BaseModel):
    size: Size
    vegetarian: bool = False


_stock = {"rice": 42, "pasta": 8, "tinned tomatoes": 65, "UHT milk": 5, "cereal": 19}
_volunteers = [
    {"username": "gwen.t", "name": "Gwen Talbot", "has_car": True, "rounds_this_week": 3},
    {"username": "samir.k", "name": "Samir Khan", "has_car": False, "rounds_this_week": 0},
    {"username": "lou.b", "name": "Lou Bianchi", "has_car": True, "rounds_this_week": 1},
]
_deliveries = [
    {"delivery_id": 501, "household": "Novak", "street": "Mill Lane", "size": "family", "day": "2027-05-11", "volunteer": "gwen.t"},
    {"delivery_id": 502, "household": "Adeyemi", "street": "Canal Row", "size": "single", "day": "2027-05-11", "volunteer": None},
    {"delivery_id": 504, "household": "Fraser", "street": "Orchard Close", "size": "couple", "day": "2027-05-13", "volunteer": None},
]


def _delivery(delivery_id):
    for delivery in _deliveries:
        if delivery["delivery_id"] == delivery_id:
            return delivery
    raise ValueError(f"unknown delivery {delivery_id}")


def stock_levels() -> dict[str, int]:
    """How many packs of each item are on the shelves."""
    return dict(_stock)


def get_volunteers() -> list[dict]:
    """The people who help."""
    return [dict(each) for each in _volunteers]


def pending_deliveries() -> list[dict]:
    """Parcels that have yet to go out."""
    return [dict(each) for each in _deliveries]


def record_donation(item: str, packs: int) -> int:
    """Add donated goods to the stock.

    :param item: as in the stock levels
    :param packs: how many came in
    :return: the new level
    """
    _stock[item] += packs
    return _stock[item]


def schedule_delivery(household: str, street: str, parcel: Parcel, day: date) -> dict:
    """Arrange a parcel for a household."""
    new = {"delivery_id": 502 + len(_deliveries), "household": household, "street": street, "size": parcel.size.value, "day": str(day), "volunteer": None}
    _deliveries.append(new)
    return dict(new)


def assign_volunteer(delivery_id: int, username: str) -> None:
    """Say who takes a parcel.

    :param username: the volunteer's
    """
    if username not in {each["username"] for each in _volunteers}:
        raise ValueError(f"unknown volunteer {username}")
    _delivery(delivery_id)["volunteer"] = username


def complete_delivery(delivery_id: int) -> None:
    """Mark a parcel as delivered."""
    _deliveries.remove(_delivery(delivery_id))
