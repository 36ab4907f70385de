"""Getting one text or one number out of the model."""

import json
import re
from contextlib import suppress
from decimal import Decimal

from easy_fnc.planners.guided.oracle import Oracle
from easy_fnc.planners.markup import restore
from easy_fnc.schemas import Schema, kinds

_LEAST_TOKENS = 200
_MOST_QUOTES = 50


def write_text(oracle: Oracle, before: str, longest_copy: int) -> tuple[str | None, float]:
    """A string's content and the model's doubt about it; None if it does not end."""
    body, doubts = "", []
    for _ in range(_MOST_QUOTES):
        piece, doubt = oracle.write(f'{before}"{body}', ['"'], _LEAST_TOKENS + longest_copy)
        if piece is None:
            break
        body += piece
        doubts.append(doubt)
        if (len(body) - len(body.rstrip("\\"))) % 2 == 0:
            with suppress(ValueError):  # an escape that JSON lacks, as in a Windows path, stays as written
                body = json.loads(f'"{body}"', strict=False)
            return restore(body), doubts[0]
        body += '"'
    return None, 0.0


def write_number(oracle: Oracle, before: str, schema: Schema, may_be_negative: bool) -> tuple[float | None, float]:
    # A space belongs to the token that follows it, and a minus sign to the mark before it.
    start = before.rstrip(" ").rstrip("=[" * may_be_negative)
    piece, doubt = oracle.write(start, [",", ")", "]", "}", "(", "_", '"', "/", "*"], 32)
    if not (found := re.match(r"[\s=[]*(-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,2})?)", piece or "")):
        return None, doubt
    return typed(Decimal(found[1]), schema), doubt


def typed(number: Decimal | float, schema: Schema) -> float | None:
    """The number as the parameter's own type; None if it cannot be that."""
    wanted = kinds(schema)
    if number == int(number) and (not wanted or "integer" in wanted):
        return int(number)
    return float(number) if not wanted or "number" in wanted else None
