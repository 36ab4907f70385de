"""A bakery's wholesale round in SQLite."""
import sqlite3

db = sqlite3.connect(":memory:", check_same_thread=False)
db.row_factory = sqlite3.Row
db.executescript("""
create table shops (id integer primary key, name text, contact text, balance real, paused integer);
create table standing (id integer primary key, shop_id integer, bread text, loaves integer);
insert into shops values (3, 'Corner Deli', 'Mirela', 84.0, 0), (5, 'Station Kiosk', 'Owen', 0, 0), (8, 'Hotel Aurora', 'Thandi', 312.5, 0), (9, 'Green Fork', 'Lars', 41.0, 1);
insert into standing values (40, 3, 'sourdough', 12), (41, 3, 'rye', 4), (43, 5, 'baguette', 30), (46, 8, 'sourdough', 20), (47, 8, 'brioche', 16);
""")
mails = []


def _change(sql, *values):
    if not db.execute(sql, values).rowcount:
        raise LookupError("no such row")


def get_shops() -> list[dict]:
    """The shops that we deliver to, and what each owes."""
    return [dict(row) for row in db.execute("select * from shops")]


def get_standing_orders() -> list[dict]:
    """What goes out every morning."""
    return [dict(row) for row in db.execute("select s.id, p.name as shop, bread, loaves from standing s join shops p on p.id = shop_id")]


def set_loaves(order_id: int, loaves: int) -> None:
    """Change the size of a standing order."""
    _change("update standing set loaves = ? where id = ?", loaves, order_id)


def add_standing_order(shop_id: int, bread: str, loaves: int) -> int:
    """Start a new standing order."""
    return db.execute("insert into standing (shop_id, bread, loaves) values (?, ?, ?)", (shop_id, bread, loaves)).lastrowid


def pause_deliveries(shop_id: int, paused: bool = True) -> None:
    """Stop or restart a shop's deliveries."""
    _change("update shops set paused = ? where id = ?", paused, shop_id)


def email_shop(shop_id: int, body: str) -> None:
    """Write to a shop."""
    mails.append((shop_id, body))
