"""The rehearsal rooms of a music studio, behind a repository."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field


class Session(BaseModel):
    session_id: str
    band: str
    room: Literal["Attic", "Basement", "Live Room"]
    day: date
    hours: int
    price_cents: int
    deposit_taken: bool = False


class SessionRepository:
    def __init__(self, sessions):
        self._by_id = {each.session_id: each for each in sessions}

    def all(self):
        return sorted(self._by_id.values(), key=lambda each: each.day)

    def change(self, session_id, **changes):
        self._by_id[session_id] = self._by_id[session_id].model_copy(update=changes)
        return self._by_id[session_id]

    def drop(self, session_id):
        del self._by_id[session_id]


_repository = SessionRepository(
    [
        Session(session_id="ses_a41", band="Velvet Anchor", room="Attic", day="2035-09-11", hours=3, price_cents=4500, deposit_taken=True),
        Session(session_id="ses_b07", band="The Marrows", room="Basement", day="2035-09-12", hours=2, price_cents=2400),
        Session(session_id="ses_b92", band="Nadia Quartet", room="Live Room", day="2035-09-13", hours=6, price_cents=15000, deposit_taken=True),
        Session(session_id="ses_c15", band="Kid Compass", room="Basement", day="2035-09-14", hours=4, price_cents=4800),
        Session(session_id="ses_d63", band="Low Orbit", room="Attic", day="2035-09-17", hours=1, price_cents=1500),
    ]
)


def upcoming_sessions() -> list[Session]:
    """Sessions from today on, soonest first."""
    return _repository.all()


def move_session(session_id: str, day: date) -> Session:
    """Give a session another day."""
    return _repository.change(session_id, day=day)


def switch_room(session_id: str, room: Literal["Attic", "Basement", "Live Room"]) -> Session:
    """Give a session another room."""
    return _repository.change(session_id, room=room)


def set_duration(session_id: str, hours: int = Field(gt=0, le=12)) -> Session:
    """Set how long a session lasts."""
    return _repository.change(session_id, hours=hours)


def record_deposit(session_id: str) -> Session:
    """Note that the deposit has been received."""
    return _repository.change(session_id, deposit_taken=True)


def cancel_session(session_id: str) -> None:
    """Free the slot."""
    _repository.drop(session_id)
