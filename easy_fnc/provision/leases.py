"""The servers that stay up between commands. Each has a file, and runs while that file is there and fresh.

No process is ever signalled from here, so a server that easy_fnc did not start cannot be ended.
"""

import json
import os
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from easy_fnc.common.files import cache_dir
from easy_fnc.common.threads import Job


@dataclass(frozen=True)
class Lease:
    path: Path
    url: str
    asked_for: str  # OLLAMA_HOST, when it was started
    idle_seconds: float


def new_lease(url: str, asked_for: str, idle_seconds: float) -> Lease:
    path = cache_dir() / "servers" / f"{secrets.token_hex(6)}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps([url, asked_for, idle_seconds]), encoding="utf-8")
    return Lease(path, url, asked_for, idle_seconds)


def leases() -> list[Lease]:
    found = []
    for path in (cache_dir() / "servers").glob("*.json"):
        with suppress(OSError, ValueError, TypeError):  # it ended just now
            found.append(Lease(path, *json.loads(path.read_bytes())))
    return found


@cache
def hold(lease: Lease) -> Job[None]:
    """Keep it fresh for as long as this program runs."""

    def renew() -> None:
        with suppress(OSError):
            while True:
                os.utime(lease.path)
                time.sleep(min(lease.idle_seconds / 3, 10))

    return Job(renew)
