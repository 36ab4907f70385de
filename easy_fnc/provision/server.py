"""Finding, starting or installing Ollama."""

import asyncio
import atexit
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx

from easy_fnc.common.addresses import is_loopback
from easy_fnc.common.files import cache_dir, read_secret
from easy_fnc.errors import SetupError
from easy_fnc.provision.leases import Lease, hold, leases, new_lease
from easy_fnc.provision.setup import DownloadDialog, size_text

_START_SECONDS = 60
_STOP_SECONDS = 12
_started: dict[str, str] = {}  # by the address that was asked for


def ollama_address(text: str) -> httpx.URL:
    """An address as OLLAMA_HOST spells it. Without a scheme the port is 11434, and with one it is the scheme's."""
    scheme, _, rest = text.strip().strip("\"'").rpartition("://")
    try:
        url = httpx.URL(f"{scheme or 'http'}://{'127.0.0.1' if rest[:1] in ('', ':') else ''}{rest}")
    except httpx.InvalidURL as cause:
        raise SetupError(f"{text!r} is not an Ollama address ({cause}). Write it as HOST:PORT.") from cause
    if url.host in ("0.0.0.0", "::"):
        url = url.copy_with(host="127.0.0.1")
    has_port = ":" in rest.partition("/")[0].rpartition("]")[2]
    return url if scheme or has_port else url.copy_with(port=11434)


def find_ollama(setup: DownloadDialog, base_url: str | None = None, model_download: Callable[[], str] = str) -> str:
    """The URL of a running Ollama. `model_download` describes what comes next, so that one question covers both."""
    named = base_url or os.environ.get("OLLAMA_HOST", "")
    address = ollama_address(named)
    lingering = leases()
    for url in (_started.get(named), str(address), *(lease.url for lease in lingering if lease.asked_for == named)):
        if url and _answers(url):
            for lease in lingering:
                if lease.url == url:
                    hold(lease)
            return url
    if base_url or not is_loopback(address.host):
        raise SetupError(f"Ollama does not answer at {address}. Start it there, or correct the address.")
    if named and not _free_port(address.port or 80):
        raise SetupError(f"Whatever listens at {address} does not answer as Ollama. Restart it, or change OLLAMA_HOST.")
    installed = shutil.which("ollama")
    program = installed or _private_copy(setup, model_download)
    # A port of its own: no other program comes to rely on a server that stops with this one.
    port = (address.port or 80) if named else _free_port(0)
    own = new_lease(f"http://127.0.0.1:{port}", named, setup.idle_seconds) if setup.idle_seconds else None
    _started[named] = _start(program, port, None if installed else cache_dir() / "models", own)
    if own:
        setup.say(
            f"Started Ollama. It stays up until unused for {own.idle_seconds / 60:.3g} minutes, or `easy-fnc stop`."
        )
    return _started[named]


def stop_lingering() -> list[str]:
    """End every Ollama that a command left running, and give their addresses."""
    running = [lease.url for lease in leases() if _answers(lease.url)]
    for lease in leases():
        lease.path.unlink(missing_ok=True)
    deadline = time.monotonic() + _STOP_SECONDS
    while (left := [url for url in running if _answers(url)]) and time.monotonic() < deadline:
        time.sleep(0.1)
    return [url for url in running if url not in left]


def _answers(url: str) -> bool:
    try:
        remote = not is_loopback(httpx.URL(url).host)
        headers = {"Authorization": f"Bearer {key}"} if (key := read_secret("OLLAMA_API_KEY")) else {}
        reply = httpx.get(f"{url.rstrip('/')}/api/version", headers=headers, timeout=5, trust_env=remote)
    except httpx.HTTPError:
        return False
    if reply.status_code == 401:
        raise SetupError(
            f"Ollama at {httpx.URL(url).copy_with(userinfo=b'')} wants a key. Set or check OLLAMA_API_KEY."
        )
    return reply.is_success


def _free_port(port: int) -> int:
    """The port if it is free, any free one for 0, else 0."""
    try:
        with socket.create_server(("127.0.0.1", port)) as listener:
            return int(listener.getsockname()[1])
    except OSError:
        return 0


def _start(program: str, port: int, models: Path | None, lease: Lease | None = None) -> str:
    url, log = f"http://127.0.0.1:{port}", cache_dir() / "ollama.log"
    # Pruning at start-up would delete the half-finished download of another easy_fnc.
    environment = {"OLLAMA_KEEP_ALIVE": "30m", **os.environ, "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NOPRUNE": "1"}
    if models:
        environment = {"OLLAMA_MODELS": str(models), "OLLAMA_NO_CLOUD": "1", **environment}
        if not any((cache_dir() / "ollama/conda-meta").glob("ollama-*-cuda*.json")):
            environment.setdefault("OLLAMA_FLASH_ATTENTION", "0")  # on a CPU it slows the reading of a prompt
    log.parent.mkdir(parents=True, exist_ok=True)
    terms = (str(lease.path), str(lease.idle_seconds)) if lease else ("", "0")
    with log.open("wb") as output:
        supervisor = subprocess.Popen(
            [sys.executable, "-I", Path(__file__).with_name("supervisor.py"), *terms, program, "serve"],
            env=environment,
            stdin=subprocess.DEVNULL if lease else subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,  # Ctrl-C cancels a turn, and must not reach the server
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    if lease:
        hold(lease)
    else:
        atexit.register(supervisor.communicate)
    deadline = time.monotonic() + _START_SECONDS
    while not _answers(url):
        if supervisor.poll() is not None or time.monotonic() > deadline:
            raise SetupError(f"{program} did not start. The reason is in {log}.")
        time.sleep(0.05)
    return url


def _private_copy(setup: DownloadDialog, model_download: Callable[[], str]) -> str:
    prefix = cache_dir() / "ollama"
    complete = prefix / "installed"
    if not complete.exists():
        shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted install left
        _install(prefix, setup, model_download)
        complete.touch()
    folders = os.pathsep.join(str(prefix / folder) for folder in ("bin", "Library/bin"))
    if program := shutil.which("ollama", path=folders):
        return program
    raise SetupError(f"The private Ollama is damaged. Delete {prefix} and start again.")


def _packages(setup: DownloadDialog) -> list[Any]:
    from rattler import VirtualPackage, solve
    from rattler.exceptions import SolverError

    machine = VirtualPackage.detect()
    if any(package.into_generic().name.normalized == "__cuda" for package in machine):
        try:  # conda-forge ranks this build lower, so it must be asked for by name
            return asyncio.run(solve(["conda-forge"], ["ollama * cuda*"], virtual_packages=machine))
        except SolverError:
            setup.say("No CUDA build of Ollama on conda-forge fits this machine. For the GPU, see https://ollama.com.")
    return asyncio.run(solve(["conda-forge"], ["ollama"], virtual_packages=machine))


def _install(prefix: Path, setup: DownloadDialog, model_download: Callable[[], str]) -> None:
    from rattler import install

    try:
        with setup.progress("Looking for Ollama on conda-forge"):
            packages = _packages(setup)
        ollama = f"Ollama ({size_text(sum(package.size or 0 for package in packages))})"
        setup.require(" and ".join(filter(None, [ollama, model_download()])))
        with setup.progress(f"Installing {ollama}"):
            asyncio.run(install(packages, prefix, cache_dir=cache_dir() / "packages", show_progress=False))
    except SetupError:
        raise
    except Exception as cause:  # rattler's errors share no base class
        raise SetupError(
            f"Ollama is not installed, and conda-forge's copy could not be: {cause}. "
            "Check the network and the free disk space, or install it from https://ollama.com."
        ) from cause
