"""A thin client of a taxi firm's dispatch service."""

_RIDES = {
    "r_401": ("Edith Crane", "Station", "Infirmary", "10:15", 1, 9.5, "d_2"),
    "r_404": ("Malachy Boyd", "Elm Court", "Airport", "11:00", 4, 48.0, None),
    "r_407": ("Sunita Rao", "Town Hall", "Airport", "13:30", 2, 45.0, "d_5"),
    "r_409": ("Oskar Lind", "Harbour Inn", "Golf Club", "15:45", 6, 21.0, None),
}
_KEYS = ("passenger", "pickup", "destination", "time", "seats", "fare", "driverId")
_STORE = {key: {"rideId": key, **dict(zip(_KEYS, values, strict=True))} for key, values in _RIDES.items()}
_DRIVERS = [
    {"driverId": "d_2", "name": "Winston", "car": "saloon", "phone": "555-0142"},
    {"driverId": "d_5", "name": "Agnes", "car": "estate", "phone": "555-0177"},
    {"driverId": "d_8", "name": "Jamal", "car": "minibus", "phone": "555-0119"},
]


def _request(method, path, body=None):
    resource, _, key = path.strip("/").partition("/")
    if method == "GET":
        results = _DRIVERS if resource == "drivers" else list(_STORE.values())
        return {"count": len(results), "next": None, "results": results}
    if method == "POST":
        _STORE["r_412"] = {"rideId": "r_412", "seats": 1, "fare": 0.0, "driverId": None, **body}
        return _STORE["r_412"]
    if key not in _STORE:
        raise RuntimeError(f"404 Not Found: {path}")
    if method == "DELETE":
        return _STORE.pop(key) and {}
    _STORE[key].update(body)
    return _STORE[key]


def getRides():
    """Today's rides."""
    return _request("GET", "/rides")


def getDrivers():
    """The drivers on shift."""
    return _request("GET", "/drivers")


def createRide(passenger: str, pickup: str, destination: str, time: str):
    """Book a ride for today. The time is HH:MM."""
    return _request(
        "POST", "/rides", {"passenger": passenger, "pickup": pickup, "destination": destination, "time": time}
    )


def dispatchDriver(rideId: str, driverId: str):
    """Give a ride to a driver."""
    return _request("PATCH", f"/rides/{rideId}", {"driverId": driverId})


def changePickupTime(rideId: str, time: str):
    """Move a ride to another time, HH:MM."""
    return _request("PATCH", f"/rides/{rideId}", {"time": time})


def setFare(rideId: str, fare: float):
    """Set the agreed fare."""
    return _request("PATCH", f"/rides/{rideId}", {"fare": fare})


def cancelRide(rideId: str):
    """Cancel a ride."""
    return _request("DELETE", f"/rides/{rideId}")
