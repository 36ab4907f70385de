"""Jinja, as templates use it: sandboxed, strict, and with errors that name the line."""

import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.debug import rewrite_traceback_stack
from jinja2.sandbox import ImmutableSandboxedEnvironment

from easy_fnc.common.files import read_text, shipped
from easy_fnc.errors import TemplateError
from easy_fnc.json_data.values import to_json

# After a tag or on an empty line, these would put blank lines into the prompt.
_UNSEEN_SPACES = re.compile(r"(?m)(?:^|(?<=[%#]\}))[ \t]+$")


class _Loader(jinja2.BaseLoader):
    def __init__(self, folders: Sequence[Path]) -> None:
        self.folders = folders

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        parts = jinja2.loaders.split_template_path(template)
        for path in (folder.joinpath(*parts) for folder in self.folders):
            if path.is_file():
                if not (source := read_text(path, TemplateError)).strip():
                    raise TemplateError(f"{path} is empty. Write the system prompt in it, or delete it.")
                return _UNSEEN_SPACES.sub("", source), str(path), None
        raise jinja2.TemplateNotFound(template, f"there is no template {template!r} to include")


class _Compiled(jinja2.BytecodeCache):
    """Compiling takes far longer than a turn on a fast model, and a service makes an agent for each request."""

    def __init__(self) -> None:
        self._code: dict[str, tuple[str, Any]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        checksum, code = self._code.get(bucket.key, ("", None))
        bucket.code = code if checksum == bucket.checksum else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.checksum, bucket.code


_COMPILED = _Compiled()


def environment_for(path: Path) -> jinja2.Environment:
    environment = ImmutableSandboxedEnvironment(
        loader=_Loader([path.parent, shipped("templates")]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=_COMPILED,
    )
    environment.filters["tojson"] = _tojson
    return environment


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except TemplateError:
        raise
    except jinja2.TemplateSyntaxError as cause:
        raise TemplateError(f"{cause.filename}, line {cause.lineno}: {cause.message} Mend that line.") from cause
    except Exception as cause:  # a template's expressions can fail in any way
        stack = traceback.extract_tb(rewrite_traceback_stack().__traceback__)
        frames = [frame for frame in stack if not frame.filename.endswith(".py")]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(path)
        raise TemplateError(f"{place}: {str(cause).rstrip('.')}. Mend the template.") from cause


def _tojson(value: Any, indent: int | None = None) -> str:
    if isinstance(value, jinja2.Undefined):
        return str(value)  # raises, with the variable's name
    return to_json(value, indent)
