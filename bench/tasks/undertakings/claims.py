"""Insurance claims as plain objects, with UUIDs, decimals and dates."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from uuid import UUID


class Claim:
    def __init__(self, uuid, policyholder, cause, reserve, opened, handler):
        self.uuid = UUID(uuid)
        self.policyholder = policyholder
        self.cause = cause
        self.reserve = Decimal(reserve)
        self.opened = date.fromisoformat(opened)
        self.handler = handler
        self.state = "open"
        self._notes = []

    def settle(self):
        self.state = "settled"

    def __repr__(self):
        return f"<Claim {self.uuid}>"


_CLAIMS = [
    Claim("7c9e6679-7425-40de-944b-e07fc1f90ae7", "Irene Vaszary", "burst pipe", "4200.00", "2034-01-18", "Malik"),
    Claim("1b4e28ba-2fa1-41d2-883f-0016d3cca427", "Joel Nakamura", "stolen laptop", "950.00", "2034-02-11", "Fran"),
    Claim("f47ac10b-58cc-4372-a567-0e02b2c3d479", "Copperfield Books", "storm damage", "12800.00", "2034-02-24", "Malik"),
    Claim("9a1d3c55-0be2-4f6a-b1c8-52d7e4a09f13", "Sade Whitlock", "kitchen fire", "7350.50", "2034-03-02", "Oskar"),
]


def _claim(uuid: UUID) -> Claim:
    (claim,) = [each for each in _CLAIMS if each.uuid == uuid]
    return claim


def open_claims() -> Iterator[Claim]:
    """Claims that are not yet settled or declined."""
    for claim in _CLAIMS:
        if claim.state == "open":
            yield claim


def settle_claim(uuid: UUID) -> Claim:
    """Pay a claim out."""
    claim = _claim(uuid)
    claim.settle()
    return claim


def decline_claim(uuid: UUID, reason: str) -> Claim:
    """Turn a claim down."""
    claim = _claim(uuid)
    claim.state = "declined"
    claim._notes.append(reason)
    return claim


def adjust_reserve(uuid: UUID, reserve: Decimal) -> Claim:
    """Set the sum that is held back for a claim."""
    claim = _claim(uuid)
    claim.reserve = reserve
    return claim


def allocate(uuid: UUID, handler: str) -> Claim:
    """Give a claim to a handler."""
    claim = _claim(uuid)
    claim.handler = handler
    return claim


def letter_to_policyholder(uuid: UUID, body: str) -> bool:
    """Post a letter."""
    _claim(uuid)._notes.append(body)
    return True
