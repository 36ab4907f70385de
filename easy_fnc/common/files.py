"""Where easy_fnc keeps things, and the one way it reads a user's text file."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from easy_fnc.errors import EasyFncError

StrPath = str | os.PathLike[str]


def home_dir() -> Path:
    """Conversations and remembered choices."""
    return Path(os.environ.get("EASY_FNC_HOME") or user_data_path("easy_fnc", appauthor=False))


def cache_dir() -> Path:
    """The private Ollama and its models: anything that can be downloaded again."""
    return Path(os.environ.get("EASY_FNC_CACHE") or user_cache_path("easy_fnc", appauthor=False))


def shipped(name: str) -> Path:
    """A file from the top of the repository. A wheel carries its copy inside the package."""
    package = Path(__file__).parents[1]
    return package / "shipped" / name if (package / "shipped").is_dir() else package.parent / name


def read_text(path: StrPath, error: type[EasyFncError] = EasyFncError) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as cause:
        raise error(f"{path} is not UTF-8 text (at byte {cause.start}). Save it as UTF-8.") from cause
    except OSError as cause:
        raise error(f"Cannot read {path}: {cause.strerror}. Check the path.") from cause


def read_secret(variable: str) -> str:
    """A key from the environment, fit for an HTTP header. No message quotes it."""
    secret = os.environ.get(variable, "").strip()
    if not secret.isascii() or not secret.isprintable():
        raise EasyFncError(f"{variable} holds a line break or a character outside ASCII. Set it again.")
    return secret


def open_private(path: Path, flags: int = os.O_APPEND) -> int:
    """Open a file for writing that only its user can read."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    return os.open(path, os.O_WRONLY | os.O_CREAT | flags, 0o600)
