"""The front desk of a guesthouse. Rates are for one night."""

_FIELDS = ("ref", "guest", "room", "nights", "rate", "source", "paid")
_BOOKINGS = {b[0]: dict(zip(_FIELDS, b)) for b in [
    ("B204", "Ingrid Solberg", "attic", 3, 70, "website", True), ("B209", "Mateo Quiroga", "garden", 7, 95, "agency", False),
    ("B215", "Hana Vesely", "orchard", 2, 110, "website", False), ("B221", "Declan Moss", "cellar", 1, 55, "phone", True),
    ("B226", "Farida Amin", "terrace", 5, 120, "agency", True), ("B230", "Wim Terpstra", "lodge", 4, 85, "website", True)]}
_EXTRAS = {"B209": [("laundry", 12), ("dinner", 46), ("wine", 23)], "B226": [("parking", 30)]}
_TEAM = ["rosa", "anton", "meike"]
_SENT = []

def _booking(ref):
    if ref not in _BOOKINGS:
        raise ValueError(f"No booking has the reference {ref!r}")
    return _BOOKINGS[ref]

def bookings() -> list[dict]:
    """This week's bookings."""
    return [dict(b) for b in _BOOKINGS.values()]

def booking_for(guest: str) -> list[dict]:
    """Search the bookings by a guest's name."""
    return [dict(b) for b in _BOOKINGS.values() if guest.lower() in b["guest"].lower()]

def extras(booking_ref: str) -> list[dict]:
    """What has been charged to a booking besides the room."""
    return [{"item": item, "euros": euros} for item, euros in _EXTRAS.get(_booking(booking_ref)["ref"], [])]

def door_pin(booking_ref: str) -> str:
    """The code that opens the guest's door."""
    return str(int(_booking(booking_ref)["ref"][1:]) * 31)

def boiler_status() -> dict:
    """Readings of the hot water boiler."""
    return {"celsius": 58, "bar": 1.4}

def late_checkout(booking_ref: str) -> None:
    """Let a guest keep the room until two."""
    _SENT.append(("late", _booking(booking_ref)["ref"]))

def send_invoice(booking_ref: str) -> str:
    """Email the bill to the guest."""
    _SENT.append(("invoice", _booking(booking_ref)["ref"]))
    return "invoice sent"

def discount(booking_ref: str, percent: int) -> dict:
    """Lower the rate of a booking."""
    _booking(booking_ref)["rate"] *= 1 - percent / 100
    return dict(_booking(booking_ref))

def breakfast_time(hour: int) -> None:
    """Set when breakfast starts."""
    _SENT.append(("breakfast", hour))

def radio(member: str, words: str) -> None:
    """Send a message to a member of the team."""
    if member.lower() not in _TEAM:
        raise ValueError(f"Nobody is called {member!r}. The team: {', '.join(_TEAM)}")
    _SENT.append((member, words))
