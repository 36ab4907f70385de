"""A music service's loans of instruments: a command-line script that prints, over a JSON file."""

import json
import tempfile
from pathlib import Path

_FOLDER = tempfile.TemporaryDirectory()
DATA_FILE = Path(_FOLDER.name) / "instruments.json"
_FIELDS = ("tag", "instrument", "pupil", "school", "fee", "due")
_FIRST = [
    ("MS-14", "cello", "Anouk Visser", "Highfield", "£24.00", "28/05/2038"),
    ("MS-17", "trumpet", "Bashir Noor", "St Luke's", "£9.50", "19/04/2038"),
    ("MS-21", "violin", "", "", "£12.00", ""),
    ("MS-22", "oboe", "Clara Finch", "Highfield", "£18.00", "16/07/2038"),
    ("MS-26", "flute", "Dylan Rees", "Parkside", "£11.00", "23/04/2038"),
    ("MS-30", "bassoon", "", "", "£30.00", ""),
]


def _load():
    if not DATA_FILE.exists():
        _save([dict(zip(_FIELDS, row, strict=True)) for row in _FIRST])
    with DATA_FILE.open(encoding="utf-8") as file:
        return json.load(file)


def _save(items):
    with DATA_FILE.open("w", encoding="utf-8") as file:
        json.dump(items, file)


def _change(tag, **fields):
    items = _load()
    for item in items:
        if item["tag"] == tag:
            item.update(fields)
            _save(items)
            return
    raise KeyError(tag)


def show_instruments():
    """Print every instrument."""
    print(f"{'Tag':<8}{'Instrument':<12}{'Pupil':<16}{'School':<12}{'Fee':<9}Due")
    print("-" * 67)
    for item in _load():
        print("{tag:<8}{instrument:<12}{pupil:<16}{school:<12}{fee:<9}{due}".format(**item))


def lend(tag, pupil, school):
    """Lend an instrument to a pupil."""
    _change(tag, pupil=pupil, school=school)
    print(f"{tag} lent to {pupil}.")


def hand_back(tag):
    """Record that an instrument has been returned."""
    _change(tag, pupil="", school="", due="")
    print(f"{tag} is back.")


def set_fee(tag, pounds):
    """Set the fee for a term."""
    _change(tag, fee=f"£{float(pounds):.2f}")
    print("Fee updated.")


def send_for_repair(tag, fault):
    """Book an instrument in with the repairer."""
    _change(tag, fault=fault)
    print("Repair booked.")
