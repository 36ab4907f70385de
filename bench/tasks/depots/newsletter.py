"""The mailing lists of a small museum."""

from pydantic import BaseModel


class Draft(BaseModel):
    subject: str
    audience: str


_MAILINGS = {
    "m41": {"id": "m41", "subject": "Spring fossils", "audience": "families", "state": "sent", "send_on": "2031-04-02", "opens": 812},
    "m44": {"id": "m44", "subject": "Annual appeal", "audience": "donors", "state": "sent", "send_on": "2031-05-15", "opens": 264},
    "m47": {"id": "m47", "subject": "Night at the museum", "audience": "families", "state": "scheduled", "send_on": "2031-06-19", "opens": 0},
    "m48": {"id": "m48", "subject": "Roman coins lecture", "audience": "members", "state": "scheduled", "send_on": "2031-06-24", "opens": 0},
}
_READERS = [
    {"email": "h.lund@example.org", "name": "Helga Lund", "audience": "donors", "bounces": 0},
    {"email": "osei@example.net", "name": "Kwame Osei", "audience": "members", "bounces": 4},
    {"email": "pia.r@example.com", "name": "Pia Romano", "audience": "families", "bounces": 1},
    {"email": "twist@example.org", "name": "Alan Twist", "audience": "families", "bounces": 6},
    {"email": "yuki@example.net", "name": "Yuki Mori", "audience": "members", "bounces": 3},
]


def mailings() -> list[dict]:
    """Every mailing, sent or not."""
    return [dict(each) for each in _MAILINGS.values()]


def subscribers() -> list[dict]:
    """Everyone who gets our mail."""
    return [dict(each) for each in _READERS]


def start_mailing(draft: Draft) -> str:
    """Begin a mailing. Gives its id."""
    return "m49"


def reschedule(mailing_id: str, send_on: str) -> None:
    """Set the day (YYYY-MM-DD) on which a mailing goes out."""
    _MAILINGS[mailing_id]["send_on"] = send_on


def edit_subject(mailing_id: str, subject: str) -> None:
    """Replace a mailing's subject line."""
    _MAILINGS[mailing_id]["subject"] = subject


def switch_audience(email: str, audience: str) -> None:
    """Put a subscriber on another list."""
    {each["email"]: each for each in _READERS}[email]["audience"] = audience


def unsubscribe(email: str) -> None:
    """Stop all mail to an address."""
    _READERS.remove({each["email"]: each for each in _READERS}[email])
