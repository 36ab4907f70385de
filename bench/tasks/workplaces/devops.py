"""An operations console. Every result is fixed, and the ids cannot be guessed from a request."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Incident:
    summary: str
    service: str
    responders: list[str]


@dataclass
class Host:
    hostname: str
    load: float


def current_incident() -> Incident:
    """Get the incident that is open right now."""
    return Incident("Checkout is slow", "basket-api", ["@ines", "@tom"])


def locate_service(service: str) -> Host:
    """Find the host that a service runs on."""
    return Host(f"node-{len(service)}", 0.82)


def fetch_logs(hostname: str, lines: int = 20) -> str:
    """Fetch the last lines of a host's log."""
    return f"disk full on {hostname}"


def summarize(text: str) -> str:
    """Summarize a text."""
    return f"In short: {text}"


def restart_host(hostname: str) -> str:
    """Restart a host."""
    return "restarted"


def page_person(handle: str, note: str) -> str:
    """Page one person."""
    return "paged"


def who_is_on_call() -> str:
    """Get the handle of the engineer on call."""
    return "@yusuf"


def create_ticket(title: str, priority: Literal["low", "normal", "urgent"] = "normal") -> str:
    """Create a ticket and return its number."""
    return "T-9034"
