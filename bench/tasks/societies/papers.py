"""A newsagent's deliveries, by the customer's name."""

CUSTOMERS = {
    "Mrs Atherton": {"street": "Elm Road", "paper": "Times", "round": "Kyle", "owes": 12.6, "on_hold": False},
    "Mr Banerjee": {"street": "Mill Brow", "paper": "Guardian", "round": "Tess", "owes": 0, "on_hold": False},
    "Dr Cole": {"street": "Elm Road", "paper": "Telegraph", "round": "Kyle", "owes": 31.0, "on_hold": True},
    "Miss Dwyer": {"street": "Canal Side", "paper": "Mirror", "round": "Tess", "owes": 4.8, "on_hold": False},
    "Mr Eze": {"street": "Mill Brow", "paper": "Times", "round": "Kyle", "owes": 18.0, "on_hold": False},
}


def customers():
    """Everyone who has a paper delivered."""
    return [{"name": name, **details} for name, details in CUSTOMERS.items()]


def new_customer(name, street, paper):
    """Start deliveries to someone."""
    CUSTOMERS[name] = {"street": street, "paper": paper, "round": None, "owes": 0, "on_hold": False}
    return f"{name} added"


def change_paper(name, paper):
    """Switch a customer to another paper."""
    CUSTOMERS[name]["paper"] = paper


def put_on_round(name, round):
    """Say whose round a customer is on."""
    CUSTOMERS[name]["round"] = round


def hold_deliveries(name, on_hold=True):
    """Stop a customer's deliveries for now, or start them again."""
    CUSTOMERS[name]["on_hold"] = on_hold


def record_payment(name, amount):
    """Take money off what a customer owes."""
    CUSTOMERS[name]["owes"] -= amount
    return CUSTOMERS[name]["owes"]
