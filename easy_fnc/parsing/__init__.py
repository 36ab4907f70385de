"""Text as calls or as an answer. No I/O, and nothing is ever executed."""

from easy_fnc.parsing.plan_files import read_plan, write_plan
from easy_fnc.parsing.reply import Reply, parse_reply

__all__ = ["Reply", "parse_reply", "read_plan", "write_plan"]
