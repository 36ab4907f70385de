"""The client of a campsite's booking service, in camelCase."""

_STAYS = [
    {"stayId": "s_71", "guest": {"name": "Anneke Visser", "country": "NL"}, "pitch": 4, "leaves": "2028-01-19", "hookup": True, "due": 0},
    {"stayId": "s_74", "guest": {"name": "Rory Quinn", "country": "IE"}, "pitch": 9, "leaves": "2028-01-18", "hookup": False, "due": 36},
    {"stayId": "s_78", "guest": {"name": "Maya Feld", "country": "DE"}, "pitch": 12, "leaves": "2028-01-22", "hookup": False, "due": 90},
    {"stayId": "s_80", "guest": {"name": "Tomas Berg", "country": "SE"}, "pitch": 15, "leaves": "2028-01-18", "hookup": True, "due": 18},
]
_sent = []


def _stay(stayId):
    for stay in _STAYS:
        if stay["stayId"] == stayId:
            return stay
    raise RuntimeError(f"unknown stay {stayId}")


def fetchStays():
    """Who is on the site now."""
    return {"ok": True, "data": _STAYS}


def getFreePitches():
    """The numbers of the empty pitches."""
    return [n for n in (2, 7, 21) if all(stay["pitch"] != n for stay in _STAYS)]


def changePitch(stayId: str, pitch: int):
    """Move a guest to another pitch."""
    _stay(stayId)["pitch"] = pitch


def changeDeparture(stayId: str, leaves: str):
    """Change the day on which a guest leaves (YYYY-MM-DD)."""
    _stay(stayId)["leaves"] = leaves


def setHookup(stayId: str, on: bool):
    """Switch a guest's electricity on or off."""
    _stay(stayId)["hookup"] = on


def notifyGuest(stayId: str, text: str):
    """Send a guest a text."""
    _sent.append((_stay(stayId)["guest"]["name"], text))
