"""A coach company's private hires, in SQLite."""

import sqlite3

_db = sqlite3.connect(":memory:", check_same_thread=False)
_db.row_factory = sqlite3.Row
_db.executescript("""
CREATE TABLE coaches (id INTEGER PRIMARY KEY, nickname TEXT, seats INTEGER, has_toilet INTEGER);
CREATE TABLE hires (
    id INTEGER PRIMARY KEY, client TEXT, destination TEXT, day TEXT, passengers INTEGER, quote INTEGER,
    coach_id INTEGER, state TEXT DEFAULT 'provisional'
);
INSERT INTO coaches VALUES (1, 'Bluebell', 53, 1), (2, 'Midge', 16, 0), (3, 'Duchess', 70, 1);
INSERT INTO hires VALUES
    (810, 'Fernlea Primary', 'Chester Zoo', '2039-06-09', 48, 520, 1, 'confirmed'),
    (811, 'Oakwood Bowls Club', 'Southport', '2039-06-11', 14, 260, 2, 'provisional'),
    (814, 'Kaur Wedding', 'Tatton Park', '2039-06-18', 66, 890, NULL, 'provisional'),
    (815, 'Marple Choir', 'Llandudno', '2039-06-18', 40, 610, 1, 'confirmed'),
    (819, 'Denton Scouts', 'Southport', '2039-06-25', 31, 430, NULL, 'provisional');
""")


def _update(hire_id, column, value):
    with _db:
        if not _db.execute(f"UPDATE hires SET {column} = ? WHERE id = ?", (value, hire_id)).rowcount:
            raise ValueError(f"No hire with id {hire_id}")
    return {"updated": hire_id}


def list_hires() -> list[dict]:
    """Upcoming hires."""
    return [dict(row) for row in _db.execute("SELECT * FROM hires ORDER BY day")]


def list_coaches() -> list[dict]:
    """The fleet."""
    return [dict(row) for row in _db.execute("SELECT * FROM coaches")]


def add_hire(client: str, destination: str, day: str, passengers: int) -> int:
    """Enter a new hire and return its id. The day is YYYY-MM-DD."""
    with _db:
        sql = "INSERT INTO hires (client, destination, day, passengers) VALUES (?, ?, ?, ?)"
        return _db.execute(sql, (client, destination, day, passengers)).lastrowid


def allocate_coach(hire_id: int, coach_id: int) -> dict:
    """Put a coach on a hire."""
    return _update(hire_id, "coach_id", coach_id)


def set_quote(hire_id: int, quote: int) -> dict:
    """Set the price of a hire, in pounds."""
    return _update(hire_id, "quote", quote)


def set_passengers(hire_id: int, passengers: int) -> dict:
    """Change how many are travelling."""
    return _update(hire_id, "passengers", passengers)


def confirm_hire(hire_id: int) -> dict:
    """Turn a provisional hire into a firm one."""
    return _update(hire_id, "state", "confirmed")
