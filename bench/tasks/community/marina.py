"""A small marina. Dataclasses, with the boats' names as keys."""
from dataclasses import dataclass, replace
from datetime import date


@dataclass
class Visitor:
    boat: str
    kind: str
    skipper: str
    berth: int
    leaves: date
    nightly_fee: int
    inspected: bool = False


_visitors = {
    each.boat: each
    for each in [
        Visitor("Kittiwake", "sloop", "Mrs Okafor", 1, date(2027, 5, 12), 25, True),
        Visitor("Juno", "catamaran", "Tom Lindqvist", 2, date(2027, 5, 16), 48),
        Visitor("Puffin", "dinghy", "Mrs Okafor", 4, date(2027, 5, 12), 20),
        Visitor("Halcyon", "trawler", "Ravi Menon", 5, date(2027, 5, 20), 70, True),
    ]
}
_texts = []


def visitors() -> list[Visitor]:
    """The boats that are moored with us."""
    return [replace(each) for each in _visitors.values()]


def free_berths() -> list[int]:
    """The numbers of the empty berths."""
    return sorted({1, 2, 3, 4, 5, 6} - {each.berth for each in _visitors.values()})


def register_arrival(boat: str, kind: str, skipper: str, berth: int, leaves: date) -> None:
    """Take in a new boat."""
    _visitors[boat] = Visitor(boat, kind, skipper, berth, leaves, 30)


def change_berth(boat: str, berth: int) -> None:
    """Move a boat to another berth."""
    if berth not in free_berths():
        raise ValueError(f"Berth {berth} is taken")
    _visitors[boat].berth = berth


def set_fee(boat: str, nightly_fee: int) -> None:
    """Set what a boat pays for a night, in euros."""
    _visitors[boat].nightly_fee = nightly_fee


def log_inspection(boat: str) -> None:
    """Record that a boat has had its safety check."""
    _visitors[boat].inspected = True


def extend_stay(boat: str, leaves: date) -> None:
    """Change the day on which a boat sails."""
    _visitors[boat].leaves = leaves


def text_skipper(skipper: str, message: str) -> None:
    """Send a skipper a text message."""
    if skipper not in {each.skipper for each in _visitors.values()}:
        raise KeyError(skipper)
    _texts.append((skipper, message))
