"""The client of a golf course's watering system."""

_ZONES = {
    "z1": {"zoneId": "z1", "label": "Putting green", "section": "east", "minutesPerDay": 20, "autoMode": True, "moisture": 41},
    "z2": {"zoneId": "z2", "label": "Driving range", "section": "west", "minutesPerDay": 35, "autoMode": True, "moisture": 18},
    "z3": {"zoneId": "z3", "label": "Clubhouse lawn", "section": "east", "minutesPerDay": 10, "autoMode": False, "moisture": 27},
    "z4": {"zoneId": "z4", "label": "Ninth fairway", "section": "west", "minutesPerDay": 45, "autoMode": True, "moisture": 55},
    "z5": {"zoneId": "z5", "label": "Rose border", "section": "north", "minutesPerDay": 15, "autoMode": False, "moisture": 12},
}
_USED = {"z1": 5200, "z2": 14800, "z3": 900, "z4": 21000, "z5": 640}


def getZones() -> dict:
    """Fetch all zones."""
    return {"count": len(_ZONES), "zones": [dict(zone) for zone in _ZONES.values()]}


def getUsage(zoneId: str) -> dict:
    """Fetch a zone's water use for the past week."""
    return {"zoneId": zoneId, "litres": _USED[zoneId]}


def startWatering(zoneId: str, minutes: int = 10) -> dict:
    """Open a zone's valves now."""
    return {"status": "running", "zoneId": _ZONES[zoneId]["zoneId"]}


def setDailyMinutes(zoneId: str, minutesPerDay: int) -> dict:
    """Set how long a zone is watered each day."""
    _ZONES[zoneId]["minutesPerDay"] = minutesPerDay
    return {"status": "ok"}


def setAutoMode(zoneId: str, enabled: bool) -> dict:
    """Let the controller water a zone by itself, or stop it from doing so."""
    _ZONES[zoneId]["autoMode"] = enabled
    return {"status": "ok"}


def renameZone(zoneId: str, label: str) -> dict:
    """Give a zone another label."""
    _ZONES[zoneId]["label"] = label
    return {"status": "ok"}
