"""A translation agency. Pydantic models, a search, and references as keys."""
from datetime import date
from typing import Literal

from pydantic import BaseModel

Language = Literal["de", "fr", "ja", "pt"]


class Brief(BaseModel):
    target: Language
    words: int
    certified: bool = False


class Order(BaseModel):
    ref: str
    client: str
    document: str
    target: Language
    words: int
    deadline: date
    linguist: str | None = None
    delivered: bool = False


class Linguist(BaseModel):
    handle: str
    name: str
    language: Language
    pence_per_word: int


_orders = [
    Order(ref="Q-2201", client="Norvik Boats", document="Owner's manual", target="de", words=12000, deadline=date(2027, 5, 28), linguist="ubrandt"),
    Order(ref="Q-2204", client="Maple Clinic", document="Consent form", target="pt", words=900, deadline=date(2027, 5, 12)),
    Order(ref="Q-2207", client="Pixelhaus", document="Game dialogue", target="ja", words=7500, deadline=date(2027, 6, 15), linguist="kmori"),
    Order(ref="Q-2209", client="Norvik Boats", document="Warranty terms", target="fr", words=1600, deadline=date(2027, 5, 14)),
]
_linguists = [
    Linguist(handle="ubrandt", name="Ute Brandt", language="de", pence_per_word=11),
    Linguist(handle="kmori", name="Kenji Mori", language="ja", pence_per_word=15),
    Linguist(handle="cpetit", name="Claire Petit", language="fr", pence_per_word=12),
    Linguist(handle="yroux", name="Yann Roux", language="fr", pence_per_word=9),
    Linguist(handle="rcosta", name="Rita Costa", language="pt", pence_per_word=10),
]
_letters = []


def _order(ref):
    for order in _orders:
        if order.ref == ref:
            return order
    raise LookupError(f"No order {ref}")


def search_orders(text: str = "") -> list[Order]:
    """Open orders whose client or document holds the text."""
    return [o.model_copy() for o in _orders if not o.delivered and text.lower() in f"{o.client} {o.document}".lower()]


def roster() -> list[Linguist]:
    """Our freelancers and their rates."""
    return list(_linguists)


def create_order(client: str, document: str, brief: Brief, deadline: date) -> Order:
    """Accept a new piece of work."""
    _orders.append(Order(ref=f"Q-{2206 + len(_orders)}", client=client, document=document, target=brief.target, words=brief.words, deadline=deadline))
    return _orders[-1].model_copy()


def allocate(ref: str, handle: str) -> None:
    """Put a freelancer on an order."""
    if handle not in {each.handle for each in _linguists}:
        raise LookupError(f"No freelancer {handle}")
    _order(ref).linguist = handle


def move_deadline(ref: str, deadline: date) -> None:
    """Change when an order is due."""
    _order(ref).deadline = deadline


def deliver(ref: str) -> None:
    """Hand the finished translation to the client, which closes the order."""
    _order(ref).delivered = True


def write_to_linguist(handle: str, body: str) -> None:
    """Email a freelancer."""
    _letters.append((next(each.name for each in _linguists if each.handle == handle), body))
