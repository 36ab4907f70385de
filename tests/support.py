"""Servers and models that tests set up for themselves, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from easy_fnc import Toolbox

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests/data"


def box_of(source):
    Path("app.py").write_text(source, encoding="utf-8")
    return Toolbox.from_file("app.py")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def start_ollama():
    """Through the product's own set-up. It stops when the helper process does."""
    script = (
        "from easy_fnc.provision.server import find_ollama; from easy_fnc.provision import DownloadDialog; import sys;"
        "print(find_ollama(DownloadDialog(True)), flush=True); sys.stdin.read()"
    )
    environment = os.environ | {"OLLAMA_HOST": f"127.0.0.1:{free_port()}"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", script], env=environment, text=True, **pipes)
    url = process.stdout.readline().strip()
    assert url, "Ollama could not be set up"
    return url, process


def stop_ollama(process):
    process.communicate(timeout=30)


def closest_model(names, url, config):
    """The name and the backend of the first model that can be had, which is printed."""
    from easy_fnc import Limits
    from easy_fnc.provision import DownloadDialog, connect
    from easy_fnc.provision.models import STAND_INS, ModelStore

    setup, said = DownloadDialog(download=True), []
    setup.say = said.append
    name = ModelStore(url, setup, Limits()).first_served(list(dict.fromkeys([*names, *STAND_INS])))
    with config.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        print("", *said, f"The real model is {name}", sep="\n")
    return name, connect(name, setup, base_url=url)


def command(*arguments):
    return [sys.executable, "-m", "easy_fnc", *map(str, arguments)]


def cli(*arguments, stdin="", timeout=60, **environment):
    return subprocess.run(
        command(*arguments), input=stdin, capture_output=True, text=True, timeout=timeout, env=os.environ | environment
    )


def call(name, output=None, /, **params):
    return {"name": name, "params": params} | ({"output": output} if output else {})


@contextmanager
def http_server(respond, tls=None, lists_models=False):
    """`respond(handler, body)` answers every request, usually with `handler.reply`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.endswith("/models") and not lists_models:
                return self.reply({}, 404)
            length = int(self.headers.get("content-length") or 0)
            self.body = self.rfile.read(length)
            return respond(
                self, json.loads(self.body) if length and "json" in self.headers.get("content-type", "") else None
            )

        do_POST = do_HEAD = do_PATCH = do_GET

        def reply(self, body, status=200, kind="application/json", headers=()):
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def fake_ollama(*replies, sees=False):
    """Gives the options that reach it. A reply is text, a list of calls, or a function of the handler.

    Asked which changes are wanted, it says none, and that is not among the `requests`.
    """
    pending, requests = list(replies), []

    def respond(handler, body):
        if handler.path == "/api/chat" and "changes" in (body.get("format") or {}).get("properties", {}):
            return handler.reply({"message": {"content": '{"changes": []}'}, "done": True})
        if handler.path == "/api/chat":
            requests.append(body)
            if callable(reply := pending.pop(0)):
                return reply(handler)
            text = reply if isinstance(reply, str) else json.dumps(reply)
            return handler.reply({"message": {"content": text}, "done": True, "done_reason": "stop"})
        if handler.path == "/api/pull":
            return handler.reply({"error": "file does not exist"})
        facts = {
            "version": "0.24.0",
            "models": [{"model": "fake:latest"}],
            "capabilities": ["completion", *["vision"] * sees],
        }
        return handler.reply(facts | {"model_info": {}})

    with http_server(respond) as url:
        yield ["--model", "fake", "--base-url", url], requests


@contextmanager
def asgi_server(app):
    import uvicorn

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join(10)


def write_stream(folder, shade=200, name="new.ts"):
    """One second of video that ends on a frame of this shade."""
    import cv2
    import numpy

    writer = cv2.VideoWriter(str(folder / name), cv2.VideoWriter_fourcc(*"mp4v"), 25, (320, 240))
    for frame in range(25):
        writer.write(numpy.full((240, 320, 3), shade if frame > 20 else 90, numpy.uint8))
    writer.release()
    return (folder / name).read_bytes()


@contextmanager
def live_stream(segment, ending="", tls=None):
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nold.ts\n#EXTINF:1,\nnew.ts\n{ending}".encode()

    def respond(handler, _):
        if handler.path == "/live.m3u8":
            return handler.reply(playlist, kind="application/vnd.apple.mpegurl")
        if handler.path == "/new.ts":
            return segment(handler) if callable(segment) else handler.reply(segment, kind="video/mp2t")
        return handler.reply(b"gone", 404, "text/plain")

    with http_server(respond, tls) as url:
        yield f"{url}/live.m3u8"
