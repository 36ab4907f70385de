"""A lending library."""

from typing import Literal, TypedDict


class Member(TypedDict):
    card_number: str
    phone: str
    branch: str


class Loan(TypedDict):
    loan_id: str
    isbn: str
    days_late: int


class Book(TypedDict):
    title: str
    shelf: str
    pages: int


def find_member(surname: str) -> Member:
    """Find a library member by surname."""
    known = {"Novak": ("C-310", "555-0141", "Harbour"), "Ito": ("C-877", "555-0178", "Hillside")}
    card, phone, branch = known[surname.title()]
    return {"card_number": card, "phone": phone, "branch": branch}


def current_loan(card_number: str) -> Loan:
    """Get the loan that a member has out now."""
    loan_id, isbn, days_late = {"C-310": ("L-52", "9780141", 6), "C-877": ("L-96", "9780553", 11)}[card_number]
    return {"loan_id": loan_id, "isbn": isbn, "days_late": days_late}


def search_catalogue(title: str) -> str:
    """Search the catalogue for a title and return its ISBN."""
    return {"dune": "9780441", "emma": "9780141", "solaris": "9780553"}[title.lower()]


def book_details(isbn: str) -> Book:
    """Get the details of a book."""
    known = {"9780441": ("Dune", "F-12", 612), "9780141": ("Emma", "B-3", 474), "9780553": ("Solaris", "F-7", 204)}
    title, shelf, pages = known[isbn]
    return {"title": title, "shelf": shelf, "pages": pages}


def late_fee(days_late: int) -> float:
    """Work out the fee for a late return."""
    return days_late * 0.25


def renew_loan(loan_id: str, weeks: int = 2) -> str:
    """Renew a loan."""
    return f"{loan_id} renewed for {weeks} weeks"


def opening_hours(branch: str, day: Literal["weekday", "Saturday", "Sunday"] = "weekday") -> str:
    """Get the opening hours of a branch."""
    return {"Harbour": "9 to 17", "Hillside": "11 to 19"}[branch.title()] if day == "weekday" else "12 to 15"


def waiting_list(isbn: str) -> list[str]:
    """List the phone numbers of the people who are waiting for a book."""
    return ["555-0102", "555-0163"]


def send_reminder(phone: str, message: str) -> str:
    """Send a reminder to a phone."""
    return "sent"
