"""The asset register of an office, in pydantic."""
from datetime import date
from enum import Enum

from pydantic import BaseModel


class State(str, Enum):
    IN_USE = "in_use"
    SPARE = "spare"
    REPAIR = "repair"


class Asset(BaseModel):
    asset_tag: str
    model: str
    holder: str | None
    state: State
    warranty_ends: date
    cost: int


ASSETS = [
    Asset(asset_tag="LT-031", model="ThinkPad T14", holder="Priya Nair", state="in_use", warranty_ends="2028-02-10", cost=1150),
    Asset(asset_tag="LT-044", model="MacBook Air", holder="Gustav Holm", state="in_use", warranty_ends="2029-07-01", cost=1300),
    Asset(asset_tag="LT-052", model="Latitude 5440", holder=None, state="spare", warranty_ends="2028-11-23", cost=890),
    Asset(asset_tag="LT-058", model="Framework 13", holder="Celia Ruiz", state="repair", warranty_ends="2028-05-14", cost=1420),
    Asset(asset_tag="LT-063", model="Surface Go", holder=None, state="spare", warranty_ends="2027-12-31", cost=560),
]


def _asset(tag):
    return {each.asset_tag: each for each in ASSETS}[tag]


def list_assets() -> list[Asset]:
    """Every laptop that the office owns."""
    return ASSETS


def issue_asset(asset_tag: str, holder: str) -> None:
    """Hand a laptop to someone."""
    _asset(asset_tag).holder, _asset(asset_tag).state = holder, State.IN_USE


def set_state(asset_tag: str, state: State) -> None:
    """Record that a laptop is in use, spare or away for repair."""
    _asset(asset_tag).state = state


def extend_warranty(asset_tag: str, until: date) -> None:
    """Record a longer warranty."""
    _asset(asset_tag).warranty_ends = until


def write_off(asset_tag: str, reason: str = "") -> None:
    """Take a laptop off the books."""
    ASSETS.remove(_asset(asset_tag))
