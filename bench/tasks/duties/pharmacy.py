"""The dispensary of a village pharmacy."""

from dataclasses import dataclass, replace
from datetime import date


@dataclass
class Prescription:
    rx: str
    patient: str
    drug: str
    tablets: int
    repeats_left: int
    collect_by: date
    status: str


_SCRIPTS = {
    each.rx: each
    for each in [
        Prescription("RX-5102", "Edith Crane", "ramipril", 28, 3, date(2032, 3, 15), "ready"),
        Prescription("RX-5107", "Malik Osman", "metformin", 56, 0, date(2032, 3, 19), "waiting"),
        Prescription("RX-5111", "Joan Whitlock", "warfarin", 30, 5, date(2032, 3, 11), "ready"),
        Prescription("RX-5116", "Piotr Wrona", "metformin", 84, 2, date(2032, 3, 23), "waiting"),
        Prescription("RX-5120", "Carys Bevan", "amoxicillin", 21, 1, date(2032, 3, 17), "ready"),
    ]
}
_ALLERGIES = {"RX-5120": "penicillin", "RX-5107": "latex"}
_BOXES = {"ramipril": 14, "metformin": 3, "warfarin": 9, "amoxicillin": 22}


def prescriptions() -> list[Prescription]:
    """Those that nobody has collected yet."""
    return [replace(each) for each in _SCRIPTS.values()]


def allergy_record(rx: str) -> str:
    """What the patient of a prescription is allergic to."""
    return _ALLERGIES.get(_SCRIPTS[rx].rx, "none known")


def boxes_on_shelf() -> dict[str, int]:
    """Stock of each drug."""
    return dict(_BOXES)


def mark_ready(rx: str) -> None:
    """It is bagged, and can be collected."""
    _SCRIPTS[rx].status = "ready"


def mark_collected(rx: str) -> None:
    """The patient has taken it home."""
    _SCRIPTS[rx].status = "collected"


def hold_until(rx: str, collect_by: date) -> None:
    """Change the last day for collecting it."""
    _SCRIPTS[rx].collect_by = collect_by


def set_repeats(rx: str, repeats_left: int) -> None:
    _SCRIPTS[rx].repeats_left = repeats_left


def order_from_wholesaler(drug: str, boxes: int) -> str:
    """Order stock."""
    return f"{boxes} boxes of {drug} on tomorrow's van"


def sms_patient(rx: str, body: str) -> None:
    """Text the patient of a prescription."""
