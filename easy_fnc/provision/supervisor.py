"""Runs a server for as long as it is wanted: until standard input closes, so that it never outlives even a killed
owner; or, given a lease, until that file is deleted or has gone untouched for too long.

Usage: supervisor.py LEASE IDLE_SECONDS COMMAND...
"""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path


def _wait_while_wanted(lease: str, idle_seconds: float) -> None:
    if not lease:
        with open(0, "rb", buffering=0) as owner:
            owner.read()
        return
    with suppress(OSError):
        while time.time() - Path(lease).stat().st_mtime < idle_seconds:
            time.sleep(0.3)


def supervise(command: list[str], lease: str = "", idle_seconds: float = 0) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def stop_when_unwanted() -> None:
        _wait_while_wanted(lease, idle_seconds)
        child.terminate()
        try:
            child.wait(10)
        except subprocess.TimeoutExpired:
            child.kill()

    threading.Thread(target=stop_when_unwanted, daemon=True).start()
    status = child.wait()
    if lease:
        Path(lease).unlink(missing_ok=True)
    return status


if __name__ == "__main__":
    sys.exit(supervise(sys.argv[3:], sys.argv[1], float(sys.argv[2])))
