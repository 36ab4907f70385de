"""Errors that a function returns, where another would raise them."""

import re
from typing import Any

from easy_fnc.json_data.texts import decoded
from easy_fnc.json_data.values import to_text

_SAYS_SO = re.compile(r"(?i)\W*(?:error\b[^:\n]{0,60}:|failed(?::| to\b))")
_VERDICTS = {"success": False, "ok": False, "status": "error"}
_REASONS = ("error", "message", "reason", "detail")


def returned_error(result: Any, is_a_change: bool) -> str:
    """A record that has other fields, or a text that was read, may be data about some other failure."""
    if not isinstance(record := decoded(result), dict):
        return result if is_a_change and isinstance(result, str) and _SAYS_SO.match(result) else ""
    if not record.keys() <= {*_VERDICTS, *_REASONS, "code"}:
        return ""
    is_denied = any(to_text(record.get(key)) == to_text(verdict) for key, verdict in _VERDICTS.items())
    reasons = {key: reason for key in _REASONS if isinstance(reason := record.get(key), str | dict) and reason}
    is_failure = (is_denied and is_a_change) or "error" in reasons or record.get("error") is True
    return to_text(next(iter(reasons.values()), result)) if is_failure else ""
