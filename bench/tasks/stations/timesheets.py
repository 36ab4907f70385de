"""A small agency's timesheets."""
from datetime import date

_SHEETS = [
    {"id": 561, "person": "Anouk Visser", "client": "Harbour Bank", "hours": 31, "status": "submitted"},
    {"id": 562, "person": "Callum Reid", "client": "Fenwick Zoo", "hours": 44, "status": "submitted"},
    {"id": 565, "person": "Divya Nair", "client": "Harbour Bank", "hours": 38, "status": "approved"},
    {"id": 568, "person": "Emeka Obi", "client": "Larch Hotels", "hours": 12, "status": "draft"},
    {"id": 570, "person": "Freya Holm", "client": "Fenwick Zoo", "hours": 26, "status": "submitted"},
]
_RATES = {"Harbour Bank": 120, "Fenwick Zoo": 85, "Larch Hotels": 100}
_SENT: list[tuple] = []


def _sheet(sheet_id: int) -> dict:
    return {sheet["id"]: sheet for sheet in _SHEETS}[sheet_id]


def list_timesheets() -> list[dict]:
    """This week's timesheets."""
    return _SHEETS


def client_rates() -> dict[str, int]:
    """What each client pays for an hour."""
    return dict(_RATES)


def approve_timesheet(sheet_id: int) -> None:
    """Sign off a timesheet."""
    _sheet(sheet_id)["status"] = "approved"


def reject_timesheet(sheet_id: int, reason: str = "") -> None:
    """Send a timesheet back."""
    _sheet(sheet_id)["status"] = "draft"


def correct_hours(sheet_id: int, hours: float) -> None:
    """Overwrite the hours on a timesheet."""
    _sheet(sheet_id)["hours"] = hours


def book_leave(person: str, day: date) -> None:
    """Book a day off."""
    _SENT.append((person, day))


def message_person(person: str, text: str) -> None:
    """Send a colleague a chat message."""
    _SENT.append((person, text))
