"""An amateur theatre's box office. SQLite, with ids and a booking code."""
import sqlite3

con = sqlite3.connect(":memory:", check_same_thread=False)
con.row_factory = sqlite3.Row
con.executescript("""
create table performances (id integer primary key, play text, day text, price real, seats_left int);
create table bookings (code text primary key, performance_id int, customer text, seats int, paid int);
insert into performances values (31, 'The Seagull', '2027-05-14', 12, 40), (32, 'The Seagull', '2027-05-15', 14, 6),
  (35, 'Blithe Spirit', '2027-05-28', 10, 71), (36, 'Youth Showcase', '2027-06-05', 5, 0);
insert into bookings values ('7HQK', 31, 'Agnes Bell', 2, 1), ('M2XD', 32, 'Yusuf Demir', 4, 0),
  ('C9RW', 35, 'Noor Haddad', 3, 0), ('TT4B', 36, 'Owen Pryce', 5, 1);
""")


def _one(sql, *values):
    if not con.execute(sql, values).rowcount:
        raise LookupError("nothing matches")


def list_performances():
    """What is on, with the ticket price and the seats left."""
    return [dict(row) for row in con.execute("select * from performances")]


def list_bookings(customer: str = ""):
    """Bookings, of one customer or of all."""
    sql = "select b.*, p.play from bookings b join performances p on p.id = performance_id where customer like ?"
    return [dict(row) for row in con.execute(sql, (f"%{customer}%",))]


def book_seats(performance_id: int, customer: str, seats: int):
    """Reserve seats. Returns the booking's code."""
    _one("update performances set seats_left = seats_left - ? where id = ? and seats_left >= ?", seats, performance_id, seats)
    code = f"N{con.execute('select count(*) from bookings').fetchone()[0]}PV"
    con.execute("insert into bookings values (?, ?, ?, ?, 0)", (code, performance_id, customer, seats))
    return {"code": code}


def mark_paid(code: str):
    """Record that a booking has been paid for."""
    _one("update bookings set paid = 1 where code = ?", code)


def cancel_booking(code: str):
    """Cancel a booking."""
    _one("delete from bookings where code = ?", code)


def set_price(performance_id: int, price: float):
    """Set the price of a ticket, in pounds."""
    _one("update performances set price = ? where id = ?", price, performance_id)
