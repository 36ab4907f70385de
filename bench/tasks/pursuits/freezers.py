"""A laboratory's freezers. SQLite, with tubes known by their label."""
import sqlite3

db = sqlite3.connect(":memory:", check_same_thread=False)
db.row_factory = sqlite3.Row
db.executescript("""
create table samples (label text primary key, material text, owner text, freezer text, aliquots int);
create table faults (id integer primary key, freezer text, problem text, engineer text);
insert into samples values ('S-104', 'yeast lysate', 'Marta Sousa', 'Blue', 12), ('S-109', 'mouse serum', 'Declan Frost', 'Tall', 2),
  ('S-115', 'plasmid', 'Priya Nair', 'Blue', 30), ('S-121', 'antibody', 'Hugo Lemaire', 'Chest', 3);
insert into faults values (61, 'Blue', 'door seal is torn', null), (63, 'Tall', 'alarm keeps sounding', 'Coldline'),
  (64, 'Chest', 'lamp is out', null);
""")
outbox = []


def _change(sql, *values):
    cursor = db.execute(sql, values)
    if not cursor.rowcount:
        raise ValueError(f"no such record: {values[-1]}")
    return cursor.lastrowid


def list_samples():
    """Every sample, with its owner, its freezer and the aliquots that are left."""
    return [dict(row) for row in db.execute("select * from samples")]


def open_faults():
    """Faults that have not been fixed."""
    return [dict(row) for row in db.execute("select * from faults")]


def report_fault(freezer: str, problem: str) -> int:
    """Log a new fault, and return its id."""
    return _change("insert into faults (freezer, problem) values (?, ?)", freezer, problem)


def assign_engineer(fault_id: int, engineer: str):
    """Give a fault to a firm."""
    _change("update faults set engineer = ? where id = ?", engineer, fault_id)


def close_fault(fault_id: int):
    """Mark a fault as fixed."""
    _change("delete from faults where id = ?", fault_id)


def set_aliquots(label: str, aliquots: int):
    """Change how many aliquots of a sample are left."""
    _change("update samples set aliquots = ? where label = ?", aliquots, label)


def email_owner(label: str, message: str):
    """Write to whoever owns a sample."""
    _change("update samples set label = label where label = ?", label)
    outbox.append((label, message))
