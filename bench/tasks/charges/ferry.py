"""Bookings for an island ferry, in SQLite."""

import sqlite3

_db = sqlite3.connect(":memory:", check_same_thread=False)
_db.row_factory = sqlite3.Row
_db.executescript("""
    CREATE TABLE sailings (id INTEGER PRIMARY KEY, departs TEXT, vessel TEXT, skipper TEXT);
    CREATE TABLE bookings (id INTEGER PRIMARY KEY, surname TEXT, sailing_id INT, people INT, vehicle TEXT, boarded INT);
    INSERT INTO sailings VALUES (1, '08:15', 'Isle Maid', 'Donal Rourke'), (2, '12:40', 'Shearwater', 'Kirsty Bain'),
        (3, '17:30', 'Isle Maid', 'Angus Weir');
    INSERT INTO bookings VALUES (641, 'Lindgren', 2, 4, 'camper', 0), (644, 'Achebe', 3, 2, 'none', 0),
        (650, 'Moretti', 2, 1, 'van', 0), (652, 'Drummond', 3, 7, 'none', 0), (657, 'Vass', 1, 3, 'car', 1);
""")


def _write(sql: str, *values) -> int:
    with _db:
        cursor = _db.execute(sql, values)
    if not cursor.rowcount:
        raise ValueError("no such booking")
    return cursor.lastrowid


def todays_sailings() -> list[dict]:
    """The timetable for today."""
    return [dict(row) for row in _db.execute("SELECT * FROM sailings")]


def todays_bookings() -> list[dict]:
    """Everyone who is booked today."""
    return [dict(row) for row in _db.execute("SELECT * FROM bookings")]


def new_booking(surname: str, sailing_id: int, people: int) -> int:
    """Book a party on foot, and return the booking's id."""
    return _write("INSERT INTO bookings VALUES (NULL, ?, ?, ?, 'none', 0)", surname, sailing_id, people)


def rebook(booking_id: int, sailing_id: int) -> str:
    """Put a booking on another sailing."""
    _write("UPDATE bookings SET sailing_id = ? WHERE id = ?", sailing_id, booking_id)
    return "rebooked"


def resize_party(booking_id: int, people: int) -> str:
    """Change how many are travelling."""
    _write("UPDATE bookings SET people = ? WHERE id = ?", people, booking_id)
    return "saved"


def add_vehicle(booking_id: int, vehicle: str) -> str:
    """Take a car, van or camper along."""
    _write("UPDATE bookings SET vehicle = ? WHERE id = ?", vehicle, booking_id)
    return "saved"


def board(booking_id: int) -> str:
    """Tick a party off as on board."""
    _write("UPDATE bookings SET boarded = 1 WHERE id = ?", booking_id)
    return "saved"
