"""Listening on a port, and running functions on the thread that loaded them."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue

import uvicorn

from easy_fnc.common.addresses import is_loopback
from easy_fnc.errors import SetupError
from easy_fnc.plan import Step
from easy_fnc.plan.invoke import invoke
from easy_fnc.server.app import create_app
from easy_fnc.server.service import Service
from easy_fnc.toolbox import Tool

KEY_VARIABLE = "EASY_FNC_API_KEY"


def listen(host: str, port: int, key: str) -> socket.socket:
    if not key and not is_loopback(host):
        raise SetupError(f"Other machines can reach {host!r}, so it needs a key. Set {KEY_VARIABLE} to a long secret.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as cause:
        raise SetupError(f"Cannot listen on {host}:{port}: {cause.strerror}. Choose another --port.") from cause


def run_server(service: Service, listener: socket.socket, *, key: str = "", workers: int = 1, queue: int = 64) -> None:
    """Serve until Ctrl-C. HTTP runs on another thread, which leaves this one for the functions."""
    jobs, stopped = SimpleQueue[Callable[[], None]](), threading.Event()

    def invoke_here(tool: Tool, step: Step, seconds: float) -> None:
        done = threading.Event()

        def job() -> None:
            invoke(tool, step, seconds)
            done.set()

        if tool.parallel:
            return job()
        jobs.put(job)
        while not done.wait(0.2):
            if stopped.is_set():
                raise SetupError("The server is stopping.")
        return None

    app = create_app(replace(service, invoke=invoke_here), key=key, workers=workers, queue=queue)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        with suppress(KeyboardInterrupt):
            while thread.is_alive():
                with suppress(Empty):
                    jobs.get(timeout=0.2)()
    finally:
        stopped.set()
        server.should_exit = True
        thread.join(5)
