"""The bikes that we rent out at the harbour. Prices are in euros a day."""

_BIKES = {b[0]: dict(zip(("id", "model", "kind", "rack", "km", "price", "state"), b)) for b in [
    (301, "Kestrel Tour", "touring", "pier", 2140, 18, "ready"), (305, "Marmot Cargo", "cargo", "market", 860, 32, "ready"),
    (312, "Swift Volt", "electric", "pier", 3475, 29, "ready"), (318, "Pipit Junior", "child", "station", 410, 9, "ready"),
    (324, "Osprey Volt", "electric", "station", 1290, 31, "out"), (330, "Wren City", "touring", "market", 4020, 14, "ready"),
    (337, "Tern Fold", "touring", "pier", 655, 16, "out")]}
_HIRES = {301: [("Ilse", 54), ("Joao", 36)], 312: [("Petra", 87), ("Amir", 29), ("Noor", 116)], 324: [("Viggo", 62)]}
_RACKS = ["pier", "market", "station"]
_STAFF = ["lotte", "emeka", "sven"]
_OUTBOX = []

def _one_of(value, options, what):
    if str(value).lower() not in options:
        raise ValueError(f"There is no {what} {value!r}. We have: {', '.join(options)}")
    return value.lower()

def _bike(bike_id):
    if bike_id not in _BIKES:
        raise KeyError(f"no bike {bike_id!r}")
    return _BIKES[bike_id]

def fleet(rack: str | None = None) -> list[dict]:
    """All bikes, or those that belong at one rack."""
    rack = rack and _one_of(rack, _RACKS, "rack")
    return [dict(b) for b in _BIKES.values() if not rack or b["rack"] == rack]

def find_bike(model: str) -> list[dict]:
    """Bikes whose model name contains the text."""
    return [dict(b) for b in _BIKES.values() if model.lower() in b["model"].lower()]

def hires(bike_id: int) -> list[dict]:
    """Who has hired a bike this season, and what they paid."""
    return [{"customer": name, "paid": paid} for name, paid in _HIRES.get(_bike(bike_id)["id"], [])]

def lock_code(bike_id: int) -> str:
    """The combination of a bike's lock."""
    return str(_bike(bike_id)["id"] * 23 + 7)

def harbour_wind() -> dict:
    """The wind right now."""
    return {"knots": 17, "direction": "southwest"}

def relocate(bike_id: int, rack: str) -> None:
    """Have a bike taken to another rack."""
    _bike(bike_id)["rack"] = _one_of(rack, _RACKS, "rack")

def workshop(bike_id: int) -> dict:
    """Take a bike out of service for maintenance."""
    _bike(bike_id)["state"] = "workshop"
    return {"id": bike_id, "state": "workshop"}

def reprice(bike_id: int, price: float) -> dict:
    """Change what a bike costs a day."""
    _bike(bike_id)["price"] = price
    return {"id": bike_id, "price": price}

def opening_hour(rack: str, hour: int) -> None:
    """Set the hour at which a rack opens."""
    _OUTBOX.append((_one_of(rack, _RACKS, "rack"), hour))

def sms(colleague: str, body: str) -> str:
    """Text a colleague."""
    _OUTBOX.append((_one_of(colleague, _STAFF, "colleague"), body))
    return "delivered"
