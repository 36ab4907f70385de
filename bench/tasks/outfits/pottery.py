"""A shared pottery studio, on SQLite."""
import sqlite3

_db = sqlite3.connect(":memory:", check_same_thread=False)
_db.row_factory = sqlite3.Row
_db.executescript("""
CREATE TABLE potters (potter_id INTEGER PRIMARY KEY, name TEXT, shelf INTEGER, clay_kg REAL);
INSERT INTO potters VALUES (11, 'Wren Adeyemi', 4, 12.5), (12, 'Tomasz Bielak', 7, 3), (15, 'Noreen Coyle', 2, 20),
    (18, 'Ravi Menon', 9, 1.5);
CREATE TABLE pieces (piece_id INTEGER PRIMARY KEY, what TEXT, potter_id INTEGER, stage TEXT, height_cm INTEGER);
INSERT INTO pieces VALUES (201, 'teapot', 11, 'bisque', 18), (204, 'salad bowl', 12, 'drying', 12),
    (205, 'tall vase', 15, 'glazed', 41), (209, 'butter dish', 11, 'glazed', 7), (212, 'planter', 18, 'drying', 26);
""")


def _rows(sql: str) -> list[dict]:
    return [dict(row) for row in _db.execute(sql)]


def get_potters() -> list[dict]:
    """The members, with their shelves and the clay that they have left."""
    return _rows("SELECT * FROM potters")


def get_pieces() -> list[dict]:
    """The work that is in the studio."""
    return _rows("SELECT * FROM pieces")


def log_piece(what: str, potter_id: int, height_cm: int) -> int:
    """Record a freshly thrown piece. Returns its piece_id."""
    sql = "INSERT INTO pieces (what, potter_id, stage, height_cm) VALUES (?, ?, 'drying', ?)"
    return _db.execute(sql, (what, potter_id, height_cm)).lastrowid


def set_stage(piece_id: int, stage: str) -> None:
    """Update a piece.

    Args:
        stage: drying, bisque, glazed or finished
    """
    _db.execute("UPDATE pieces SET stage = ? WHERE piece_id = ?", (stage, piece_id))


def load_kiln(piece_id: int) -> None:
    """Put a piece into the next firing."""
    _db.execute("UPDATE pieces SET stage = 'firing' WHERE piece_id = ?", (piece_id,))


def set_clay(potter_id: int, clay_kg: float) -> None:
    """Set how much clay a member has left."""
    _db.execute("UPDATE potters SET clay_kg = ? WHERE potter_id = ?", (clay_kg, potter_id))


def assign_shelf(potter_id: int, shelf: int) -> None:
    """Give a member another shelf."""
    _db.execute("UPDATE potters SET shelf = ? WHERE potter_id = ?", (shelf, potter_id))
