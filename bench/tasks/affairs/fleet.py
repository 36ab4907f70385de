"""A courier firm's vans. SQLite, with number plates as keys."""
import sqlite3
from datetime import date

db = sqlite3.connect(":memory:", check_same_thread=False)
db.row_factory = sqlite3.Row
db.executescript("""
create table vans (plate text primary key, model text, driver text, miles int, mot_due text);
create table faults (id integer primary key, plate text, problem text, fixed int default 0);
create table visits (id integer primary key, plate text, day text);
insert into vans values ('KX19 RTU', 'Transit', 'Marta', 88200, '2027-06-02'), ('LB21 HWE', 'Sprinter', 'Idris', 54100, '2027-11-20'),
  ('YD68 PNA', 'Berlingo', 'Colm', 121500, '2027-05-21'), ('MT23 ZKO', 'Vivaro', null, 19800, '2028-02-11');
insert into faults values (11, 'KX19 RTU', 'left wing mirror cracked', 0), (12, 'YD68 PNA', 'clutch slipping', 0),
  (14, 'YD68 PNA', 'rear door sticks', 0), (15, 'LB21 HWE', 'wiper blade split', 1);
""")


def _change(sql, *values):
    cursor = db.execute(sql, values)
    if not cursor.rowcount:
        raise ValueError("no such record")
    return cursor.lastrowid


def list_vans() -> list[dict]:
    """The whole fleet."""
    return [dict(row) for row in db.execute("select * from vans")]


def outstanding_faults(plate: str | None = None) -> list[dict]:
    """Faults that are not fixed yet, of one van or of all."""
    return [dict(row) for row in db.execute("select id, plate, problem from faults where not fixed and plate = coalesce(?, plate)", (plate,))]


def report_fault(plate: str, problem: str) -> int:
    """Note something wrong with a van. Returns the fault's id."""
    return _change("insert into faults (plate, problem) select plate, ? from vans where plate = ?", problem, plate)


def close_fault(fault_id: int) -> None:
    """Mark a fault as fixed."""
    _change("update faults set fixed = 1 where id = ?", fault_id)


def set_mileage(plate: str, miles: int) -> None:
    """Store the odometer reading."""
    _change("update vans set miles = ? where plate = ?", miles, plate)


def assign_driver(plate: str, driver: str) -> None:
    """Give a van to a driver."""
    _change("update vans set driver = ? where plate = ?", driver, plate)


def book_garage(plate: str, day: date) -> int:
    """Reserve a day at the garage. Returns the visit's id."""
    return _change("insert into visits (plate, day) select plate, ? from vans where plate = ?", str(day), plate)


def cancel_garage(visit_id: int) -> None:
    """Give up a garage visit."""
    _change("delete from visits where id = ?", visit_id)
