"""An alterations shop. Dataclasses and an enum, with garments known by their docket."""
from dataclasses import dataclass
from datetime import date
from enum import Enum


class Stage(str, Enum):
    WAITING = "waiting"
    SEWING = "sewing"
    READY = "ready"


@dataclass
class Garment:
    docket: str
    item: str
    customer: str
    promised: date
    price: float
    stage: Stage = Stage.WAITING


RAIL = {
    each.docket: each
    for each in [
        Garment("D-402", "tweed jacket", "Morag Bain", date(2027, 10, 12), 38.0, Stage.READY),
        Garment("D-407", "bridesmaid dress", "Leila Haddad", date(2027, 10, 15), 65.0, Stage.SEWING),
        Garment("D-409", "jeans", "Paul Ennis", date(2027, 10, 13), 12.5),
        Garment("D-413", "velvet curtains", "Sunita Rao", date(2027, 10, 22), 90.0),
        Garment("D-416", "kilt", "Morag Bain", date(2027, 10, 20), 27.0, Stage.READY),
    ]
}
PHONES = {"Morag Bain": "07700 900114", "Leila Haddad": "07700 900127", "Paul Ennis": "07700 900133", "Sunita Rao": "07700 900152"}
texts = []


def on_the_rail() -> list[Garment]:
    """What is in the shop now."""
    return list(RAIL.values())


def phone_number(customer: str) -> str:
    """A customer's phone number, by full name."""
    return PHONES[customer]


def take_in(item: str, customer: str, price: float, promised: date) -> Garment:
    """Write a docket for a new job."""
    new = Garment(f"D-{417 + len(RAIL)}", item, customer, promised, price)
    RAIL[new.docket] = new
    return new


def set_stage(docket: str, stage: Stage) -> None:
    """Say how far a job has come."""
    RAIL[docket].stage = stage


def promise_for(docket: str, day: date) -> None:
    """Change the day for which a job is promised."""
    RAIL[docket].promised = day


def hand_over(docket: str) -> None:
    """The customer has collected it; it leaves the rail."""
    del RAIL[docket]


def send_sms(phone: str, text: str) -> None:
    """Send a text message."""
    texts.append((phone, text))
