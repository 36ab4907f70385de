"""Keeping text as text inside a prompt.

Servers turn a control token in a message into the real token. A zero-width space after its first character
prevents that, and is taken out again from whatever the model copies.
"""

import re
from typing import Any

_GAP = "\u200b"
_MARKUP = re.compile(
    r"<(?=[|｜]|<\w+>>|<?/?(?:s|bos|eos|pad|unk|SYS|think|thinking|escape|image|tools?|reasoning|function\w*|"
    r"functioncall|parameter|invoke|TOOLCALL|\w+[_:]\w+)[>=]|\w+\|>)|\[(?=/?(?:INST|THINK|ARGS|IMG|[A-Z]+_[A-Z_]+)\])"
)
_DEFUSED = re.compile(rf"(?<=[<\[])(?:{_GAP}|\\u200b)")  # in an expression it is spelt as an escape


def defuse(value: Any) -> Any:
    if isinstance(value, dict):
        return {defuse(key): defuse(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [defuse(item) for item in value]
    return _MARKUP.sub(rf"\g<0>{_GAP}", value) if isinstance(value, str) else value


def restore(value: Any) -> Any:
    if isinstance(value, dict):
        return {restore(key): restore(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [restore(item) for item in value]
    return _DEFUSED.sub("", value) if isinstance(value, str) else value
