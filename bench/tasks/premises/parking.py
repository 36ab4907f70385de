"""Season permits for a car park, in SQLite."""
import sqlite3

_db = sqlite3.connect(":memory:", check_same_thread=False)
_db.row_factory = sqlite3.Row
_db.executescript("""
CREATE TABLE permits (permit_no INTEGER PRIMARY KEY, holder TEXT, plate TEXT, level INTEGER, monthly_fee REAL,
                      expires TEXT, electric INTEGER);
INSERT INTO permits VALUES
  (5101, 'Nadia Brandt', 'KM67 TRO', 1, 85, '2029-03-31', 1),
  (5104, 'Owen Castell', 'RJ19 BXA', 3, 60, '2029-02-28', 0),
  (5105, 'Yuki Morita', 'LV22 ENP', 2, 85, '2029-08-31', 1),
  (5109, 'Femi Adeyemi', 'WD15 HCU', 3, 55, '2029-05-31', 0),
  (5112, 'Carla Souza', 'PO70 ZKM', 2, 70, '2029-12-31', 0);
CREATE TABLE entries (permit_no INTEGER, day TEXT, gate TEXT);
INSERT INTO entries VALUES (5101, '2029-02-12', 'north'), (5104, '2029-01-23', 'south'), (5105, '2029-02-13', 'north'),
  (5109, '2029-02-09', 'river'), (5112, '2029-02-13', 'south');
""")


def _change(sql, *values):
    if not _db.execute(sql, values).rowcount:
        raise KeyError("no such permit")


def all_permits() -> list[dict]:
    """The season permits that are in force."""
    return [dict(row) | {"electric": bool(row["electric"])} for row in _db.execute("SELECT * FROM permits")]


def last_entry(permit_no: int) -> dict:
    """When a permit last opened a barrier, and which."""
    return dict(_db.execute("SELECT day, gate FROM entries WHERE permit_no = ?", (permit_no,)).fetchone())


def issue_permit(holder: str, plate: str) -> int:
    """Start a permit on level 3 at the standard fee. Returns its number."""
    values = holder, plate, 3, 60, "2029-12-31", 0
    return _db.execute("INSERT INTO permits VALUES (NULL, ?, ?, ?, ?, ?, ?)", values).lastrowid


def change_level(permit_no: int, level: int) -> None:
    """Let a permit park on another level."""
    _change("UPDATE permits SET level = ? WHERE permit_no = ?", level, permit_no)


def change_fee(permit_no: int, monthly_fee: float) -> None:
    """Set what a permit costs each month."""
    _change("UPDATE permits SET monthly_fee = ? WHERE permit_no = ?", monthly_fee, permit_no)


def change_plate(permit_no: int, plate: str) -> None:
    """Put another car on a permit."""
    _change("UPDATE permits SET plate = ? WHERE permit_no = ?", plate, permit_no)


def revoke_permit(permit_no: int) -> None:
    """End a permit at once."""
    _change("DELETE FROM permits WHERE permit_no = ?", permit_no)
