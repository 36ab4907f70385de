"""A ski hire shop, on SQLite."""

import sqlite3
from contextlib import closing

_db = sqlite3.connect(":memory:", check_same_thread=False)
_db.row_factory = sqlite3.Row
_db.executescript(
    """
    CREATE TABLE hires (hire_id INTEGER PRIMARY KEY, guest TEXT, kit TEXT, boot_size INT, due TEXT, daily_eur INT, insured INT);
    INSERT INTO hires VALUES
        (501, 'Annika Roth', 'skis', 39, '2036-01-17', 32, 1),
        (502, 'Paolo Greco', 'snowboard', 44, '2036-01-15', 28, 0),
        (505, 'Hugh Mercer', 'skis', 46, '2036-01-20', 45, 0),
        (506, 'Lena Sauer', 'sledge', 35, '2036-01-13', 9, 0),
        (509, 'Kasia Wolny', 'snowboard', 38, '2036-01-18', 26, 1);
    """
)


def _write(sql, *values):
    with _db, closing(_db.execute(sql, values)) as cursor:
        if not cursor.rowcount:
            raise LookupError("no such hire")


def current_hires():
    """Everything that is out, and when it is due back."""
    return _db.execute("SELECT * FROM hires").fetchall()


def extend_hire(hire_id: int, due: str):
    """Change the day on which the kit is due back.

    Args:
        hire_id: The hire.
        due: The new day, as YYYY-MM-DD.
    """
    _write("UPDATE hires SET due = ? WHERE hire_id = ?", due, hire_id)


def exchange_boots(hire_id: int, boot_size: int):
    """Give a guest boots of another size."""
    _write("UPDATE hires SET boot_size = ? WHERE hire_id = ?", boot_size, hire_id)


def set_daily_rate(hire_id: int, daily_eur: int):
    """Set the price for a day."""
    _write("UPDATE hires SET daily_eur = ? WHERE hire_id = ?", daily_eur, hire_id)


def add_insurance(hire_id: int):
    """Cover the kit against damage and theft."""
    _write("UPDATE hires SET insured = 1 WHERE hire_id = ?", hire_id)


def return_kit(hire_id: int):
    """End a hire, as the kit is back in the shop."""
    _write("DELETE FROM hires WHERE hire_id = ?", hire_id)
