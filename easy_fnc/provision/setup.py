"""How set-up asks for consent and reports progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from easy_fnc.errors import SetupError

Advance = Callable[[int, int], None]  # bytes done, bytes in all
DOWNLOAD_VARIABLE = "EASY_FNC_DOWNLOAD"  # lets a tool download a model of its own


class DownloadDialog:
    """Silent, as a library should be. The command line overrides `agree`, `say` and `progress`."""

    def __init__(self, download: bool = False, idle_seconds: float = 0) -> None:
        """With `idle_seconds`, an Ollama that has to be started outlives this program by that long."""
        self.agreed, self.idle_seconds = download, idle_seconds

    def require(self, downloads: str) -> None:
        """Get consent, once for the whole set-up."""
        self.agreed = self.agreed or self.agree(downloads)
        if not self.agreed:
            raise SetupError(
                f"Set-up needs to download {downloads}. "
                "Allow it with --yes (in Python, download=True), or name a model that you have."
            )

    def agree(self, downloads: str) -> bool:
        return False

    def say(self, message: str) -> None:
        pass

    @contextmanager
    def progress(self, label: str) -> Iterator[Advance]:
        yield lambda done, total: None


def size_text(size: int | None) -> str:
    if not size:
        return "size unknown"
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


Setup = DownloadDialog  # its earlier name
