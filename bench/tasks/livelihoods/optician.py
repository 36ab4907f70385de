"""The spectacle orders of an optician, in a SQLite file. The table is too long to be shown whole."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

_FOLDER = tempfile.TemporaryDirectory()
_DB = Path(_FOLDER.name) / "orders.db"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS orders (
    id INTEGER PRIMARY KEY, patient TEXT, phone TEXT, frame TEXT, lens TEXT, price REAL, paid REAL DEFAULT 0,
    status TEXT DEFAULT 'ordered', lab TEXT, created_at TEXT
);
"""
_ORDERS = """Alma Reyes|Oslo tortoise|varifocal|310|310|collected|Brightline
Bertil Noren|Metro steel|single vision|129|129|collected|Optilab
Carys Pugh|Juno rose|single vision|149|149|collected|Optilab
Dev Malhotra|Harbour navy|bifocal|215|215|collected|Brightline
Edna Whitlock|Juno gold|varifocal|342|342|collected|Brightline
Femi Adebayo|Metro black|single vision|119|119|collected|Optilab
Gita Raman|Oslo clear|reading|79|79|collected|Optilab
Hugh Tennant|Pilot gunmetal|varifocal|365|365|collected|Brightline
Ilse Brandt|Juno rose|bifocal|205|205|collected|Optilab
Jonah Marsh|Kids flex blue|single vision|65|65|collected|Optilab
Keiko Mori|Harbour green|reading|85|85|collected|Optilab
Lionel Sharpe|Pilot gold|varifocal|420|200|ready|Brightline
Maeve Dunne|Oslo tortoise|single vision|135|135|ready|Optilab
Nils Aberg|Metro steel|bifocal|198|50|at lab|Optilab
Oona Keane|Juno gold|varifocal|330|100|at lab|Brightline
Pavel Zelenka|Harbour navy|single vision|142|142|at lab|Optilab
Quentin Ashby|Pilot gunmetal|reading|92|0|ordered|Optilab
Rosa Cardenas|Oslo clear|varifocal|298|298|ready|Brightline
Stig Holm|Metro black|single vision|125|60|ordered|Optilab
Tamsin Vale|Kids flex red|single vision|70|70|at lab|Brightline
Umar Siddiqui|Harbour green|bifocal|210|0|ordered|Brightline
Vera Lindt|Juno rose|reading|88|88|at lab|Optilab"""


def _connect():
    connection = sqlite3.connect(_DB)
    connection.row_factory = sqlite3.Row
    connection.executescript(_SCHEMA)
    return connection


def _run(sql, parameters=()):
    with closing(_connect()) as connection:
        cursor = connection.execute(sql, parameters)
        rows = [dict(row) for row in cursor.fetchall()]
        connection.commit()
    return rows


for _at, _line in enumerate(_ORDERS.splitlines()):
    _patient, *_rest = _line.split("|")
    _run(
        "INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (501 + _at, _patient, f"555-01{30 + _at}", *_rest, f"2038-04-{_at + 1:02} 10:{10 + _at}:00"),
    )


def get_orders(status: str | None = None) -> list[dict]:
    """Spectacle orders.

    Args:
        status: ordered, at lab, ready or collected.
    """
    if status:
        return _run("SELECT * FROM orders WHERE status = ?", (status,))
    return _run("SELECT * FROM orders")


def create_order(patient: str, frame: str, lens: str, price: float) -> str:
    """Take a new order."""
    sql = "INSERT INTO orders (patient, frame, lens, price) VALUES (?, ?, ?, ?) RETURNING id"
    return f"Order {_run(sql, (patient, frame, lens, price))[0]['id']} created"


def update_order(order_id: int, status: str | None = None, lab: str | None = None, price: float | None = None) -> dict:
    """Change an order.

    Args:
        status: ordered, at lab, ready or collected.
    """
    sql = "UPDATE orders SET status = coalesce(?, status), lab = coalesce(?, lab), price = coalesce(?, price)"
    return _run(f"{sql} WHERE id = ? RETURNING *", (status, lab, price, order_id))[0]


def take_payment(order_id: int, amount: float) -> dict:
    """Record a payment towards an order."""
    return _run("UPDATE orders SET paid = paid + ? WHERE id = ? RETURNING id, paid", (amount, order_id))[0]


def text_patient(phone: str, message: str) -> str:
    """Send a text message."""
    return "sent"
