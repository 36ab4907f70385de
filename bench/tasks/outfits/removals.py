"""A removal firm's diary, without type hints."""

_MOVES = [
    {"ref": "M-71", "customer": "Harriet Oyelaran", "to": "Leeds", "date": "2029-09-19", "crew": 3, "quote": 880, "deposit_paid": True},
    {"ref": "M-74", "customer": "Julian Strand", "to": "Bath", "date": "2029-09-21", "crew": 2, "quote": 540, "deposit_paid": False},
    {"ref": "M-75", "customer": "Mei Tanaka", "to": "Leeds", "date": "2029-09-25", "crew": 2, "quote": 610, "deposit_paid": True},
    {"ref": "M-79", "customer": "Owen Pritchard", "to": "Truro", "date": "2029-10-02", "crew": 4, "quote": 1450, "deposit_paid": False},
]
_INVENTORIES = {"M-71": ["piano", "two beds", "30 boxes"], "M-74": ["sofa", "bicycle", "12 boxes"]}


def _move(ref):
    for move in _MOVES:
        if move["ref"] == ref:
            return move
    raise LookupError(f"unknown ref {ref}")


def upcoming_moves():
    """The booked moves."""
    return _MOVES


def inventory_for(ref):
    """What a customer is taking."""
    return _INVENTORIES.get(_move(ref)["ref"], [])


def reschedule(ref, date):
    """Move a job to another date (YYYY-MM-DD)."""
    _move(ref)["date"] = date


def set_crew(ref, crew):
    """Set how many people work on a job."""
    _move(ref)["crew"] = crew


def update_quote(ref, quote):
    """Change the price of a job."""
    _move(ref)["quote"] = quote


def record_deposit(ref):
    """Note that the deposit has come in."""
    _move(ref)["deposit_paid"] = True


def cancel_move(ref):
    """Take a job out of the diary."""
    _MOVES.remove(_move(ref))


def text_customer(ref, message):
    """Send the customer an SMS."""
    _move(ref).setdefault("texts", []).append(message)
