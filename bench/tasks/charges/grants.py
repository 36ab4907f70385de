"""The async back end of a small charitable fund."""

import asyncio
from decimal import Decimal
from typing import Literal, TypedDict

Stage = Literal["received", "shortlisted", "awarded", "declined"]


class Application(TypedDict):
    number: str
    group: str
    purpose: str
    amount: Decimal
    stage: Stage
    assessor: str | None
    report_due: str


_ALL: list[Application] = [
    {"number": "G-31", "group": "Eastfield Scouts", "purpose": "tents", "amount": Decimal(850), "stage": "received", "assessor": None, "report_due": "2033-01-31"},
    {"number": "G-34", "group": "Wharf Players", "purpose": "stage lighting", "amount": Decimal(2400), "stage": "shortlisted", "assessor": "Imran", "report_due": "2032-12-15"},
    {"number": "G-36", "group": "Silver Swimmers", "purpose": "pool hire", "amount": Decimal(600), "stage": "awarded", "assessor": "Lotte", "report_due": "2032-11-05"},
    {"number": "G-39", "group": "Repair Cafe", "purpose": "soldering kit", "amount": Decimal(320), "stage": "received", "assessor": None, "report_due": "2033-02-28"},
    {"number": "G-42", "group": "Hillside Orchard", "purpose": "apple press", "amount": Decimal(1150), "stage": "shortlisted", "assessor": "Lotte", "report_due": "2033-03-31"},
]
_NOTES = {"G-34": "Quotes are out of date.", "G-42": "Strong bid, but the lease ends in 2034."}


async def _load(number: str) -> Application:
    await asyncio.sleep(0)
    return next(each for each in _ALL if each["number"] == number)


async def applications() -> list[Application]:
    """This round's applications."""
    return [each.copy() for each in _ALL]


async def assessors_note(number: str) -> str:
    """What the assessor wrote about an application."""
    return _NOTES.get((await _load(number))["number"], "No note yet.")


async def decide(number: str, stage: Stage) -> Application:
    """Move an application to another stage."""
    (application := await _load(number))["stage"] = stage
    return application


async def revise_amount(number: str, amount: Decimal) -> Application:
    """Alter the sum."""
    (application := await _load(number))["amount"] = amount
    return application


async def appoint_assessor(number: str, assessor: str) -> Application:
    """Say which trustee assesses it."""
    (application := await _load(number))["assessor"] = assessor
    return application


async def set_report_due(number: str, day: str) -> Application:
    """Set when the group must report back.

    Args:
        day: As YYYY-MM-DD.
    """
    (application := await _load(number))["report_due"] = day
    return application


async def write_to_group(number: str, message: str) -> bool:
    """Email the applicant."""
    await _load(number)
    return True
