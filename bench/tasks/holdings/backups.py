"""The client of a service that backs up a firm's servers each night."""

_JOBS = [
    {"id": 71, "host": "mail", "target": "tape", "keep_days": 30, "size_gb": 420, "last_ok": "2029-04-16", "paused": False},
    {"id": 74, "host": "wiki", "target": "disk", "keep_days": 14, "size_gb": 35, "last_ok": "2029-04-02", "paused": True},
    {"id": 78, "host": "payroll", "target": "cloud", "keep_days": 90, "size_gb": 60, "last_ok": "2029-04-15", "paused": False},
    {"id": 83, "host": "shop", "target": "disk", "keep_days": 7, "size_gb": 210, "last_ok": "2029-04-17", "paused": False},
    {"id": 85, "host": "archive", "target": "tape", "keep_days": 365, "size_gb": 980, "last_ok": "2029-04-09", "paused": True},
]
_LOGS = {74: "stopped: permission denied on /srv/uploads", 85: "stopped: tape 12 is full"}


def _job(job_id):
    found = [job for job in _JOBS if job["id"] == job_id]
    if not found:
        raise LookupError(f"job {job_id} does not exist")
    return found[0]


def fetch_backup_jobs() -> dict:
    """One job for each server."""
    return {"ok": True, "data": [dict(job) for job in _JOBS]}


def tail_log(job_id: int) -> str:
    """The last line of a job's log."""
    return _LOGS.get(_job(job_id)["id"], "finished without errors")


def run_now(job_id: int) -> dict:
    """Start a backup at once."""
    _job(job_id)["last_ok"] = "2029-04-17"
    return {"ok": True}


def set_paused(job_id: int, paused: bool) -> dict:
    """Pause or resume a job."""
    _job(job_id)["paused"] = paused
    return {"ok": True}


def set_retention(job_id: int, keep_days: int) -> dict:
    """Set for how many days a job's backups are kept."""
    _job(job_id)["keep_days"] = keep_days
    return {"ok": True}


def set_target(job_id: int, target: str) -> dict:
    """Choose where a job writes: disk, tape or cloud."""
    _job(job_id)["target"] = target
    return {"ok": True}
