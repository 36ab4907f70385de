"""The advertising campaigns of a local radio station."""

from datetime import date
from decimal import Decimal
from typing import Literal, TypedDict

Slot = Literal["breakfast", "daytime", "drive", "overnight"]


class Campaign(TypedDict):
    id: int
    advertiser: str
    slot: Slot
    plays_per_day: int
    rate: Decimal
    ends: date
    rep: str
    on_air: bool


def _campaign(number, advertiser, slot, plays, rate, ends, rep, on_air=True):
    return number, Campaign(
        id=number,
        advertiser=advertiser,
        slot=slot,
        plays_per_day=plays,
        rate=Decimal(rate),
        ends=date.fromisoformat(ends),
        rep=rep,
        on_air=on_air,
    )


_campaigns = dict(
    [
        _campaign(71, "Dalby Carpets", "breakfast", 6, "22.50", "2037-03-20", "Noreen"),
        _campaign(74, "Ace Tyres", "drive", 8, "19.00", "2037-03-12", "Vik"),
        _campaign(75, "Lotus Takeaway", "overnight", 3, "4.00", "2037-04-30", "Vik"),
        _campaign(78, "Penfold Solicitors", "daytime", 2, "11.00", "2037-06-01", "Noreen", on_air=False),
        _campaign(82, "Skyline Gym", "drive", 5, "17.50", "2037-03-27", "Ewan"),
    ]
)


def list_campaigns() -> list[Campaign]:
    """The current campaigns."""
    return list(_campaigns.values())


def move_to_slot(campaign_id: int, slot: Slot) -> Campaign:
    """Play a campaign at another time of day."""
    _campaigns[campaign_id]["slot"] = slot
    return _campaigns[campaign_id]


def set_plays(campaign_id: int, plays_per_day: int) -> Campaign:
    """Set how often a campaign is played."""
    _campaigns[campaign_id]["plays_per_day"] = plays_per_day
    return _campaigns[campaign_id]


def extend_campaign(campaign_id: int, ends: date) -> Campaign:
    """Give a campaign a new last day."""
    _campaigns[campaign_id]["ends"] = ends
    return _campaigns[campaign_id]


def set_on_air(campaign_id: int, on_air: bool) -> Campaign:
    """Start or stop playing a campaign."""
    _campaigns[campaign_id]["on_air"] = on_air
    return _campaigns[campaign_id]


def assign_rep(campaign_id: int, rep: str) -> Campaign:
    """Give a campaign to a sales rep."""
    _campaigns[campaign_id]["rep"] = rep
    return _campaigns[campaign_id]
