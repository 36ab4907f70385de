"""Planning a wedding. Dicts keyed by name, and Google docstrings."""

GUESTS = {
    "Ingrid Moe": {"rsvp": "yes", "table": 1, "diet": "vegan"},
    "Tariq Aziz": {"rsvp": "waiting", "table": None, "diet": ""},
    "Lena Fuchs": {"rsvp": "yes", "table": 2, "diet": ""},
    "Paolo Ricci": {"rsvp": "no", "table": None, "diet": ""},
    "Hana Sato": {"rsvp": "waiting", "table": None, "diet": "no nuts"},
    "Dev Kapoor": {"rsvp": "yes", "table": 2, "diet": "vegan"},
}
SUPPLIERS = {
    "Bloom & Stem": {"service": "florist", "quoted": 850, "paid": 200},
    "The Tin Whistles": {"service": "band", "quoted": 1400, "paid": 1400},
    "Fig Kitchen": {"service": "caterer", "quoted": 5200, "paid": 1000},
}
SENT = []


def _guest(name):
    if name not in GUESTS:
        raise KeyError(f"{name} is not on the list")
    return GUESTS[name]


def guest_list():
    """Everyone who is invited."""
    return [{"name": name, **facts} for name, facts in GUESTS.items()]


def supplier_accounts():
    """What each supplier quoted, and what they have had so far."""
    return {name: dict(facts) for name, facts in SUPPLIERS.items()}


def invite(name: str, diet: str = ""):
    """Put somebody on the guest list."""
    GUESTS[name] = {"rsvp": "waiting", "table": None, "diet": diet}


def record_rsvp(name: str, coming: bool):
    """Note a guest's reply.

    Args:
        name: The guest's full name.
        coming: Whether they accept.
    """
    _guest(name)["rsvp"] = "yes" if coming else "no"


def seat(name: str, table: int):
    """Place a guest at a table."""
    _guest(name)["table"] = table


def pay_supplier(supplier: str, amount: float):
    """Transfer money to a supplier.

    Args:
        supplier: Its trading name.
        amount: In pounds.
    """
    SUPPLIERS[supplier]["paid"] += amount
    return f"{supplier} has now had {SUPPLIERS[supplier]['paid']}"


def message_guest(name: str, text: str):
    """Send a guest a message."""
    _guest(name)
    SENT.append((name, text))
