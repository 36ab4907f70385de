"""Runs a command until standard input closes, so that a server never outlives its owner, even a killed one."""

import subprocess
import sys
import threading


def supervise(command: list[str]) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def stop_when_owner_leaves() -> None:
        with open(0, "rb", buffering=0) as owner:
            owner.read()
        child.terminate()
        try:
            child.wait(10)
        except subprocess.TimeoutExpired:
            child.kill()

    threading.Thread(target=stop_when_owner_leaves, daemon=True).start()
    return child.wait()


if __name__ == "__main__":
    sys.exit(supervise(sys.argv[1:]))
