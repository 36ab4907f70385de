"""A freelancer's invoices, in pydantic."""
from datetime import date
from typing import Literal

from pydantic import BaseModel


class Client(BaseModel):
    id: str
    name: str
    city: str


class Line(BaseModel):
    description: str
    hours: float
    rate: float


class Invoice(BaseModel):
    id: str
    client_id: str
    total: float
    due: date
    status: Literal["draft", "sent", "paid"]


CLIENTS = [
    Client(id="c1", name="Harbour Books", city="Cork"),
    Client(id="c2", name="Nimbus Dental", city="Leeds"),
    Client(id="c3", name="Orchard School", city="Bath"),
]
INVOICES = {
    invoice.id: invoice
    for invoice in [
        Invoice(id="INV-31", client_id="c1", total=600, due=date(2028, 5, 10), status="paid"),
        Invoice(id="INV-32", client_id="c2", total=1450, due=date(2028, 5, 28), status="sent"),
        Invoice(id="INV-33", client_id="c1", total=320, due=date(2028, 6, 1), status="sent"),
        Invoice(id="INV-34", client_id="c3", total=880, due=date(2028, 6, 30), status="draft"),
    ]
}


def list_clients() -> list[Client]:
    """Everyone I work for."""
    return CLIENTS


def list_invoices() -> list[Invoice]:
    """All invoices of this year."""
    return list(INVOICES.values())


def create_invoice(client_id: str, lines: list[Line]) -> Invoice:
    """Draft an invoice, due at the end of next month."""
    if all(client.id != client_id for client in CLIENTS):
        raise LookupError(f"no client {client_id}")
    total, key = sum(line.hours * line.rate for line in lines), f"INV-{31 + len(INVOICES)}"
    INVOICES[key] = Invoice(id=key, client_id=client_id, total=total, due=date(2028, 7, 31), status="draft")
    return INVOICES[key]


def send_invoice(invoice_id: str) -> None:
    """Mail a draft to its client."""
    INVOICES[invoice_id].status = "sent"


def mark_paid(invoice_id: str) -> None:
    """Record that the money has come in."""
    INVOICES[invoice_id].status = "paid"


def send_reminder(invoice_id: str) -> None:
    """Mail the client a reminder to pay."""
    print("Reminded about", INVOICES[invoice_id].id)


def set_due_date(invoice_id: str, due: date) -> None:
    """Change when an invoice must be paid."""
    INVOICES[invoice_id].due = due
