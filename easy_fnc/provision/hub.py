"""Importing an `hf:` model into Ollama, once."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

import ollama

from easy_fnc.common.files import cache_dir
from easy_fnc.common.threads import Job
from easy_fnc.errors import SetupError
from easy_fnc.provision.families import family_of
from easy_fnc.provision.setup import DownloadDialog, size_text

IMPORTED = "easy-fnc/"
_DESCRIPTION = ["config.json", "tokenizer.json"]
_WEIGHTS = "model*.safetensors"
_FOR_TRANSFORMERS = [_WEIGHTS, "*.json", "*.jinja", "*.model", "merges.txt"]


class NotServed(SetupError):
    """The hub does not hand out this model now. Another may still be had."""

    def __init__(self, repo: str, reason: str) -> None:
        self.cause = f"Cannot get {repo} from Hugging Face: {reason}"
        super().__init__(
            f"{self.cause} Check the name, the network and the free disk space, then start again; "
            "or name another model with --model."
        )


def imported_name(source: str, quantization: str = "q8_0") -> str:
    """The name in Ollama of a repository or a folder."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        source = f"{folder.resolve().name[:60]}-{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:8]}"
    return f"{IMPORTED}{re.sub(r'[^a-z0-9.]+', '-', source.lower()).strip('-.')[-80:]}:{quantization}"


def describe_download(source: str) -> str:
    """What importing `source` downloads; nothing for a folder."""
    return "" if Path(source).expanduser().is_dir() else f"{source} ({size_text(_weights_size(source))})"


def import_model(client: ollama.Client, source: str, setup: DownloadDialog) -> str:
    """Gives its name in Ollama. It appears there only at the last step, so an interrupted import simply runs again."""
    from easy_fnc.provision.convert import read_family, write_gguf

    folder = Path(source).expanduser()
    if not folder.is_dir():
        folder = _download(source, setup)
    family = family_of(*read_family(folder))
    name = imported_name(source, family.quantization)
    converted = cache_dir() / f"{name.removeprefix(IMPORTED).replace(':', '-')}.gguf"
    converted.parent.mkdir(parents=True, exist_ok=True)
    try:
        with setup.progress(f"Converting to {family.quantization.upper()}") as advance:
            write_gguf(folder, converted, advance)
        with setup.progress("Loading into Ollama"):
            client.create(name, files={"model.gguf": client.create_blob(converted)}, template=family.chat_template)
    finally:
        converted.unlink(missing_ok=True)
    return name


def fetch_for_transformers(source: str, setup: DownloadDialog) -> Path:
    """A folder that holds the model. Only safetensors are fetched: other weight formats can run code."""
    from huggingface_hub import snapshot_download

    folder = Path(source).expanduser()
    if folder.is_dir():
        return folder
    with suppress(Exception):
        folder = Path(str(snapshot_download(source, allow_patterns=_FOR_TRANSFORMERS, local_files_only=True)))
        if (folder / "config.json").exists() and _has_every_shard(folder):
            return folder
    setup.require(describe_download(source))
    with _hub_errors(source):
        return Path(str(snapshot_download(source, allow_patterns=_FOR_TRANSFORMERS)))


def _has_every_shard(folder: Path) -> bool:
    shards = [path.stem for path in folder.glob(_WEIGHTS)]
    return bool(shards) and len(shards) == int(shards[0].partition("-of-")[2] or 1)


@contextmanager
def _hub_errors(repo: str) -> Iterator[None]:
    try:
        yield
    except Exception as cause:  # the hub's client raises its own errors, its HTTP library's and the disk's
        raise NotServed(repo, str(cause).strip().partition("\n")[0].rstrip(".") + ".") from cause


def _weights_size(repo: str) -> int:
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url

    with _hub_errors(repo):
        names = [file.rfilename for file in HfApi().model_info(repo).siblings or []]
        return sum(get_hf_file_metadata(hf_hub_url(repo, name)).size or 0 for name in names if fnmatch(name, _WEIGHTS))


def _download(repo: str, setup: DownloadDialog) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    from easy_fnc.provision.convert import read_family

    size = _weights_size(repo)
    setup.require(f"{repo} ({size_text(size)})")
    disable_progress_bars()
    with _hub_errors(repo):
        folder = Path(str(snapshot_download(repo, allow_patterns=_DESCRIPTION)))
    read_family(folder)  # refuse another family before fetching gigabytes
    fetching = Job(lambda: snapshot_download(repo, allow_patterns=[_WEIGHTS]))
    with _hub_errors(repo), setup.progress(f"Downloading {repo}") as advance:
        while not fetching.finishes_within(0.2):
            advance(min(size, _bytes_in(folder.parents[1] / "blobs")), size)
        fetching.future.result()
    return folder


def _bytes_in(folder: Path) -> int:
    try:
        return sum(file.stat().st_size for file in folder.iterdir())
    except FileNotFoundError:  # a finished file was renamed just now
        return 0
