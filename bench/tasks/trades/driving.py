"""A driving school's diary. camelCase, Sphinx docstrings and times of day."""
from datetime import datetime

_pupils = [
    {"pupilId": 41, "fullName": "Noor Haddad", "gearbox": "manual", "creditHours": 6, "theoryPassed": True},
    {"pupilId": 44, "fullName": "Callum Reid", "gearbox": "automatic", "creditHours": 1, "theoryPassed": False},
    {"pupilId": 47, "fullName": "Yuki Tanaka", "gearbox": "manual", "creditHours": 0, "theoryPassed": True},
    {"pupilId": 52, "fullName": "Greta Lind", "gearbox": "automatic", "creditHours": 9, "theoryPassed": False},
]
_lessons = [
    {"lessonId": 900, "pupilId": 41, "pupil": "Noor Haddad", "start": "2027-04-13T10:00", "minutes": 60},
    {"lessonId": 901, "pupilId": 44, "pupil": "Callum Reid", "start": "2027-04-13T14:00", "minutes": 90},
    {"lessonId": 904, "pupilId": 52, "pupil": "Greta Lind", "start": "2027-04-15T09:00", "minutes": 120},
]
_mail = []


def _find(rows, key, value):
    for row in rows:
        if row[key] == value:
            return row
    raise KeyError(f"{key} {value} not found")


def getPupils():
    """Return every pupil."""
    return [dict(p) for p in _pupils]


def getLessons():
    """Return the lessons still to come."""
    return [dict(x) for x in _lessons]


def bookLesson(pupilId: int, start: datetime, minutes: int = 60):
    """Put a lesson in the diary.

    :param start: when it begins
    :param minutes: how long it lasts
    """
    pupil = _find(_pupils, "pupilId", pupilId)
    number = max([904, *(x["lessonId"] for x in _lessons)]) + 1
    _lessons.append({"lessonId": number, "pupilId": pupilId, "pupil": pupil["fullName"], "start": start.isoformat(timespec="minutes"), "minutes": minutes})
    return dict(_lessons[-1])


def cancelLesson(lessonId: int):
    """Take a lesson out of the diary."""
    _lessons.remove(_find(_lessons, "lessonId", lessonId))


def registerPupil(fullName: str, gearbox: str = "manual"):
    """Take on a new pupil.

    :param gearbox: manual or automatic
    """
    _pupils.append({"pupilId": _pupils[-1]["pupilId"] + 1, "fullName": fullName, "gearbox": gearbox, "creditHours": 0, "theoryPassed": False})
    return dict(_pupils[-1])


def addCredit(pupilId: int, hours: int):
    """Add prepaid hours to a pupil's account."""
    _find(_pupils, "pupilId", pupilId)["creditHours"] += hours
    return dict(_find(_pupils, "pupilId", pupilId))


def markTheoryPassed(pupilId: int):
    """Record that the pupil has passed the theory test."""
    _find(_pupils, "pupilId", pupilId)["theoryPassed"] = True


def emailPupil(pupilId: int, message: str):
    """Send the pupil an email."""
    _mail.append((_find(_pupils, "pupilId", pupilId)["fullName"], message))
