"""An art gallery. Pydantic models, and results in the envelope of a web service."""
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field


class Mount(BaseModel):
    medium: Literal["oil", "print", "photograph"]
    framed: bool = False


class Work(BaseModel):
    work_no: int
    artist: str
    title: str
    price: int = Field(gt=0)
    until: date
    room: str | None = None


_works = {
    work.work_no: work
    for work in [
        Work(work_no=7201, artist="Yara Haddad", title="Low Tide", price=600, until=date(2027, 9, 7), room="Front"),
        Work(work_no=7204, artist="Olu Bankole", title="Night Bus", price=500, until=date(2027, 9, 10)),
        Work(work_no=7205, artist="Jens Vogt", title="Pears", price=250, until=date(2027, 9, 8), room="Attic"),
        Work(work_no=7208, artist="Yara Haddad", title="Quarry", price=1200, until=date(2027, 9, 15)),
    ]
}
_rooms = {"Front": 6, "Attic": 1, "Garden": 9}


def fetch_works() -> dict:
    """The works that we hold, and the day until which we have each."""
    return {"total": len(_works), "works": [work.model_dump(mode="json") for work in _works.values()]}


def room_status() -> list[dict]:
    """Each room, and how much of its wall is free."""
    return [{"room": name, "free_metres": left} for name, left in _rooms.items()]


def consign_work(artist: str, title: str, price: int, until: date, mount: Mount) -> dict:
    """Take in a new work."""
    number = max(_works) + 1
    _works[number] = Work(work_no=number, artist=artist, title=title, price=price, until=until)
    return {"work_no": number}


def hang_work(work_no: int, room: str) -> None:
    """Put a work up in a room."""
    if room not in _rooms:
        raise ValueError(f"There is no room called {room}")
    _works[work_no].room = room


def update_price(work_no: int, price: int) -> None:
    """Change what a work costs."""
    _works[work_no].price = price


def extend_loan(work_no: int, until: date) -> None:
    """Change the day on which a work goes back to its artist."""
    _works[work_no].until = until


def mark_sold(work_no: int) -> None:
    """Record that a work has been bought."""
    del _works[work_no]
