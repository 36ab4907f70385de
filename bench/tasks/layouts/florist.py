"""A florist. Orders hold nested records, and the stock comes as a printed report."""

ORDERS = [
    {"order_id": 601, "customer": {"name": "Imogen Tate", "town": "Ludlow"}, "total": 48, "paid": True, "driver": None},
    {"order_id": 604, "customer": {"name": "Farid Nassar", "town": "Clun"}, "total": 120, "paid": False, "driver": "Bea"},
    {"order_id": 607, "customer": {"name": "Wanda Kowal", "town": "Ludlow"}, "total": 35, "paid": False, "driver": None},
    {"order_id": 609, "customer": {"name": "Otto Lindgren", "town": "Bucknell"}, "total": 76, "paid": True, "driver": "Sol"},
]
STEMS = {"roses": 140, "tulips": 18, "peonies": 64, "freesias": 9}
sent = []


def _order(order_id):
    return next(order for order in ORDERS if order["order_id"] == order_id)


def list_orders() -> list[dict]:
    """Today's orders."""
    return ORDERS


def stock_report() -> str:
    """The stems in the cold room."""
    return "\n".join(f"{flower}: {count} stems" for flower, count in STEMS.items())


def assign_driver(order_id: int, driver: str) -> None:
    """Give an order to a driver."""
    _order(order_id)["driver"] = driver


def mark_paid(order_id: int) -> None:
    """Note that an order has been paid for."""
    _order(order_id)["paid"] = True


def reorder(flower: str, stems: int) -> str:
    """Order more stems from the wholesaler."""
    STEMS[flower] += stems
    return "ordered"


def text_driver(driver: str, message: str) -> None:
    """Send a driver a text."""
    sent.append((driver, message))
