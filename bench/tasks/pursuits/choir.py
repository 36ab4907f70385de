"""A choir's secretary. TypedDicts, with Google-style docstrings and names as keys."""
from typing import Literal

from typing_extensions import TypedDict

Voice = Literal["soprano", "alto", "tenor", "bass"]


class Singer(TypedDict):
    name: str
    voice: Voice
    dues_paid: bool
    absences: int


class Rehearsal(TypedDict):
    rehearsal_id: str
    date: str
    venue: str
    piece: str


SINGERS = [
    Singer(name="Ingrid Holm", voice="soprano", dues_paid=True, absences=1),
    Singer(name="Carmen Ruiz", voice="alto", dues_paid=False, absences=4),
    Singer(name="Wei Zhang", voice="tenor", dues_paid=True, absences=0),
    Singer(name="Felix Obi", voice="bass", dues_paid=False, absences=2),
    Singer(name="Ruth Adler", voice="alto", dues_paid=True, absences=6),
]
REHEARSALS = [
    Rehearsal(rehearsal_id="r-18", date="2027-09-07", venue="St Anne's", piece="Requiem"),
    Rehearsal(rehearsal_id="r-19", date="2027-09-09", venue="Scout hut", piece="Carols"),
    Rehearsal(rehearsal_id="r-20", date="2027-09-14", venue="St Anne's", piece="Gloria"),
]


def _find(rows, key, value):
    for row in rows:
        if row[key] == value:
            return row
    raise LookupError(f"{value!r} is not on the list")


def roster() -> list[Singer]:
    """Everyone in the choir."""
    return [each.copy() for each in SINGERS]


def upcoming_rehearsals() -> list[Rehearsal]:
    """The rehearsals that are planned."""
    return [each.copy() for each in REHEARSALS]


def enrol(name: str, voice: Voice) -> None:
    """Add a new member.

    Args:
        name: Their full name.
        voice: The part that they sing.
    """
    SINGERS.append(Singer(name=name, voice=voice, dues_paid=False, absences=0))


def record_dues(name: str) -> None:
    """Note that a member has paid for the term.

    Args:
        name: As on the roster.
    """
    _find(SINGERS, "name", name)["dues_paid"] = True


def mark_absent(name: str) -> int:
    """Count one more missed rehearsal for a member, and return their total."""
    singer = _find(SINGERS, "name", name)
    singer["absences"] += 1
    return singer["absences"]


def change_venue(rehearsal_id: str, venue: str) -> None:
    """Hold a rehearsal somewhere else."""
    _find(REHEARSALS, "rehearsal_id", rehearsal_id)["venue"] = venue


def call_off(rehearsal_id: str) -> None:
    """Cancel a rehearsal."""
    REHEARSALS.remove(_find(REHEARSALS, "rehearsal_id", rehearsal_id))
