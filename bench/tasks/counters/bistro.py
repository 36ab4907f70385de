"""A restaurant's reservations and menu, in SQLite."""
import sqlite3

DB = sqlite3.connect(":memory:", check_same_thread=False)
DB.row_factory = sqlite3.Row
DB.executescript("""
create table reservation(id integer primary key, guest, day, time, party_size, note);
create table dish(id integer primary key, name, course, price, available);
insert into reservation values (51,'Mrs Okonkwo','2028-06-07','19:00',4,'nut allergy'),
  (52,'Lars Dahl','2028-06-07','20:30',2,''),(55,'The Brandts','2028-06-08','18:00',7,'birthday'),
  (57,'Amelie Roux','2028-06-09','19:30',3,'');
insert into dish values (1,'Onion soup','starter',7.5,1),(2,'Grilled sardines','starter',9,1),
  (4,'Duck confit','main',24,1),(5,'Mushroom risotto','main',18,0),(8,'Lemon tart','dessert',8,1),
  (9,'Chocolate mousse','dessert',7,1);
""")


def reservations(day: str | None = None):
    """The reservations of a day (YYYY-MM-DD), or all that are to come."""
    return [dict(row) for row in DB.execute("select * from reservation where day = coalesce(?, day)", (day,))]


def menu():
    """Every dish, with its price in euros."""
    return [dict(row) for row in DB.execute("select * from dish")]


def add_reservation(guest: str, day: str, time: str, party_size: int):
    """Reserve a table. The day is YYYY-MM-DD and the time HH:MM. Returns the id."""
    query = "insert into reservation values (null, ?, ?, ?, ?, '')"
    return DB.execute(query, (guest, day, time, party_size)).lastrowid


def set_party_size(reservation_id: int, party_size: int):
    """Change how many are coming."""
    DB.execute("update reservation set party_size = ? where id = ?", (party_size, reservation_id))


def add_note(reservation_id: int, note: str):
    """Leave a note for the staff on a reservation."""
    DB.execute("update reservation set note = ? where id = ?", (note, reservation_id))


def cancel_reservation(reservation_id: int):
    """Give up a table."""
    DB.execute("delete from reservation where id = ?", (reservation_id,))


def set_price(dish_id: int, price: float):
    """Change what a dish costs."""
    DB.execute("update dish set price = ? where id = ?", (price, dish_id))


def set_available(dish_id: int, available: bool):
    """Say whether the kitchen can serve a dish."""
    DB.execute("update dish set available = ? where id = ?", (available, dish_id))
