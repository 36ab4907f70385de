"""The client of a subscription service's admin API."""

_ACCOUNTS = [
    {"accountId": "acc_18", "name": "Fjord Studio", "plan": "team", "seats": 12, "trial": False, "unpaid": 0},
    {"accountId": "acc_22", "name": "Kite Legal", "plan": "basic", "seats": 3, "trial": True, "unpaid": 0},
    {"accountId": "acc_27", "name": "Mango Travel", "plan": "team", "seats": 25, "trial": False, "unpaid": 375},
    {"accountId": "acc_30", "name": "Quill Press", "plan": "basic", "seats": 2, "trial": True, "unpaid": 0},
    {"accountId": "acc_34", "name": "Tundra Labs", "plan": "enterprise", "seats": 80, "trial": False, "unpaid": 1200},
]


def _account(key):
    for account in _ACCOUNTS:
        if account["accountId"] == key:
            return account
    raise LookupError("404: account not found")


def listAccounts() -> dict:
    """All customer accounts."""
    return {"items": [dict(account) for account in _ACCOUNTS], "nextPage": None}


def getUsage(accountId: str) -> dict:
    """How much storage an account uses."""
    return {"storageGb": _account(accountId)["seats"] * 7 + 3, "quotaGb": 1000}


def changePlan(accountId: str, plan: str) -> None:
    """Switch an account to the basic, team or enterprise plan."""
    _account(accountId)["plan"] = plan


def setSeats(accountId: str, seats: int) -> None:
    """Set how many users an account may have."""
    _account(accountId)["seats"] = seats


def extendTrial(accountId: str, days: int) -> None:
    """Make an account's free trial longer."""
    _account(accountId)["extraDays"] = days


def suspendAccount(accountId: str) -> None:
    """Lock an account until further notice."""
    _account(accountId)["suspended"] = True


def emailOwner(accountId: str, body: str) -> None:
    """Write to the owner of an account."""
    _account(accountId)["lastMail"] = body
