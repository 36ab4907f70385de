"""Choosing an Ollama model, and fetching it when it is missing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import httpx
import ollama

from easy_fnc.common.addresses import is_loopback
from easy_fnc.errors import SetupError
from easy_fnc.limits import Limits
from easy_fnc.provision import hub
from easy_fnc.provision.families import FAMILIES
from easy_fnc.provision.setup import DownloadDialog, size_text

# Trained for tool calls, multilingual, and it sees pictures too.
DEFAULT = "qwen3.5:4b"
STARTER = "hf:HuggingFaceTB/SmolLM3-3B"  # what the name "starter" stands for
STAND_INS = ("hf:ibm-granite/granite-3.3-2b-instruct", "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct")  # the best first
_DEFAULT_DOWNLOAD = f"a model ({DEFAULT}, 3.4 GB; or another of up to 6.2 GB, if the Ollama library cannot be reached)"
_NETWORK_FAILURES = ("dial tcp", "lookup", "proxyconnect", "timeout", "tls", "x509", "eof", "connection", "forbidden")


def describe_download(model: str | None) -> str:
    if model is None:
        return _DEFAULT_DOWNLOAD
    if model.startswith("hf:"):
        return hub.describe_download(model.removeprefix("hf:"))
    return f"{model} ({size_text(_library_size(model))})"


def _library_size(model: str) -> int | None:
    name, _, tag = model.partition(":")
    *host, owner, name = name.split("/") if "/" in name else ("library", name)
    url = f"https://{'/'.join(host) or 'registry.ollama.ai'}/v2/{owner}/{name}/manifests/{tag or 'latest'}"
    try:
        return sum(layer["size"] for layer in httpx.get(url, timeout=5, follow_redirects=True).json()["layers"])
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, KeyError):
        return None


class ModelStore:
    """The models of one Ollama server."""

    def __init__(self, url: str, setup: DownloadDialog, limits: Limits) -> None:
        self._url, self._setup = url, setup
        self._client = ollama.Client(url, timeout=limits.wait_seconds, trust_env=not is_loopback(httpx.URL(url).host))

    def installed(self) -> list[str]:
        """Largest first."""
        with self._errors():
            models = self._client.list().models
        return [model.model for model in sorted(models, key=lambda model: -(model.size or 0)) if model.model]

    def find(self, model: str) -> str | None:
        """The name in Ollama of an installed model."""
        names = [model]
        if model.startswith("hf:"):
            names = [hub.imported_name(model.removeprefix("hf:"), family.quantization) for family in FAMILIES]
        installed = {name.lower() for name in self.installed()}
        return next((name for name in names if {name.lower(), f"{name.lower()}:latest"} & installed), None)

    def best_with(self, capability: str) -> str | None:
        """An installed model that runs on this server and has the capability, preferably one trained for tools."""
        with self._errors():
            abilities = {name: self._client.show(name).capabilities or [] for name in self.installed()}
        able = [name for name, can in abilities.items() if capability in can and not name.endswith("cloud")]
        return min(able, key=lambda name: "tools" not in abilities[name], default=None)

    def ensure(self, model: str) -> str:
        """Fetch exactly this model if it is missing, and give its name in Ollama."""
        if name := self.find(model):
            return name
        if model.startswith("hf:"):
            with self._errors():
                return hub.import_model(self._client, model.removeprefix("hf:"), self._setup)
        if not self._setup.agreed:
            self._setup.say(f"Ollama does not have {model}.")
            self._setup.require(describe_download(model))
        self._pull(model)
        return model

    def fetch_default(self) -> str:
        self._setup.require(_DEFAULT_DOWNLOAD)
        try:
            self._pull(DEFAULT)
        except SetupError as error:
            if not any(sign in str(error.__cause__).lower() for sign in _NETWORK_FAILURES):
                raise
            self._setup.say(f"The Ollama library cannot be reached, so the starter is used instead: {STARTER}")
            return self.ensure(self.first_served([STARTER, *STAND_INS]))
        return DEFAULT

    def first_served(self, models: Sequence[str]) -> str:
        """Fetch the first of these `hf:` models that can be had, and give its name as listed."""
        for model, weaker in pairwise(models):
            try:
                self.ensure(model)
                return model
            except hub.NotServed as error:
                self._setup.say(f"{error.cause} Going on with {weaker}, a weaker model. Later, try --model {model}")
        self.ensure(models[-1])
        return models[-1]

    def _pull(self, model: str) -> None:
        with self._errors(f"pull {model}"), self._setup.progress(f"Downloading {model}") as advance:
            layers: dict[str | None, tuple[int, int]] = {}
            for event in self._client.pull(model, stream=True):
                layers[event.digest] = (event.completed or 0, event.total or 0)
                advance(sum(done for done, _ in layers.values()), sum(total for _, total in layers.values()))
                if event.status == "success":
                    return
        raise SetupError(f"The download of {model} stopped before its end. Start again to resume it.")

    @contextmanager
    def _errors(self, action: str = "do that") -> Iterator[None]:
        try:
            yield
        except ollama.ResponseError as cause:
            raise SetupError(
                f"Ollama could not {action}: {cause.error}. Check the model's name, the network and the disk space."
            ) from cause
        except (httpx.HTTPError, ConnectionError) as cause:
            raise SetupError(f"Ollama at {self._url} stopped answering. Restart it and try again.") from cause


Models = ModelStore  # its earlier name
