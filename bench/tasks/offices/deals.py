"""A sales pipeline, in dataclasses."""
from dataclasses import dataclass
from enum import Enum


class Stage(str, Enum):
    LEAD = "lead"
    PROPOSAL = "proposal"
    WON = "won"
    LOST = "lost"


@dataclass
class Deal:
    deal_id: int
    company: str
    value: int
    stage: Stage
    owner: str
    last_contact: str


DEALS = {
    deal.deal_id: deal
    for deal in [
        Deal(204, "Alder Foods", 12000, Stage.PROPOSAL, "Mei", "2028-09-04"),
        Deal(207, "Brightwater Spa", 4500, Stage.LEAD, "Tomas", "2028-07-19"),
        Deal(208, "Corvid Games", 30000, Stage.PROPOSAL, "Tomas", "2028-09-11"),
        Deal(211, "Dunmore Tyres", 8000, Stage.WON, "Mei", "2028-08-22"),
        Deal(215, "Elm Street Vets", 2200, Stage.LEAD, "Ravi", "2028-08-30"),
    ]
}
CONTACTS = {204: "Gwen Pryce", 207: "Ilse Maas", 208: "Noel Abara", 211: "Pat Dunmore", 215: "Dr Sousa"}


def list_deals() -> list[Deal]:
    """Every deal in the pipeline."""
    return list(DEALS.values())


def get_contact(deal_id: int) -> dict:
    """The person we talk to about a deal."""
    return {"name": CONTACTS[deal_id], "phone": f"555-0{deal_id}"}


def create_deal(company: str, value: int) -> Deal:
    """Add a new lead, which nobody owns yet."""
    key = max(DEALS) + 1
    DEALS[key] = Deal(key, company, value, Stage.LEAD, "", "2028-09-13")
    return DEALS[key]


def set_stage(deal_id: int, stage: Stage) -> None:
    """Move a deal to another stage."""
    DEALS[deal_id].stage = stage


def set_value(deal_id: int, value: int) -> None:
    """Change what a deal is worth."""
    DEALS[deal_id].value = value


def assign_owner(deal_id: int, owner: str) -> None:
    """Put a salesperson in charge of a deal."""
    DEALS[deal_id].owner = owner
