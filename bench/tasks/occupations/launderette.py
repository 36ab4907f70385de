"""The service washes of a launderette, kept as comma-separated text."""

import csv
import io

_FIELDS = ["ticket", "customer", "load", "kilos", "price", "stage", "shelf"]
_file = """ticket,customer,load,kilos,price,stage,shelf
3301,Moira Quigley,duvet,6,18,washing,
3302,Hotel Bellevue,towels,22,44,ready,B
3305,Tariq Osman,work shirts,4,12,waiting,
3306,Gail Prentice,curtains,9,30,drying,
3309,Riverside Rugby,team kit,15,33,waiting,
"""


def _read():
    return list(csv.DictReader(io.StringIO(_file)))


def _write(rows):
    global _file
    writer = csv.DictWriter(out := io.StringIO(), _FIELDS)
    writer.writeheader()
    writer.writerows(rows)
    _file = out.getvalue()


def _amend(ticket, **fields):
    rows = _read()
    if str(ticket) not in [row["ticket"] for row in rows]:
        raise LookupError(f"no ticket {ticket}")
    _write([row | fields if row["ticket"] == str(ticket) else row for row in rows])


def get_washes() -> list[dict]:
    """All the washes in the shop."""
    return _read()


def add_wash(customer: str, load: str, kilos: int) -> dict:
    """Take in a wash."""
    row = {"ticket": "3310", "customer": customer, "load": load, "kilos": kilos, "price": 0, "stage": "waiting"}
    _write([*_read(), row])
    return row


def update_stage(ticket: str, stage: str) -> None:
    """Move a wash on.

    Args:
        stage: waiting, washing, drying, ready or collected.
    """
    _amend(ticket, stage=stage)


def update_price(ticket: str, price: int) -> None:
    """Change the price of a wash, in pounds."""
    _amend(ticket, price=price)


def put_on_shelf(ticket: str, shelf: str) -> None:
    """Say on which shelf a wash is."""
    _amend(ticket, shelf=shelf)


def send_sms(ticket: str, text: str) -> str:
    """Text the customer of a wash."""
    return "queued"
