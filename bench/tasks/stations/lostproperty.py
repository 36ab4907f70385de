"""A station's lost property office, in named tuples."""
from typing import Literal, NamedTuple


class Item(NamedTuple):
    ticket: str
    description: str
    found_at: str
    found_on: str
    locker: int
    value: int


_ITEMS = [
    Item("LP-402", "black umbrella", "platform 1", "2030-01-04", 3, 10),
    Item("LP-417", "violin in a case", "waiting room", "2030-02-19", 8, 900),
    Item("LP-421", "child's scooter", "platform 1", "2030-03-01", 5, 45),
    Item("LP-426", "reading glasses", "cafe", "2030-03-08", 3, 60),
    Item("LP-430", "grey rucksack", "car park", "2030-03-11", 6, 35),
]
_CONTENTS = {"LP-430": "a thermos, a map of Wales and two apples", "LP-417": "a bow and some rosin"}


def _change(ticket: str, **fields) -> None:
    at = [item.ticket for item in _ITEMS].index(ticket)
    _ITEMS[at] = _ITEMS[at]._replace(**fields)


def held_items() -> list[Item]:
    """Everything that waits for its owner."""
    return list(_ITEMS)


def contents_of(ticket: str) -> str:
    """What was inside a bag or a case."""
    if all(item.ticket != ticket for item in _ITEMS):
        raise KeyError(ticket)
    return _CONTENTS.get(ticket, "nothing")


def register_item(description: str, found_at: str) -> Item:
    """Book in something that was handed in."""
    _ITEMS.append(Item("LP-431", description, found_at, "2030-03-12", 0, 0))
    return _ITEMS[-1]


def move_to_locker(ticket: str, locker: int) -> None:
    """Store an item in a locker."""
    _change(ticket, locker=locker)


def set_value(ticket: str, value: int) -> None:
    """Put an estimated value on an item."""
    _change(ticket, value=value)


def return_to_owner(ticket: str, owner: str) -> None:
    """Sign an item out to the person who claimed it."""
    _change(ticket, locker=0)


def dispose(ticket: str, how: Literal["charity", "auction", "bin"]) -> None:
    """Get rid of an unclaimed item."""
    _change(ticket, locker=0)
