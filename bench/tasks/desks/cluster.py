"""The client of a hosting platform."""
from dataclasses import dataclass


@dataclass
class Service:
    name: str
    team: str
    version: str
    replicas: int
    healthy: bool
    memory_mb: int


SERVICES = {
    each.name: each
    for each in [
        Service("checkout-api", "payments", "2.14.0", 4, True, 512),
        Service("ledger-worker", "payments", "1.9.3", 2, False, 2048),
        Service("search-indexer", "discovery", "0.31.1", 3, True, 4096),
        Service("thumbnailer", "media", "5.0.2", 6, False, 256),
    ]
}
INCIDENTS = []


def _service(name):
    if name not in SERVICES:
        raise LookupError(f"404: no service {name!r}")
    return SERVICES[name]


def services() -> list[Service]:
    """Everything that is deployed."""
    return list(SERVICES.values())


def on_call(team: str) -> str:
    """Who carries a team's pager this week."""
    return {"payments": "Ngozi", "discovery": "Emeric", "media": "Solveig"}[team]


def scale(service: str, replicas: int) -> None:
    """Set how many copies of a service run."""
    _service(service).replicas = replicas


def restart(service: str) -> None:
    """Restart every copy of a service."""
    _service(service).healthy = True


def deploy(service: str, version: str) -> None:
    """Roll out a version."""
    _service(service).version = version


def open_incident(title: str) -> dict:
    """Declare an incident."""
    INCIDENTS.append({"incident_id": f"INC-{70 + len(INCIDENTS)}", "title": title, "owner": None})
    return INCIDENTS[-1]


def assign_incident(incident_id: str, owner: str) -> None:
    """Put someone in charge of an incident."""
    {each["incident_id"]: each for each in INCIDENTS}[incident_id]["owner"] = owner
