"""A bicycle courier's dispatch service."""

_JOBS = [
    {"jobId": 7301, "client": "Aldgate Legal", "dropoff": "County Court", "km": 3.5, "price": 14, "rider": "mina", "status": "assigned"},
    {"jobId": 7304, "client": "Fenn Labs", "dropoff": "Royal Infirmary", "km": 6.0, "price": 22, "rider": None, "status": "open"},
    {"jobId": 7308, "client": "Copperplate Studio", "dropoff": "Dock Street", "km": 11.2, "price": 31, "rider": "jonah", "status": "assigned"},
    {"jobId": 7309, "client": "Fenn Labs", "dropoff": "Eye Clinic", "km": 2.1, "price": 11, "rider": None, "status": "open"},
    {"jobId": 7312, "client": "Maple Opticians", "dropoff": "Hill Road", "km": 4.4, "price": 16, "rider": "jonah", "status": "assigned"},
]
_RIDERS = [
    {"handle": "mina", "name": "Mina Farouk", "bike": "road", "dropsToday": 7},
    {"handle": "jonah", "name": "Jonah Reyes", "bike": "cargo", "dropsToday": 4},
    {"handle": "bex", "name": "Rebecca Stroud", "bike": "electric", "dropsToday": 2},
]


def _job(jobId: int) -> dict:
    return {job["jobId"]: job for job in _JOBS}[jobId]


def listJobs() -> dict:
    """Today's jobs that are not yet delivered."""
    return {"data": [dict(job) for job in _JOBS], "next": None}


def listRiders() -> dict:
    """The riders on shift."""
    return {"data": [dict(rider) for rider in _RIDERS], "next": None}


def createJob(client: str, dropoff: str) -> dict:
    """Take a new job."""
    _JOBS.append({"jobId": 7313, "client": client, "dropoff": dropoff, "km": 0, "price": 0, "rider": None, "status": "open"})
    return {"jobId": 7313}


def dispatch(jobId: int, rider: str) -> dict:
    """Give a job to a rider, by handle."""
    if rider not in [each["handle"] for each in _RIDERS]:
        raise ValueError(f"unknown rider {rider}")
    _job(jobId).update(rider=rider, status="assigned")
    return {"ok": True}


def reprice(jobId: int, price: float) -> dict:
    """Set what a job costs the client."""
    _job(jobId)["price"] = price
    return {"ok": True}


def markDelivered(jobId: int) -> dict:
    """Close a job that has arrived."""
    _job(jobId)["status"] = "delivered"
    return {"ok": True}


def pageRider(rider: str, text: str) -> dict:
    """Send a message to a rider's phone."""
    return {"ok": True}
