"""A print shop's jobs, as a client of a web service gives them: envelopes, a nested order, and prices in cents."""
from enum import Enum
from typing import Literal, TypedDict


class State(str, Enum):
    QUEUED = "queued"
    PRINTING = "printing"
    READY = "ready"
    COLLECTED = "collected"


class Spec(TypedDict):
    size: Literal["A3", "A4", "A5"]
    copies: int
    colour: bool


_JOBS = {j[0]: dict(zip(("job_id", "customer", "title", "copies", "state", "price_cents"), j)) for j in [
    ("j_7f2", "Harbour Cafe", "Spring menus", 80, "ready", 6400), ("j_81c", "St Anne's Choir", "Concert posters", 40, "queued", 5200),
    ("j_93a", "Vik Dental", "Appointment cards", 500, "printing", 9000), ("j_a05", "Harbour Cafe", "Loyalty cards", 300, "queued", 4500),
    ("j_b44", "Moor Runners", "Race numbers", 250, "ready", 11000)]}
_PAPER = {"A3": 140, "A4": 2600, "A5": 900}
_LOG = []


def _job(job_id):
    if job_id not in _JOBS:
        raise RuntimeError(f"404 Not Found: /jobs/{job_id}")
    return _JOBS[job_id]


def fetch_jobs(state: State | None = None) -> dict:
    """GET /jobs. The jobs in the shop, or those in one state."""
    items = [dict(j) for j in _JOBS.values() if state in (None, j["state"])]
    return {"items": items, "total": len(items)}


def paper_levels() -> dict:
    """GET /paper. Sheets left of each size."""
    return dict(_PAPER)


def submit_job(customer: str, title: str, spec: Spec) -> dict:
    """POST /jobs. Queue a new print job."""
    job_id = f"j_c{len(_JOBS)}0"
    _JOBS[job_id] = {"job_id": job_id, "customer": customer, "title": title, "copies": spec["copies"], "state": "queued", "price_cents": 20 * spec["copies"]}
    return dict(_JOBS[job_id])


def update_state(job_id: str, state: State) -> dict:
    """PATCH /jobs/{id}. Move a job to another state."""
    _job(job_id)["state"] = State(state).value
    return dict(_job(job_id))


def update_copies(job_id: str, copies: int) -> dict:
    """PATCH /jobs/{id}. Change how many copies are printed."""
    _job(job_id)["copies"] = copies
    return dict(_job(job_id))


def order_paper(size: Literal["A3", "A4", "A5"], reams: int) -> dict:
    """POST /orders. Buy paper from the supplier."""
    _LOG.append((size, reams))
    return {"ok": True}


def notify_customer(customer: str, text: str) -> dict:
    """POST /messages. Send a customer a message."""
    if customer not in {j["customer"] for j in _JOBS.values()}:
        raise RuntimeError(f"422 Unprocessable: no customer {customer!r}")
    _LOG.append((customer, text))
    return {"ok": True}
