"""A neighbourhood's lending shed. Dataclasses, and tags as keys."""
from dataclasses import dataclass, replace
from datetime import date


@dataclass
class Item:
    tag: str
    label: str
    shelf: str
    deposit: float
    condition: str


@dataclass
class Loan:
    tag: str
    member_no: int
    due: date


_ITEMS = {i.tag: i for i in [
    Item("T-101", "Hammer drill", "A", 20, "good"), Item("T-102", "Hedge trimmer", "C", 25, "good"),
    Item("T-107", "Wallpaper steamer", "B", 10, "worn"), Item("T-113", "Extension ladder", "D", 30, "good"),
    Item("T-120", "Tile cutter", "B", 15, "worn"), Item("T-124", "Pressure washer", "C", 40, "good")]}
_MEMBERS = {301: "Aoife Brennan", 305: "Kwame Mensah", 312: "Sunita Rao", 318: "Bruno Keller"}
_LOANS = [Loan("T-102", 305, date(2027, 4, 9)), Loan("T-113", 312, date(2027, 4, 16)), Loan("T-120", 318, date(2027, 4, 6))]
_OUTBOX = []


def _item(tag):
    if tag not in _ITEMS:
        raise LookupError(f"unknown tag {tag}")
    return _ITEMS[tag]


def _loan(tag):
    for loan in _LOANS:
        if loan.tag == tag:
            return loan
    raise LookupError(f"{tag} is not out")


def inventory() -> list[Item]:
    """Everything the shed owns."""
    return [replace(item) for item in _ITEMS.values()]


def members() -> list[dict]:
    """The people who may borrow."""
    return [{"member_no": number, "name": name} for number, name in _MEMBERS.items()]


def open_loans() -> list[dict]:
    """What is out right now, with whom, and until when."""
    return [{"tag": x.tag, "label": _ITEMS[x.tag].label, "member_no": x.member_no, "member": _MEMBERS[x.member_no], "due": x.due} for x in _LOANS]


def lend(tag: str, member_no: int, due: date) -> Loan:
    """Hand an item to a member."""
    if any(loan.tag == _item(tag).tag for loan in _LOANS):
        raise ValueError(f"{tag} is already out")
    if member_no not in _MEMBERS:
        raise LookupError(f"unknown member {member_no}")
    _LOANS.append(Loan(tag, member_no, due))
    return _LOANS[-1]


def take_back(tag: str) -> None:
    """Note that a borrowed item has been returned."""
    _LOANS.remove(_loan(tag))


def extend_loan(tag: str, due: date) -> Loan:
    """Give a loan another due date."""
    _loan(tag).due = due
    return _loan(tag)


def set_deposit(tag: str, deposit: float) -> Item:
    """Change what a borrower must leave for an item."""
    _item(tag).deposit = deposit
    return replace(_item(tag))


def reshelve(tag: str, shelf: str) -> None:
    """Keep an item on another shelf."""
    _item(tag).shelf = shelf


def sms(member_no: int, body: str) -> str:
    """Text a member."""
    _OUTBOX.append((_MEMBERS[member_no], body))
    return "queued"
