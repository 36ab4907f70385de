"""Templates: one Jinja file holds all that is particular to a model family."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from easy_fnc.backends import ModelInfo
from easy_fnc.backends.base import SMALL_BILLIONS
from easy_fnc.common.files import StrPath, shipped
from easy_fnc.errors import TemplateError, suggest

DEFAULT = "easyfnc"
_SUFFIXES = (".jinja", ".j2", ".jinja2")
_FALLBACKS = ("parts/one-reply.jinja", "parts/guided.jinja", "parts/review.jinja", "parts/receipt.jinja")
_TOLD_OF_A_MODEL = ("name", "family", "billions", "tools")

PlannerName = Literal["guided", "one-reply"]


class Settings(BaseModel):
    """What a template may `set` at its top level."""

    model_config = ConfigDict(defer_build=True)  # building it here would slow `import easy_fnc`

    description: str = ""
    models: list[str] = []  # it is picked for a model whose name or family holds one of these
    planner: PlannerName = "one-reply"
    constrain: bool = False  # hold plans to a JSON schema
    native: bool = False  # send the functions as the backend's own tools
    chains: bool = True  # the model knows $references$; if not, it sees each result and may call again
    options: dict[str, Any] = {}
    clock: Literal["system", "request"] | None = None  # where the time is told; if unset, only a time that was given is


class Template:
    """The file's body is the system prompt. Its macros replace those of the same name in templates/parts."""

    def __init__(self, path: Path, model: ModelInfo | None = None) -> None:
        self.path, self.name = path, path.stem
        from easy_fnc.template_engine import environment_for, explained  # Jinja is slow to import

        environment, self._explained = environment_for(path), partial(explained, path)
        model = model or ModelInfo("")
        # Guided planning goes back in its prompt all the time, so it pays only for the tiniest where that is slow.
        is_small = 0 < (model.billions or 0) < (SMALL_BILLIONS if model.rewinds else 2)
        environment.globals["model"] = {key: getattr(model, key) for key in _TOLD_OF_A_MODEL} | {"is_small": is_small}
        with self._explained():
            self._body = environment.get_template(path.name)
            modules = [environment.get_template(name).make_module() for name in _FALLBACKS]
            own = self._body.make_module({"functions": [], "tools": []})
        self._macros = {name: macro for module in (*modules, own) for name, macro in vars(module).items()}
        self.defines = frozenset(vars(own))
        try:
            self.settings = Settings.model_validate(vars(own))
        except ValidationError as cause:
            problem = cause.errors()[0]
            raise TemplateError(f"{path}: the setting {problem['loc'][0]!r} is wrong. {problem['msg']}.") from cause

    def system(self, functions: list[dict[str, Any]], tools: list[dict[str, Any]]) -> str:
        with self._explained():
            return self._body.render(functions=functions, tools=tools).strip("\n")

    def say(self, macro: str, *arguments: Any) -> str:
        with self._explained():
            return str(self._macros[macro](*arguments)).strip("\n")

    def data(self, name: str) -> Any:
        return self._macros[name]


def template_files(folders: Sequence[Path] = ()) -> dict[str, Path]:
    """By name. The given folders come first, then ./templates, then those that ship."""
    found: dict[str, Path] = {}
    for folder in (*folders, Path("templates"), shipped("templates")):
        for path in sorted(folder.glob("*")):
            if path.suffix in _SUFFIXES and not path.name.startswith("."):
                found.setdefault(path.stem, path)
    return found


def load_template(name: StrPath | None, model: ModelInfo, folders: Sequence[Path] = ()) -> Template:
    """The template with this name or path. With none, the one that claims the model."""
    files = template_files(folders)
    if name is None:
        return Template(_claimed(files, model) or files[model.template or DEFAULT], model)
    if path := files.get(str(name)) or (Path(name) if Path(name).is_file() else None):
        return Template(path, model)
    raise TemplateError(f"There is no template, and no file, named {str(name)!r}. {suggest(str(name), files)}")


def _claimed(files: dict[str, Path], model: ModelInfo) -> Path | None:
    """A user's template beats a shipped one, a match in the name beats one in the family, and a longer one wins."""
    claims = []
    for path in files.values():
        # ./templates may belong to another program, so only files that make a claim are run.
        if not re.search(rb"\bset\s+models\b", source := path.read_bytes()):
            continue
        own = path.resolve().parent != shipped("templates").resolve()
        for word in map(_squeeze, _claims(path.resolve(), source, model)):
            in_name = word in _squeeze(model.name)
            if in_name or word in _squeeze(model.family):
                claims.append((own, in_name, len(word), path))
    return max(claims)[-1] if claims else None


@lru_cache(maxsize=256)
def _claims(path: Path, source: bytes, model: ModelInfo) -> list[str]:
    """Kept for as long as the file's `source` is the same, since a service makes an agent for each request."""
    return Template(path, model).settings.models


def _squeeze(text: str) -> str:
    return re.sub(r"[-_ ]", "", text.lower())
