"""What the name of a function or a parameter says."""

import re

_IDENTIFYING = frozenset({"id", "ids", "uid", "pid", "uuid", "guid", "sku", "skus", "isbn", "ref", "pk"})
_LOCATING = frozenset({"address", "email", "phone", "path", "url", "link", "iban", "code"})
_PROSE = frozenset({
    "text", "message", "msg", "body", "subject", "title", "description", "note", "notes", "comment", "summary",
    "content", "reason", "words", "memo", "caption", "details", "reply", "prompt", "question", "query",
})  # fmt: skip
_MESSAGES = frozenset({"text", "message", "msg", "body"})
_SHAPES = {"path": r"[\w~./-]+\.[^\W\d]\w{1,4}|[~.]?/[\w./-]+", "url": r"\w+://\S+", "email": r"\S+@\S+\.\w+"}


def split_name(name: str) -> list[str]:
    """The lower-case words of a snake_case, camelCase or dotted name."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def in_words(name: str) -> str:
    return " ".join(split_name(name))


def noun_of(parameter: str) -> str:
    """What it is about: "ticket" for ticket_id."""
    return in_words(parameter).removesuffix(" id").removesuffix(" ids")


def is_prose(name: str) -> bool:
    """Whether a parameter holds words for a person to read."""
    return bool(_PROSE.intersection(split_name(name)[-1:]))


def is_message(name: str) -> bool:
    """Whether a parameter holds the whole of what is sent, unlike a title."""
    return bool(_MESSAGES.intersection(split_name(name)[-1:]))


def is_identifier(name: str) -> bool:
    """Whether a parameter or a field holds something that a system hands out, and that nobody can guess."""
    return bool(_IDENTIFYING.intersection(split_name(name)[-1:]))


def is_locator(name: str) -> bool:
    """An identifier, or an address of any kind: a value that is of no use unless it is exact."""
    return is_identifier(name) or is_a_serial(name) or bool(_LOCATING.intersection(split_name(name)[-1:]))


def may_be_a_key(name: str, value: object) -> bool:
    """Whether the first field of a record that has no id serves as one, as a tag or a member's number does."""
    is_a_code = isinstance(value, str) and bool(re.fullmatch(r"[^\W\d_]{1,4}[-_ ]?\d[\w-]*( [A-Z\d]+)?", value))
    is_a_number = name.lower() in ("number", "no") and type(value) is int  # as an issue's is, and no phone's
    return is_a_code or is_a_number or (is_a_serial(name) and split_name(name)[0] != "phone")


def is_a_serial(name: str) -> bool:
    """As card_number and orderNo are."""
    return split_name(name)[1:][-1:] in (["number"], ["no"])


def has_its_shape(name: str, text: str) -> bool:
    """False for a mere word, such as a person's name, where a phone, a mail address or a serial number belongs."""
    if is_a_serial(name) or split_name(name)[-1:] == ["phone"]:
        return any(map(str.isdecimal, text))
    return "@" in text or split_name(name)[-1:] != ["email"]


def spelt_out(name: str, text: str) -> list[str]:
    """The words of the text that have the shape of this parameter, if it is a path, a URL or a mail address."""
    shape = _SHAPES.get("".join(split_name(name)[-1:]))
    pieces = (piece.lstrip("\"'`(").rstrip("\"'`).,;:?!") for piece in text.split())
    return [piece for piece in pieces if shape and re.fullmatch(shape, piece)]
