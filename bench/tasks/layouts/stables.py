"""A livery yard. Results are mappings keyed by name."""

HORSES = {
    "Biscuit": {"owner": "Carys", "field": "top", "hay_kg": 6, "shod": True},
    "Major": {"owner": "Declan", "field": "top", "hay_kg": 9, "shod": False},
    "Pepper": {"owner": "Carys", "field": "river", "hay_kg": 5, "shod": False},
    "Storm": {"owner": "Yusuf", "field": "orchard", "hay_kg": 11, "shod": True},
}
OWED = {"Carys": 140, "Declan": 0, "Yusuf": 385}
outbox = []


def get_horses() -> dict:
    """Every horse on the yard."""
    return {name: dict(horse) for name, horse in HORSES.items()}


def get_balances() -> dict[str, int]:
    """What each owner owes."""
    return dict(OWED)


def move_horse(horse: str, field: str):
    """Turn a horse out in another field."""
    HORSES[horse]["field"] = field


def set_hay(horse: str, hay_kg: int):
    """Change a horse's daily hay."""
    HORSES[horse]["hay_kg"] = hay_kg


def book_farrier(horse: str):
    """Put a horse on the farrier's list."""
    HORSES[horse]["booked"] = True


def record_payment(owner: str, amount: int):
    """Take a payment off an owner's balance."""
    OWED[owner] -= amount


def message_owner(owner: str, text: str):
    """Send an owner a message."""
    outbox.append((owner, OWED[owner], text))
