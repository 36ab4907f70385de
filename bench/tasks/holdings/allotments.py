"""An allotment society's plots, which go by their tenants' names."""
from enum import Enum


class Condition(str, Enum):
    tidy = "tidy"
    weedy = "weedy"
    abandoned = "abandoned"


_PLOTS = [
    {"tenant": "Hilda Marsh", "plot": 4, "rent": 45, "owes": 0, "condition": "tidy", "since": "2011-03-01"},
    {"tenant": "Kwame Boateng", "plot": 7, "rent": 60, "owes": 60, "condition": "weedy", "since": "2024-10-01"},
    {"tenant": "Petra Novak", "plot": 9, "rent": 30, "owes": 15, "condition": "tidy", "since": "2028-06-01"},
    {"tenant": "Sean Doyle", "plot": 12, "rent": 45, "owes": 0, "condition": "weedy", "since": "2019-04-01"},
    {"tenant": "Amina Yusuf", "plot": 15, "rent": 75, "owes": 40, "condition": "tidy", "since": "2022-09-01"},
]
_WAITING = ["Colin Reeve", "Marta Lis"]


def _plot(tenant):
    for plot in _PLOTS:
        if plot["tenant"] == tenant:
            return plot
    raise KeyError(f"{tenant} has no plot")


def tenants() -> list[dict]:
    """Who rents which plot."""
    return [dict(plot) for plot in _PLOTS]


def waiting_list() -> list[str]:
    """The people who want a plot, first come first."""
    return list(_WAITING)


def join_waiting_list(name: str) -> int:
    """Add someone to the waiting list. Returns their place."""
    _WAITING.append(name)
    return len(_WAITING)


def set_rent(tenant: str, rent: int) -> None:
    """Set a tenant's yearly rent."""
    _plot(tenant)["rent"] = rent


def take_payment(tenant: str, amount: int) -> int:
    """Record money from a tenant. Returns what they still owe."""
    _plot(tenant)["owes"] -= amount
    return _plot(tenant)["owes"]


def grade_plot(tenant: str, condition: Condition) -> None:
    """Record the state of a tenant's plot after an inspection."""
    _plot(tenant)["condition"] = Condition(condition).value


def write_to(tenant: str, message: str) -> None:
    """Send a tenant a letter."""
    _plot(tenant)
