"""The client of a service that runs a shopping centre's display screens."""

_SCREENS = [
    {"screenId": "scr_a4", "location": "Food court", "playlist": "menus", "brightness": 80, "online": True, "uptimeDays": 41},
    {"screenId": "scr_b1", "location": "East entrance", "playlist": "welcome", "brightness": 100, "online": True, "uptimeDays": 7},
    {"screenId": "scr_b9", "location": "Lift lobby", "playlist": "adverts", "brightness": 50, "online": False, "uptimeDays": 0},
    {"screenId": "scr_c2", "location": "Cinema foyer", "playlist": "adverts", "brightness": 40, "online": True, "uptimeDays": 96},
    {"screenId": "scr_d7", "location": "Loading bay", "playlist": "safety", "brightness": 70, "online": False, "uptimeDays": 0},
]


def _screen(key):
    for screen in _SCREENS:
        if screen["screenId"] == key:
            return screen
    raise LookupError("404: screen not found")


def getScreens() -> dict:
    """Every screen in the centre."""
    return {"screens": [dict(screen) for screen in _SCREENS], "total": len(_SCREENS)}


def getDiagnostics(screenId: str) -> dict:
    """A screen's firmware and panel temperature."""
    return {"firmware": "4.2.1", "temperatureC": 23 + _screen(screenId)["brightness"] // 5}


def setPlaylist(screenId: str, playlist: str) -> None:
    """Choose what a screen shows: menus, welcome, adverts or safety."""
    _screen(screenId)["playlist"] = playlist


def setBrightness(screenId: str, brightness: int) -> None:
    """Set a screen's brightness, from 0 to 100."""
    _screen(screenId)["brightness"] = brightness


def rebootScreen(screenId: str) -> None:
    """Switch a screen off and on again."""
    _screen(screenId)["uptimeDays"] = 0


def showBanner(screenId: str, text: str) -> None:
    """Scroll a line of text along the bottom of a screen."""
    _screen(screenId)["banner"] = text
