"""The things that a text lists, as instructions do with the devices of a house or the people of a team."""

import re

_ITEM = re.compile(r"(?m)^[ \t]*[-*] ")
_FIELD = re.compile(r"(?m)^[ \t]*(\w+): (.*\S)")


def records_in(text: str) -> list[dict[str, str]]:
    """The items of a list that have lines of `field: value`."""
    items = (re.split(r"\n(?![ \t])", item)[0] for item in _ITEM.split(text)[1:])
    return [record for item in items if (record := dict(_FIELD.findall(item)))]
