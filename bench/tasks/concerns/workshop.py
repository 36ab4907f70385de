"""The job cards of a bicycle workshop."""

from enum import Enum
from typing import NamedTuple


class Status(Enum):
    WAITING = "waiting"
    ON_STAND = "on stand"
    FINISHED = "finished"


class Card(NamedTuple):
    card_no: int
    customer: str
    bike: str
    estimate: float
    mechanic: str
    status: Status
    promised: str


_cards = {
    card.card_no: card
    for card in [
        Card(88, "Wanjiru Kamau", "green Brompton", 65.0, "Theo", Status.ON_STAND, "2033-05-05"),
        Card(91, "Pascal Morel", "tandem", 210.0, "Gail", Status.WAITING, "2033-05-12"),
        Card(93, "Ingrid Solberg", "cargo trike", 140.0, "Theo", Status.WAITING, "2033-05-09"),
        Card(96, "Dev Chaudhry", "child's BMX", 25.0, "Rafa", Status.FINISHED, "2033-05-04"),
        Card(97, "Maud Ellery", "steel tourer", 95.0, "Gail", Status.ON_STAND, "2033-05-10"),
    ]
}
_parts = {88: ["brake cable"], 91: ["rear wheel", "timing chain"], 97: ["bottom bracket"]}


def _edit(card_no: int, **fields) -> Card:
    _cards[card_no] = _cards[card_no]._replace(**fields)
    return _cards[card_no]


def job_cards() -> list[Card]:
    """The bikes that are in."""
    return list(_cards.values())


def parts_needed(card_no: int) -> list[str]:
    """The parts on order for a job."""
    return _parts.get(_cards[card_no].card_no, [])


def update_status(card_no: int, status: Status) -> Card:
    """Move a job along."""
    return _edit(card_no, status=status)


def requote(card_no: int, estimate: float) -> Card:
    """Change the estimate."""
    return _edit(card_no, estimate=estimate)


def reassign(card_no: int, mechanic: str) -> Card:
    """Give a job to another mechanic."""
    return _edit(card_no, mechanic=mechanic)


def promise_for(card_no: int, promised: str) -> Card:
    """Set the date (YYYY-MM-DD) by which it will be ready."""
    return _edit(card_no, promised=promised)


def notify_customer(card_no: int, text: str) -> str:
    """Send the owner a text."""
    return f"sent to {_cards[card_no].customer}"
