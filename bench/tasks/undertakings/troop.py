"""A scout troop that is kept in a spreadsheet."""

import csv
import io

_sheet = io.StringIO(
    "Name,Patrol,Age,Subs Owed,Camp Form\n"
    "Ada Fenwick,Otters,12,15,yes\n"
    "Bilal Rashid,Kestrels,13,0,no\n"
    "Cora Lindsay,Otters,11,30,no\n"
    "Dylan Pryce,Badgers,14,0,yes\n"
    "Esme Okonkwo,Kestrels,12,45,yes\n"
    "Fergus Tait,Badgers,10,15,no\n"
)


def _load():
    _sheet.seek(0)
    return list(csv.DictReader(_sheet))


def _save(rows):
    _sheet.seek(0)
    _sheet.truncate()
    writer = csv.DictWriter(_sheet, rows[0].keys())
    writer.writeheader()
    writer.writerows(rows)


def _put(name, column, value):
    rows = _load()
    for row in rows:
        if row["Name"] == name:
            row[column] = value
            _save(rows)
            return "OK"
    return f"Error: no scout called {name}"


def roll():
    """Everyone in the troop."""
    return _load()


def join_troop(name, age):
    """Add a new scout."""
    _save([*_load(), {"Name": name, "Patrol": "", "Age": age, "Subs Owed": 0, "Camp Form": "no"}])
    return "OK"


def change_patrol(name, patrol):
    """Put a scout in a patrol."""
    return _put(name, "Patrol", patrol)


def set_subs_owed(name, pounds):
    """Set how much a scout owes."""
    return _put(name, "Subs Owed", pounds)


def camp_form_returned(name):
    """Tick off a scout's permission form."""
    return _put(name, "Camp Form", "yes")


def text_parent(name, message):
    """Text a scout's parent."""
    print(f"To the parent of {name}: {message}")
    return "OK"
