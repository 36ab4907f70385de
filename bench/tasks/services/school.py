"""Admin for a small music school."""
from dataclasses import dataclass, replace
from typing import Literal, TypedDict

Instrument = Literal["piano", "violin", "drums"]

@dataclass
class Pupil:
    id: str
    name: str
    instrument: Instrument
    teacher: str
    age: int
    owes: float

class Lesson(TypedDict):
    day: str
    minutes: int
    attended: bool

class Guardian(TypedDict):
    name: str
    phone: str

_TEACHERS = ["halloran", "mbeki", "sorensen"]
_PUPILS = {p.id: p for p in [
    Pupil("P-12", "Tilda Brook", "piano", "halloran", 9, 0), Pupil("P-17", "Rafi Osei", "drums", "mbeki", 14, 85.0),
    Pupil("P-21", "Mina Kovac", "violin", "sorensen", 7, 40.0), Pupil("P-26", "Jonas Feld", "piano", "halloran", 16, 120.0),
    Pupil("P-33", "Esme Laurent", "violin", "sorensen", 11, 0), Pupil("P-38", "Kofi Marsh", "piano", "mbeki", 12, 15.0)]}
_GUARDIANS = dict(zip(_PUPILS, ["Agnes Brook", "Yaw Osei", "Dario Kovac", "Ulrike Feld", "Claude Laurent", "Bettina Marsh"]))
_LESSONS = {"P-17": [("2025-09-02", 45, True), ("2025-09-09", 60, True), ("2025-09-16", 30, True)],
            "P-21": [("2025-09-03", 30, False), ("2025-09-10", 30, False), ("2025-09-17", 30, True)]}
_ROOMS = {"piano": "Amber Room", "violin": "Loft", "drums": "Cellar Studio"}
_LOG: list[tuple] = []

def _pupil(pupil_id: str) -> Pupil:
    if pupil_id not in _PUPILS:
        raise ValueError(f"Unknown pupil {pupil_id!r}. Use search_pupils to get an id.")
    return _PUPILS[pupil_id]

def _teacher(name: str) -> str:
    if name.lower() not in _TEACHERS:
        raise ValueError(f"Unknown teacher {name!r}. Teachers: {', '.join(_TEACHERS)}")
    return name.lower()

def roster(instrument: Instrument | None = None, teacher: str | None = None) -> list[Pupil]:
    """List pupils.

    Args:
        instrument: Only those who learn this.
        teacher: Only this teacher's (surname).
    """
    teacher = teacher and _teacher(teacher)
    return [replace(p) for p in _PUPILS.values() if instrument in (None, p.instrument) and (not teacher or teacher == p.teacher)]

def search_pupils(name: str) -> list[Pupil]:
    """Find pupils by part of their name."""
    return [replace(p) for p in _PUPILS.values() if name.lower() in p.name.lower()]

def guardian_of(pupil_id: str) -> Guardian:
    """The parent to contact."""
    return {"name": _GUARDIANS[_pupil(pupil_id).id], "phone": f"555-01{pupil_id[2:]}"}

def lessons(pupil_id: str) -> list[Lesson]:
    """A pupil's lessons this term."""
    return [Lesson(day=d, minutes=m, attended=a) for d, m, a in _LESSONS.get(_pupil(pupil_id).id, [])]

def room_for(instrument: Instrument) -> str:
    """The room in which an instrument is taught."""
    return _ROOMS[instrument]

def enrol(name: str, instrument: Instrument, age: int) -> Pupil:
    """Sign up a new pupil."""
    _PUPILS["P-44"] = Pupil("P-44", name, instrument, "mbeki", age, 0)
    return replace(_PUPILS["P-44"])

def switch_teacher(pupil_id: str, teacher: str) -> Pupil:
    """Give a pupil another teacher."""
    _pupil(pupil_id).teacher = _teacher(teacher)
    return replace(_pupil(pupil_id))

def payment_reminder(pupil_id: str) -> None:
    """Send the family the standard letter about unpaid fees."""
    _LOG.append(("reminder", _pupil(pupil_id).id))

def waive_fees(pupil_id: str) -> Pupil:
    """Cancel what a pupil owes."""
    _pupil(pupil_id).owes = 0
    return replace(_pupil(pupil_id))

def email_family(pupil_id: str, text: str) -> str:
    """Write to a pupil's family."""
    _LOG.append(("email", _pupil(pupil_id).id, text))
    return "Email sent"
