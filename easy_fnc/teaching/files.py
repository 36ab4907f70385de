"""examples.yaml, version 1: a list of entries, each with a `request` and a `program`."""

import io
import os
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from easy_fnc.common.files import read_text
from easy_fnc.errors import ExampleError

_SHAPE = "Write each as `- request: ...` and, below that, `program: ...`."


@dataclass(frozen=True)
class Example:
    request: str
    program: str
    place: str = ""  # where it stands, for an error

    @property
    def is_refusal(self) -> bool:
        """Whether it teaches that no function does what the request asks."""
        return self.program == "cannot"

    @classmethod
    def from_entry(cls, entry: Any, place: str) -> "Example":
        is_whole = isinstance(entry, dict) and entry.keys() == {"request", "program"}
        if not is_whole or not all(isinstance(text, str) and text.strip() for text in entry.values()):
            raise ExampleError(f"{place}: an example has a request and a program, both text, and no more. {_SHAPE}")
        return cls(entry["request"].strip(), textwrap.dedent(entry["program"]).strip(), place)


def read_examples(path: Path) -> list[Example]:
    return _parsed(read_text(path, ExampleError), path) if path.exists() else []


def _parsed(text: str, path: Path) -> list[Example]:
    from ruamel.yaml import YAML, MappingNode, SequenceNode
    from ruamel.yaml.error import YAMLError

    try:
        root = YAML(typ="base").compose(text)  # as nodes, in which "no" and "12.50" stay the text that they are
    except YAMLError as cause:
        line = getattr(getattr(cause, "problem_mark", None), "line", 0) + 1
        raise ExampleError(
            f"{path}, line {line}: {getattr(cause, 'problem', cause)}. Indent with spaces, and put a text that holds "
            "a colon in quotes, or below a |."
        ) from cause
    if root is None or not root.value:
        return []
    if not isinstance(root, SequenceNode):
        raise ExampleError(f"{path} is not a list of examples. {_SHAPE}")
    lines, examples = text.split("\n"), []
    for node in root.value:
        pairs = node.value if isinstance(node, MappingNode) else []
        entry = {str(key.value): _whole(value, lines) for key, value in pairs}
        is_repeated = len(entry) < len(pairs)
        examples.append(Example.from_entry(None if is_repeated else entry, f"{path}, line {node.start_mark.line + 1}"))
    return examples


def _whole(node: Any, lines: list[str]) -> Any:
    """YAML would take the end of "close ticket #12" for a comment."""
    rest = "".join(lines[node.end_mark.line : node.end_mark.line + 1])[node.end_mark.column :]
    is_cut = isinstance(node.value, str) and not node.style and rest.lstrip()[:1] == "#" and rest.lstrip()[1:2].strip()
    return node.value + rest.rstrip() if is_cut else node.value


def add_example(path: Path, example: Example) -> None:
    """At the file's end, so that all else stays as the user wrote it. A crash leaves the old file or the new."""
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import LiteralScalarString

    text = read_text(path, ExampleError) if path.exists() else ""
    before, yaml, written = _parsed(text, path), YAML(), io.StringIO()
    yaml.width = 10_000
    yaml.dump([{"request": example.request, "program": LiteralScalarString(f"{example.program}\n")}], written)
    indent = next((line[: line.index("-")] for line in text.split("\n") if line.lstrip().startswith("- ")), "")
    text = "".join(line for line in text.splitlines(keepends=True) if before or line.strip() != "[]")
    text += "\n" * (not text.endswith("\n") and bool(text)) + textwrap.indent(written.getvalue(), indent)
    if [(e.request, e.program) for e in _parsed(text, path)] != [(e.request, e.program) for e in (*before, example)]:
        raise ExampleError(f"The example cannot be added to {path}, which is left as it is. {_SHAPE}")
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        is_crlf = target.exists() and b"\r\n" in target.read_bytes()
        temporary.write_text(text, encoding="utf-8", newline="\r\n" if is_crlf else "\n")
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as cause:
        temporary.unlink(missing_ok=True)
        raise ExampleError(f"Cannot write {path}: {cause.strerror}. Check the folder and the disk.") from cause
