"""Loading a user's functions.py."""

import ast
import hashlib
import inspect
import linecache
import sys
import traceback
import types
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any

from easy_fnc.errors import ToolboxError

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def read_source(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as cause:
        raise ToolboxError(
            f"Cannot read {path}: {cause.strerror}. Name your file with --functions, or create one: easy-fnc init"
        ) from cause


def load_tools(path: Path, source: bytes) -> list[Any]:
    """Run the file, and give the public functions that it defines and the entries of its TOOLS list."""
    module = _execute(path, source)
    listed = getattr(module, "TOOLS", [])
    if not isinstance(listed, list | tuple):
        raise ToolboxError(f"{path}: TOOLS must be a list, such as TOOLS = [my_function].")
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    written = {node.name for node in ast.parse(source).body if isinstance(node, _DEFINITIONS) and node.decorator_list}
    defined = []
    for name, value in public.items():
        function = inspect.unwrap(value) if callable(value) and not isinstance(value, partial) else None
        is_own = inspect.isfunction(function) and function.__module__ == module.__name__
        if name in written and not (is_own and function.__name__ == name):  # type: ignore[union-attr]
            defined += [] if any(value is entry for entry in listed) else _undecorated(name, value, path)
        elif is_own and function.__name__ != "<lambda>":  # type: ignore[union-attr]
            defined.append(value)
    return [*defined, *listed]


def _undecorated(name: str, wrapper: Any, path: Path) -> list[Any]:
    """A decorator without functools.wraps leaves a nameless wrapper. It is described by the function inside it."""
    inner = next((each for each in _enclosed(wrapper) if getattr(each, "__name__", "") == name), None)
    if not inner or not inspect.isfunction(wrapper):
        warnings.warn(
            f"{path}: {name} is not offered, as its decorator hides what it takes. Use functools.wraps in the "
            "decorator, or call it from a plain function.",
            stacklevel=2,
        )
        return []
    taken = inspect.signature(wrapper)
    offered: Any = wraps(inner)(lambda *given, **named: wrapper(*given, **named))
    vars(offered).update(vars(wrapper))
    if any(p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in taken.parameters.values()):
        offered.__signature__ = taken
    return [offered]


def _enclosed(wrapper: Any, depth: int = 8) -> Iterator[Any]:
    for cell in getattr(wrapper, "__closure__", None) or ():
        with suppress(ValueError):  # not assigned yet
            if depth and inspect.isfunction(inner := cell.cell_contents):
                yield from (inner, *_enclosed(inner, depth - 1))


def loaded_module(path: Path) -> types.ModuleType | None:
    """The file as it was last loaded."""
    return sys.modules.get(_module_name(path.resolve()))


def _module_name(path: Path) -> str:
    return f"{path.stem.replace('.', '_')}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"


def _execute(path: Path, source: bytes) -> types.ModuleType:
    # Compiled afresh: cached bytecode would miss an edit made within the same second.
    path = path.resolve()
    module = types.ModuleType(_module_name(path))
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that a neighbouring file cannot shadow a package
    linecache.cache.pop(str(path), None)
    previous = sys.modules.get(module.__name__, module)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))  # noqa: S102 (the user's own file)
    except (Exception, SystemExit) as cause:
        sys.modules[module.__name__] = previous
        raise ToolboxError(_explain(path, source, cause)) from cause
    return module


def _explain(path: Path, source: bytes, error: BaseException) -> str:
    if b"\0" in source or (isinstance(error, SyntaxError) and "utf-8" in str(error).lower()):
        return f"{path} is not UTF-8 text. Save it as UTF-8."
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{path}, line {error.lineno}: {type(error).__name__}: {error.msg}. Mend that line."
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    return f"{path}, line {lines[-1] if lines else 1}: {type(error).__name__}: {error}. Mend that line."
