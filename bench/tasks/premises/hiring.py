"""A small company's job applicants, in pydantic."""
from datetime import date
from typing import Literal

from pydantic import BaseModel

Step = Literal["applied", "interview", "offer", "rejected"]


class Candidate(BaseModel):
    id: str
    name: str
    role: str
    step: Step
    score: int
    asking_salary: int
    applied_on: date


_PEOPLE = [
    Candidate(id=key, name=name, role=role, step=step, score=score, asking_salary=salary, applied_on=day)
    for key, name, role, step, score, salary, day in [
        ("c-61", "Ines Duarte", "designer", "interview", 8, 52000, "2029-01-22"),
        ("c-63", "Mads Holm", "engineer", "applied", 4, 61000, "2029-01-09"),
        ("c-66", "Tendai Moyo", "engineer", "interview", 9, 68000, "2029-01-30"),
        ("c-67", "Bea Lindqvist", "support", "applied", 6, 34000, "2029-02-11"),
        ("c-70", "Arjun Pillai", "designer", "applied", 3, 47000, "2029-02-05"),
    ]
]
_FEEDBACK = {"c-61": "Lovely portfolio, slow on the whiteboard.", "c-66": "Knows Postgres inside out."}


def _person(candidate_id):
    for person in _PEOPLE:
        if person.id == candidate_id:
            return person
    raise ValueError(f"unknown candidate {candidate_id}")


def list_candidates() -> list[Candidate]:
    """Everyone who has applied."""
    return _PEOPLE


def read_feedback(candidate_id: str) -> str:
    """What the interviewers wrote about a candidate."""
    return _FEEDBACK.get(_person(candidate_id).id, "No feedback yet.")


def advance(candidate_id: str, step: Step) -> None:
    """Move a candidate to a step of the process."""
    _person(candidate_id).step = step


def rate(candidate_id: str, score: int) -> None:
    """Give a candidate a score out of 10."""
    _person(candidate_id).score = score


def schedule_call(candidate_id: str, day: date) -> str:
    """Book a video call with a candidate."""
    return f"Call with {_person(candidate_id).name} on {day}"


def email_candidate(candidate_id: str, body: str) -> None:
    """Send a candidate an email."""
    _person(candidate_id)
