"""The tools of a cleaning agency, written as for an agent framework: JSON in a text, and errors as results."""

import json
from typing import Optional

DB = {
    "visits": [
        {"id": 301, "client": "Mr Abara", "area": "Eastgate", "cleaner": "Lucia", "date": "2034-03-07", "hours": 3, "paid": False},
        {"id": 302, "client": "Harlow Dental", "area": "Centre", "cleaner": "Tomek", "date": "2034-03-07", "hours": 2, "paid": True},
        {"id": 305, "client": "Mrs Quigley", "area": "Eastgate", "cleaner": "Tomek", "date": "2034-03-09", "hours": 4, "paid": False},
        {"id": 308, "client": "The Okoro family", "area": "Millbank", "cleaner": "Bea", "date": "2034-03-10", "hours": 5, "paid": True},
        {"id": 311, "client": "Dr Sandhu", "area": "Centre", "cleaner": "Lucia", "date": "2034-03-13", "hours": 1, "paid": False},
    ],
    "cleaners": [
        {"name": "Lucia", "rate": 16.5, "has_car": True},
        {"name": "Tomek", "rate": 15.0, "has_car": False},
        {"name": "Bea", "rate": 18.0, "has_car": True},
    ],
}


def _find(visit_id):
    return next((visit for visit in DB["visits"] if visit["id"] == visit_id), None)


def get_visits() -> str:
    """Get the visits that are booked.

    Returns:
        A JSON array of visits.
    """
    return json.dumps(DB["visits"], indent=2)


def get_cleaners() -> str:
    """Get the cleaners on our books.

    Returns:
        A JSON array of cleaners.
    """
    return json.dumps(DB["cleaners"], indent=2)


def book_visit(client: str, date: str, hours: int) -> str:
    """Book a new visit.

    Args:
        client: The client's name.
        date: The day, as YYYY-MM-DD.
        hours: How long it takes.
    """
    DB["visits"].append({"id": 312, "client": client, "area": None, "cleaner": None, "date": date, "hours": hours, "paid": False})
    return json.dumps({"success": True, "id": 312})


def update_visit(visit_id: int, cleaner: Optional[str] = None, date: Optional[str] = None, hours: Optional[int] = None, paid: Optional[bool] = None) -> str:
    """Update a visit. Only the fields that are given change.

    Args:
        visit_id: The ID of the visit.
        cleaner: Who will go.
        date: The day, as YYYY-MM-DD.
        hours: How long it takes.
        paid: Whether the client has paid.
    """
    visit = _find(visit_id)
    if visit is None:
        return json.dumps({"success": False, "error": f"Visit {visit_id} not found"})
    for key, value in {"cleaner": cleaner, "date": date, "hours": hours, "paid": paid}.items():
        if value is not None:
            visit[key] = value
    return json.dumps({"success": True})


def cancel_visit(visit_id: int) -> str:
    """Cancel a visit.

    Args:
        visit_id: The ID of the visit.
    """
    visit = _find(visit_id)
    if visit is None:
        return json.dumps({"success": False, "error": f"Visit {visit_id} not found"})
    DB["visits"].remove(visit)
    return json.dumps({"success": True})
