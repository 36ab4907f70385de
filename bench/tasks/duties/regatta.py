"""The race office of a sailing club."""

_ENTRIES = [
    {"sail_no": 1184, "boat": "Mudlark", "helm": "Ewan Tait", "fleet": "slow", "handicap": 1140, "points": 9, "paid": True},
    {"sail_no": 2207, "boat": "Second Wind", "helm": "Bridget Oyelaran", "fleet": "fast", "handicap": 980, "points": 4, "paid": False},
    {"sail_no": 3351, "boat": "Teal", "helm": "Nils Aker", "fleet": "slow", "handicap": 1205, "points": 17, "paid": False},
    {"sail_no": 4090, "boat": "Halcyon", "helm": "Meera Pillai", "fleet": "fast", "handicap": 1010, "points": 6, "paid": True},
    {"sail_no": 4476, "boat": "Old Peculier", "helm": "Stan Hobb", "fleet": "slow", "handicap": 1090, "points": 12, "paid": False},
]
_FLEETS = [
    {"fleet": "fast", "start": "10:30", "officer": "Rhona Baird"},
    {"fleet": "slow", "start": "10:45", "officer": "Colm Feeney"},
]


def _entry(sail_no):
    for entry in _ENTRIES:
        if entry["sail_no"] == sail_no:
            return entry
    raise LookupError(f"no entry with sail number {sail_no}")


def entry_list() -> list[dict]:
    """The boats in the spring series."""
    return [dict(entry) for entry in _ENTRIES]


def fleet_starts() -> list[dict]:
    """When each fleet starts, and who runs it."""
    return [dict(fleet) for fleet in _FLEETS]


def enter_boat(boat: str, helm: str) -> dict:
    """Add an entry, in the slow fleet. It is given a sail number."""
    _ENTRIES.append({"sail_no": 5002, "boat": boat, "helm": helm, "fleet": "slow", "handicap": 1100, "points": 0, "paid": False})
    return {"sail_no": 5002}


def move_to_fleet(sail_no: int, fleet: str) -> None:
    """Race a boat in another fleet."""
    _entry(sail_no)["fleet"] = fleet


def set_handicap(sail_no: int, handicap: int) -> None:
    """Give a boat another rating."""
    _entry(sail_no)["handicap"] = handicap


def fee_received(sail_no: int) -> None:
    """Record that the entry fee is paid."""
    _entry(sail_no)["paid"] = True


def message_helm(sail_no: int, text: str) -> None:
    """Write to whoever steers a boat."""
    _entry(sail_no)
