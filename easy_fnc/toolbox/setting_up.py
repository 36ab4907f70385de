"""The statements that make a missing store ready. An application has them on the way to every read."""

import ast
import re

_NO_FILE = re.compile(r"not .*\b(exists|is_?file|is_?dir)\(.*\)")
_ABSENT = re.compile(r"not (.+)|(.+) (?:is None|== 0)")
_OPENING = re.compile(r"(?i)conn|load|read|open|log_?in|auth|token|client|session|engine")
_SETTING = re.compile(r"[\w.]+\.(row_factory|text_factory|isolation_level|autocommit|headers)\b")
_LOSING = re.compile(
    r"\b(unlink|rm\w+|remove|move|replace|rename|pop\w*|clear|system|subprocess|send(?!s POST)\w*|delete\w*|"
    r"DELETE|DROP|UPDATE|REPLACE|TRUNCATE)\b"
)
_HARMLESS_SQL = re.compile(
    r"(?i)\s*(create\s+(\w+\s+){1,2}if\s+not\s+exists\s|pragma\s+\w+\s*=|insert\s+or\s+ignore\s|(begin|commit|)\s*$)"
)


def setting_up(node: ast.AST) -> list[ast.AST]:
    """Its parts that run only while a file, a folder or a connection is missing, or that adjust a connection."""
    match node:
        case ast.If(test, body) if _NO_FILE.fullmatch(ast.unparse(test)) or _opens_once(test, body):
            return [test, *body]
        case ast.ExceptHandler(ast.expr() as kind, _, body) if "FileNotFoundError" in ast.unparse(kind):
            return [*body]
        case ast.Call(ast.Attribute(_, "mkdir" | "makedirs")) if "exist_ok=True" in ast.unparse(node):
            return [node]
        case ast.Assign() | ast.Expr() if _SETTING.match(ast.unparse(node)):
            return [node]
    return []


def filling_a_gap(node: ast.AST) -> list[ast.AST]:
    """Its parts that run only while anything is empty: sample rows, perhaps, but also the start of a stopwatch."""
    if isinstance(node, ast.If) and _ABSENT.fullmatch(ast.unparse(node.test)):
        return [node.test, *node.body]
    return []


def loses_something(change: str) -> bool:
    return bool(_LOSING.search(change))


def only_sets_up(sql: str) -> bool:
    """First rows may follow a schema. With none before it, an insert is the application's own work."""
    script = re.sub(r"--[^\n]*", "", sql)
    inserts_at_once = re.match(r"(?is)((?!\bcreate\b).)*\binsert\b", script)
    return bool(sql.strip()) and not inserts_at_once and all(map(_HARMLESS_SQL.match, script.split(";")))


def _opens_once(test: ast.expr, body: list[ast.stmt]) -> bool:
    """As `if _db is None: _db = connect()` does."""
    absent = _ABSENT.fullmatch(ast.unparse(test))
    assignments = (node for part in body for node in ast.walk(part) if isinstance(node, ast.Assign))
    return any(
        absent and ast.unparse(each.targets[0]) in absent.groups() and _OPENING.search(ast.unparse(each))
        for each in assignments
    )
