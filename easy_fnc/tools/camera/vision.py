"""Asking a vision model about a picture."""

import os
import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from easy_fnc.backends import Backend, Completion, Message, Prompt
from easy_fnc.errors import CameraError, SetupError
from easy_fnc.json_data.documents import normalize
from easy_fnc.json_data.schemas import Schema, choices, fields, kinds, type_name
from easy_fnc.json_data.values import shorten, to_json
from easy_fnc.limits import Limits
from easy_fnc.planners.markup import defuse
from easy_fnc.provision import DownloadDialog, connect, installed_vision_model
from easy_fnc.provision.setup import DOWNLOAD_VARIABLE
from easy_fnc.tools.camera.pictures import Picture
from easy_fnc.tools.camera.scene import Caption, Dimensions, Observation, Scene

_HOW_TO_GET_ONE = (
    "Get one with `ollama pull qwen3.5:4b`, or name one in EASY_FNC_VISION_MODEL, "
    "such as transformers:HuggingFaceTB/SmolVLM-256M-Instruct."
)
_COUNTS = "zero one two three four five six seven eight nine ten"


def look_at(picture: Picture, question: str | None) -> Scene:
    backend = _backend()
    groups = {name: fields(group) for name, group in fields(normalize(Observation.model_json_schema())).items()}
    ask = _ask_at_once if backend.info.schemas else _ask_one_by_one
    seen = _validated(ask(backend, picture, groups))
    taken, place = _read_caption(seen.caption or Caption())
    return Scene(
        **seen.model_dump(exclude={"caption"}),
        timestamp=taken or picture.taken,
        location=place or picture.place,
        dimensions=Dimensions(width=picture.width, height=picture.height),
        answer=_answer(backend, picture, question) if question else None,
    )


def _backend() -> Backend:
    name = os.environ.get("EASY_FNC_VISION_MODEL")
    with suppress(SetupError):
        name = name or installed_vision_model(Limits.from_env())
    if not name:
        raise CameraError(f"There is no vision model. {_HOW_TO_GET_ONE}")
    opener = _loaded_once if name.startswith("transformers:") else _open
    if not (backend := opener(name)).info.vision:
        raise CameraError(f"{name} cannot see pictures. {_HOW_TO_GET_ONE}")
    return backend


def _open(name: str) -> Backend:
    setup = DownloadDialog(download=bool(os.environ.get(DOWNLOAD_VARIABLE)))
    return connect(name, setup, base_url=os.environ.get("EASY_FNC_VISION_BASE_URL"))


_loaded_once = lru_cache(maxsize=1)(_open)


def _generate(backend: Backend, picture: Picture, text: str, **parts: Any) -> Completion:
    message = Message(role="user", content=defuse(text), images=[picture.jpeg])
    return backend.generate(Prompt([message], options={"temperature": 0}, **parts))


def _answer(backend: Backend, picture: Picture, question: str) -> str:
    reply = _generate(backend, picture, question, max_tokens=512)
    return reply.text.strip() + "... [cut off at 512 tokens]" * reply.cut


def _ask_at_once(backend: Backend, picture: Picture, groups: dict[str, dict[str, Schema]]) -> Any:
    form = {g: {k: f"{s['description']} ({type_name(s)})" for k, s in group.items()} for g, group in groups.items()}
    schema = _closed({name: _closed(group) for name, group in groups.items()})
    text = f"Fill in this form about the picture, as JSON. Write null for what you cannot tell.\n{to_json(form)}"
    reply = _generate(backend, picture, text, schema=schema)
    try:
        return from_json(reply.text[reply.text.index("{") : reply.text.rindex("}") + 1])
    except ValueError:
        raise CameraError(
            f"{backend.info.name} sent no whole JSON: {shorten(reply.text, 100)!r}. Try another vision model."
        ) from None


def _closed(properties: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _ask_one_by_one(backend: Backend, picture: Picture, groups: dict[str, dict[str, Schema]]) -> Any:
    """For a model that cannot be held to a schema. A small one answers a question well, but cannot fill in a form."""

    def ask(schema: Schema) -> Any:
        reply = _generate(backend, picture, f"{schema['description']} Give a very brief answer.", max_tokens=40)
        return None if reply.cut else _read_brief(reply.text.strip().rstrip("."), schema)

    return {name: {key: ask(schema) for key, schema in group.items()} for name, group in groups.items()}


def _read_brief(text: str, schema: Schema) -> Any:
    words = re.findall(r"\w+", text.lower())
    if allowed := choices(schema):
        return next((word for word in words if word in allowed), None)
    if "boolean" in kinds(schema):
        return {"yes": True, "no": False}.get("".join(words[:1]))
    if "integer" in kinds(schema):
        counts = {word: count for count, word in enumerate(_COUNTS.split())} | {"no": 0, "none": 0}
        return next((counts.get(word, word) for word in words if word in counts or word.isdecimal()), None)
    return None if not words or {"no", "not", "none", "unanswerable", "unknown"} & set(words) else text


def _validated(reply: dict[str, Any]) -> Observation:
    """A value of the wrong type is one that the model could not tell."""
    try:
        return Observation.model_validate(reply)
    except ValidationError as error:
        for problem in error.errors():
            group, *key = map(str, problem["loc"][:2])
            reply[group] = reply[group] | {key[0]: None} if key else None
    return Observation.model_validate(reply)


def _read_caption(caption: Caption) -> tuple[datetime | None, str | None]:
    """A time or a place counts only if it stands in the text that the model read."""
    taken, place, text = None, caption.location, caption.text
    with suppress(ValueError):
        taken = datetime.fromisoformat((caption.timestamp or "").removesuffix("Z"))
    if text is None:
        return None, None
    is_printed = taken and {taken.year % 100, taken.day, taken.minute} <= {
        int(n[-2:]) for n in re.findall(r"\d+", text)
    }
    return taken if is_printed else None, place if place and place.casefold() in text.casefold() else None
