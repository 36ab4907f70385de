import pytest
from support import http_server

from easy_fnc import SetupError
from easy_fnc.provision import DownloadDialog, connect, hub, models, remember_model
from easy_fnc.provision.server import ollama_address


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        (":99", "http://127.0.0.1:99"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://box", "http://box"),
    ],
)
def test_ollama_host(written, url):
    assert str(ollama_address(written)) == url


def ollama_with(installed):
    def respond(handler, body):
        if handler.path == "/api/pull":
            return handler.reply({"error": "pull model manifest: dial tcp: lookup failed"})
        able = ["embedding"] if "embed" in (body or {}).get("model", "") else ["completion"]
        listed = [{"model": name} for name in installed]
        return handler.reply({"version": "1", "models": listed, "capabilities": able, "model_info": {}})

    return http_server(respond)


def test_the_order_of_choice(monkeypatch):
    with ollama_with(["embed:latest", "first:latest", "last:latest", "set:latest"]) as url:

        def chosen(name=None):
            return connect(name, DownloadDialog(), base_url=url).info.name

        assert chosen() == "first:latest"
        remember_model("last", None)
        assert chosen() == "last"
        monkeypatch.setenv("EASY_FNC_MODEL", "set")
        assert (chosen(), chosen("first")) == ("set", "first")


def test_without_the_library_only_the_default_gives_way_to_the_starter(monkeypatch):
    monkeypatch.setattr(hub, "import_model", lambda client, source, setup: hub.imported_name(source))
    monkeypatch.setattr(models, "_library_size", lambda _: 2e9)
    said, setup = [], DownloadDialog(download=True)
    setup.say = said.append
    with ollama_with([]) as url:
        assert "smollm3-3b" in connect(None, setup, base_url=url).info.name
        assert "cannot be reached" in said[0]
        with pytest.raises(SetupError, match="could not pull named"):
            connect("named", setup, base_url=url)
        with pytest.raises(SetupError, match=r"named \(2\.0 GB\).*--yes"):
            connect("named", DownloadDialog(), base_url=url)


@pytest.mark.parametrize(("gone", "used"), [(["SmolLM3"], "granite-3.3-2b"), (["SmolLM3", "granite"], "smollm2-1.7b")])
def test_a_first_run_goes_on_with_a_weaker_model_but_the_name_starter_does_not(monkeypatch, gone, used):
    def import_model(client, source, setup):
        if any(name in source for name in gone):
            raise hub.NotServed(source, "404 Not Found.")
        return hub.imported_name(source)

    monkeypatch.setattr(hub, "import_model", import_model)
    said, setup = [], DownloadDialog(download=True)
    setup.say = said.append
    with ollama_with([]) as url:
        assert used in connect(None, setup, base_url=url).info.name
        assert all(part in said[-1].lower() for part in ("404", used, "weaker"))
        with pytest.raises(SetupError, match=r"SmolLM3.*404.*--model"):
            connect("starter", setup, base_url=url)
