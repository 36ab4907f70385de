"""What a function's own source, and that of the helpers it calls, shows it to change."""

import ast
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from easy_fnc.json_data.values import is_from_a_library
from easy_fnc.toolbox.branches import Given, arguments_of, reached, unchanged
from easy_fnc.toolbox.ownership import is_pure, package_of
from easy_fnc.toolbox.scope import Scope
from easy_fnc.toolbox.setting_up import filling_a_gap, loses_something, only_sets_up, setting_up

_MUTATING = re.compile(
    r"(append|extend)(left)?|insert|remove|pop(item|left)?|clear|(\w+ence_|intersection_)?update|add|discard|setdefault|"
    r"sort|reverse|rotate|move_to_end|put(_nowait)?|__(set|del)(item|attr)__"
)
_MUTATING_ITS_FIRST = re.compile(r"shuffle|heap(push|pop|replace|ify)\w*|insort\w*|(set|del)item")
_WRITING = re.compile(
    r"write(_\w+|lines|rows?)?|unlink|rmdir|rmtree|mkdir|makedirs|touch|rename|truncate|(sym|hard)link_to|execute(many|script)|"
    r"chmod|save|dump|publish|kill|"
    r"to_(csv|excel|parquet|sql)|send(mail|all|_\w+)?|(insert|update|delete|replace)_(one|many)|delete(_\w+)?|"
    r"post|patch|create(_(?!task|engine|default_context|connection)\w+)?|imwrite|savefig"
)
_FAINT = frozenset({"post", "create", "send", "write"})
_SYSTEM = re.compile(
    r"subprocess\.\w+|os\.(system|popen|remove|replace|exec\w+|spawn\w+|putenv|symlink)|shutil\.(move|copy\w*)|"
    r"asyncio\.create_subprocess_\w+|webbrowser\.open\w*|(requests|httpx)\.put"
)
_SQL = re.compile(
    r"(?is)(\s|--[^\n]*\n|begin;|with\s.*\)\s*)*(insert\s+(\w+\s+){0,2}into|(replace|merge)\s+into|delete\s+from|"
    r"update\s+(\S+\s+){0,3}set\s|(create|drop|alter)\s+(table|index|view)|truncate\s+table)"
)
_QUERY = re.compile(r"(?i)\s*(select|with)\b")
_READING = frozenset(name for kind in (str, dict, list, set, float) for name in dir(kind))
_READING |= {"isoformat", "strftime", "fetchone", "fetchall", "fetchmany", "cursor"}
_READING |= {"read_text", "read_bytes", "readlines", "seek", "exists", "is_file", "is_dir", "glob", "rglob", "iterdir"}
_LOADING = re.compile(r"(json|tomllib)\.loads?|_?csv\.reader|os\.(listdir|walk)|_?sqlite3\.connect")
_FETCHING = re.compile(
    r"read(_\w+|lines)?|(safe_)?load|(Dict)?[rR]eader|parse|i?r?glob|iterdir|listdir|urlopen|request"
)
_TRACING = re.compile(r"(?i)(?<![a-z])(log|audit|trace)(?![a-z])")
_CACHE = re.compile(r"(?i)(?<![a-z])(cached?|memo(i[sz]ed)?)(?![a-z])|[a-z](?-i:Cache)")
_LOGGING = re.compile(  # a `work_log` that is saved or added to is the application's own
    r"(?i).*(?<![a-z])(log(ger|ging)?|stdout|stderr)(?![a-z]).*\."
    r"(debug|info|warn(ing)?|error|exception|critical|log|trace|success|bind|getLogger|write|flush)"
)
_ACKNOWLEDGED = re.compile(r"(?i)(ok|done|sent|success|[a-z]{2,}ed)\b")
_ACKNOWLEDGING_FIELD = re.compile(r"\{'(ok|success|status\w*|code)': (True|20\d|'(?i:ok|success)')\}")
_DEEPEST = 4
_LONGEST_SQL = 2000

Doing = Literal["set up", "fetch", "query", "execute", "commit", "print", "print rows"]


@dataclass
class Reading:
    change: str = ""  # the first one found, as the end of a sentence
    is_faint: bool = False  # reads do such things too: a POST for a search, a command, a counter
    is_plain: bool = False  # every call in it was followed or is known to read
    is_stub: bool = False
    uses_arguments: bool = False  # what it returns is worked out from them, and is more than a message
    returns_nothing: bool = False
    acknowledges: bool = False  # whatever it is given, it returns something such as "sent"
    # What is a change or not by the rest of the call, helpers and all.
    does: dict[Doing, str] = field(default_factory=dict)

    def found(self, change: str, is_faint: bool = False) -> None:
        if not self.change or (self.is_faint and not is_faint):
            self.change, self.is_faint = change, is_faint


def read_source_of(function: Any) -> Reading:
    reading = _read(function, frozenset(), {})
    if "commit" in reading.does and "execute" in reading.does:
        reading.found("commits whatever it is given to execute")
    elif "commit" in reading.does and "query" not in reading.does:
        reading.found(reading.does["commit"], is_faint=True)
    if "set up" in reading.does and not reading.does.keys() & {"query", "fetch"}:
        reading.found(reading.does["set up"], is_faint=True)
    return reading


def _read(function: Any, followed: frozenset[Any], given: Given) -> Reading:
    if not (found := read_definition(function)):
        return Reading()
    given = unchanged(found[1].body, given)
    found[1].body = reached(found[1].body, given)
    return _Reader(function, found[1], followed | {getattr(function, "__code__", None)}, given).read()


def read_definition(function: Any) -> tuple[str, ast.FunctionDef | ast.AsyncFunctionDef] | None:
    """Its source, and its node in that."""
    with suppress(OSError, TypeError, SyntaxError, StopIteration):
        source = inspect.getsource(function)
        source = f"if True:\n{source}" if source[:1].isspace() else source  # a string's lines may not be indented
        nodes = ast.walk(ast.parse(source))
        return source, next(node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    return None


class _Reader:
    def __init__(
        self, function: Any, node: ast.FunctionDef | ast.AsyncFunctionDef, followed: frozenset[Any], given: Given
    ) -> None:
        self.scope, self.followed = Scope(function, node, given), followed
        self.nodes, self.parameters, self.objects = self.scope.nodes, self.scope.parameters, self.scope.objects
        self.body = node.body[bool(ast.get_docstring(node)) :]
        self.is_declared_mute = node.returns is not None and ast.unparse(node.returns).strip("'") == "None"
        self.reading = Reading(is_plain=True)
        self.helped: dict[ast.AST, Reading] = {}  # for each call of a helper
        self.setup = self._fixed_parts(setting_up)
        self.filling = self._fixed_parts(filling_a_gap) if len(followed) > 1 else set()
        self.is_setting_up = self.is_filling = False  # at the node that is being read

    def read(self) -> Reading:
        reading, called = self.reading, {node.func for node in self.nodes if isinstance(node, ast.Call)}
        for node in self.nodes:
            self.is_setting_up, self.is_filling = node in self.setup, node in self.filling
            if isinstance(node, ast.Call):
                self._call(node)
            elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                self._assignment(node)
            elif isinstance(node, ast.Name | ast.Attribute) and _is_own(helper := self.scope.resolve(node)):
                if node not in called:  # it is handed on, to map or to a thread
                    self._follow(helper, ast.unparse(node), [], {})
            elif statement := _SQL.match(self.scope.text(node)[:_LONGEST_SQL]):
                self.is_setting_up |= self._is_schema(node)
                self._found(f"holds the SQL {statement[2].split()[0].upper()}")
            else:
                self._change_in_place(node)
        given = [node.value for node in self.nodes if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom)]
        results = [value for value in given if value and ast.unparse(value) != "None"]
        reading.is_stub = all(isinstance(s, ast.Pass | ast.Raise) or ast.unparse(s) == "..." for s in self.body)
        reading.is_plain &= not reading.is_stub
        reading.returns_nothing = not results and (self.is_declared_mute or not reading.is_stub)
        reading.acknowledges = bool(self.parameters and results) and all(map(self._acknowledges, results))
        reading.uses_arguments = any(map(self._is_worked_out, results))
        return reading

    def _fixed_parts(self, parts_of: Callable[[ast.AST], list[ast.AST]]) -> set[ast.AST]:
        fixed = (parts for parts in map(parts_of, self.nodes) if all(map(self.scope.is_fixed, parts)))
        return {node for parts in fixed for part in parts for node in ast.walk(part)}

    def _is_schema(self, node: ast.AST) -> bool:
        return only_sets_up(self.scope.text(node)) and self.scope.is_fixed(node)

    def _acknowledges(self, value: ast.expr) -> bool:
        return self.helped[value].acknowledges if value in self.helped else _is_acknowledgement(value)

    def _is_worked_out(self, value: ast.expr) -> bool:
        """A stand-in for a real effect only echoes its arguments."""
        if value in self.helped:
            return self.helped[value].uses_arguments
        if isinstance(value, ast.Constant | ast.JoinedStr | ast.Dict):
            return False
        if isinstance(value, ast.BinOp) and any(
            isinstance(getattr(n, "value", 0), str) for n in (value.left, value.right)
        ):
            return False
        return not (isinstance(value, ast.Name) and value.id in self.parameters)

    def _found(self, change: str, is_faint: bool = False) -> None:
        if self.is_setting_up and not loses_something(change):
            self._does("set up", change)
        else:
            self.reading.found(change, is_faint or (self.is_filling and not loses_something(change)))

    def _does(self, doing: Doing, told: str = "") -> None:
        if not self.is_setting_up or doing in ("set up", "fetch"):
            self.reading.does.setdefault(doing, told)

    def _assignment(self, node: Any) -> None:
        is_outer = node.id in self.objects.outer if isinstance(node, ast.Name) else False
        if isinstance(node, ast.Attribute | ast.Subscript):
            is_outer = self.objects.is_shared(node.value)
        if is_outer and not self._is_a_cache(node.value if isinstance(node, ast.Subscript) else node):
            values = [each.value for each in self.nodes if isinstance(each, ast.Assign) and node in each.targets]
            # A read may keep what it has worked out, or was last asked. It has no reason to file a fixed value under
            # a key, or what it is given in a record that it is told to find.
            is_filed = isinstance(node, ast.Subscript) and all(isinstance(value, ast.Constant) for value in values)
            is_firm = is_filed and (bool(values) or isinstance(node.ctx, ast.Del))
            is_firm |= self._files_an_argument(node, values)
            self._found(f"assigns to {ast.unparse(node)[:40]}", is_faint=not is_firm)

    def _change_in_place(self, node: ast.AST) -> None:
        """With no call or assignment to show it: `tags += [tag]`, or `rows.append` handed on."""
        match node:
            case ast.AugAssign(holder, _, ast.List() | ast.Dict() | ast.Set() | ast.ListComp()):
                is_changed = self.objects.is_shared(holder)
            case ast.AugAssign(holder, ast.BitOr(), other):
                is_changed = self.objects.is_shared(holder) and not isinstance(other, ast.Constant)
            case ast.Attribute(holder, method):
                is_changed = bool(_MUTATING.fullmatch(method)) and type(self.scope.resolve(holder)) in (list, dict, set)
            case _:
                return
        if is_changed and not self._is_a_cache(holder):
            self._found(f"changes {ast.unparse(holder)[:40]}", is_faint=True)

    def _is_a_cache(self, node: ast.expr) -> bool:
        return bool(_CACHE.search(ast.unparse(node))) and not isinstance(self.scope.resolve(node), list)

    def _files_an_argument(self, place: ast.expr, values: list[ast.expr]) -> bool:
        """Whether one argument is put, as it is, in a place that another picks out."""
        given = {name for value in values for name in _as_given(value)} & self.scope.arguments
        return bool(given and self.scope.drawn_on(place) - given)

    def _call(self, call: ast.Call) -> None:
        written, target = ast.unparse(call.func), self.scope.resolve(call.func)
        name = written.rpartition(".")[2]
        full_name = f"{package_of(target)}.{name}".replace("posix.", "os.").replace("nt.", "os.", 1)
        texts = [n.value for n in (*call.args, *(k.value for k in call.keywords)) if isinstance(n, ast.Constant)]
        texts += [self.scope.text(n) for n in call.args if not isinstance(n, ast.Constant)]
        if _LOGGING.fullmatch(written) or (isinstance(call.func, ast.Attribute) and self._is_a_cache(call.func.value)):
            return
        self._note(call, name)
        if _is_own(target):
            self.helped[call] = self._follow(target, name, texts, arguments_of(target, call, self.scope.argument))
        elif self._writes_in_memory(call, name) or self._is_routine_sql(call, name):
            return
        elif name == "open" and any(re.fullmatch(r"[rbt]*[wax+][bt+]*", str(text)) for text in texts):
            self._found("opens a file for writing")
        elif _SYSTEM.fullmatch(written) or _SYSTEM.fullmatch(full_name):
            self._found(f"calls {written[:40]}", is_faint="subprocess" in written + full_name)
        elif isinstance(call.func, ast.Attribute) and _MUTATING.fullmatch(name) and not inspect.isfunction(target):
            if self.objects.is_shared(call.func.value) or self.objects.is_an_instance(call.func.value):
                is_dropped = any(isinstance(each, ast.Expr) and each.value is call for each in self.nodes)
                takes = name.startswith("pop") and not is_dropped  # as the next job of a queue is taken
                files = self._files_an_argument(call.func.value, [*call.args, *(k.value for k in call.keywords)])
                self._found(f"calls {written[:40]}", is_faint=not (takes or files))
        elif _MUTATING_ITS_FIRST.fullmatch(name) and call.args:
            if self.objects.is_shared(call.args[0]):
                self._found(f"calls {written[:40]}", is_faint=True)
        elif name == "replace" and isinstance(call.func, ast.Attribute) and len(call.args) == 1 and not call.keywords:
            self._found(f"calls {written[:40]}")  # a path's; that of a text takes two
        elif _WRITING.fullmatch(name) or name in ("setattr", "delattr") or _http_write(texts):
            self._found(f"calls {written[:40]}", is_faint=name in _FAINT or _http_write(texts) == "POST")
        elif name in ("open", "read") and self._opens_only_to_read():
            return
        elif not (is_pure(target) or name in _READING or _LOADING.fullmatch(full_name) or _is_harmless(target, name)):
            self.reading.is_plain = False

    def _opens_only_to_read(self) -> bool:
        """Whether it opens files, each with a mode that is written out. A door's `open()` is no part of a `with`."""
        held = [node.context_expr for node in self.nodes if isinstance(node, ast.withitem)]
        calls = [n for n in self.nodes if isinstance(n, ast.Call) and re.search(r"\bopen$", ast.unparse(n.func))]
        modes = (mode for call in calls for mode in (*call.args[isinstance(call.func, ast.Name) :], *call.keywords))
        are_files = all(call in held or isinstance(call.func, ast.Name) for call in calls)
        return bool(calls) and are_files and all(re.fullmatch(r"(\w+=)?'.*'", ast.unparse(mode)) for mode in modes)

    def _note(self, call: ast.Call, name: str) -> None:
        if name == "commit":
            self._does("commit", f"calls {ast.unparse(call.func)[:40]}")
        elif name == "execute" and call.args and not self._is_schema(call.args[0]):
            self._does("query" if _QUERY.match(self.scope.text(call.args[0])) else "execute")
        elif _FETCHING.fullmatch(name):
            self._does("fetch")
        elif name == "print":
            self._does("print")
            if any(isinstance(loop, ast.For) and call in ast.walk(loop) for loop in self.nodes):
                self._does("print rows")

    def _is_routine_sql(self, call: ast.Call, name: str) -> bool:
        """A query or a schema. A commit is judged by what the whole call executes."""
        if name not in ("execute", "executescript", "query") or not call.args:
            return name == "commit"
        if self._is_schema(call.args[0]) and self.scope.is_fixed(call):
            self._does("set up", f"calls {ast.unparse(call.func)[:40]}")
            return True
        return name != "executescript" and bool(_QUERY.match(self.scope.text(call.args[0])))

    def _writes_in_memory(self, call: ast.Call, name: str) -> bool:
        """To a buffer of its own; or to no file at all, as `yaml.dump(rows)` and `frame.to_csv()`."""
        if ast.unparse(call.func) == "yaml.dump" or name == "to_csv":
            is_placed = any(each.arg in ("stream", "path_or_buf", None) for each in call.keywords)
            return not (is_placed or call.args[name == "dump" :])
        return isinstance(call.func, ast.Attribute) and self.scope.is_a_buffer(call.func.value)

    def _follow(self, helper: Any, name: str, texts: list[Any], given: Given) -> Reading:
        if verb := _http_write(texts):
            self._found(f"sends {verb}", is_faint=verb == "POST")
        if helper.__code__ in self.followed:
            return Reading(uses_arguments=True)
        inner = _read(helper, self.followed, given) if len(self.followed) < _DEEPEST else Reading()
        self.reading.is_plain &= inner.is_plain
        if inner.change:
            self._found(f"calls {name}, which {inner.change}", inner.is_faint or bool(_TRACING.search(name)))
        if "set up" in inner.does and "execute" not in inner.does:
            inner.does.pop("commit", None)  # of its schema
        for doing, told in inner.does.items():
            self._does(doing, f"calls {name}, which {told}")
        return inner


def _as_given(value: ast.expr | None) -> set[str]:
    """The names whose values this holds, with nothing worked out from them."""
    if isinstance(value, ast.Dict):
        return set().union(*map(_as_given, value.values))
    return {value.id} if isinstance(value, ast.Name) else set()


def _is_acknowledgement(value: ast.expr) -> bool:
    """Such as "sent", {"ok": True} or {"status": 200}."""
    if isinstance(value, ast.Dict):
        return bool(_ACKNOWLEDGING_FIELD.fullmatch(ast.unparse(value)))
    first = value.values[0] if isinstance(value, ast.JoinedStr) and value.values else value
    is_text = isinstance(first, ast.Constant) and isinstance(first.value, str)
    return is_text and bool(_ACKNOWLEDGED.match(ast.literal_eval(first)))


def _is_own(target: Any) -> bool:
    is_python = inspect.isfunction(target) or (inspect.ismethod(target) and inspect.isfunction(target.__func__))
    return is_python and not is_from_a_library(target)


def _is_harmless(target: Any, name: str) -> bool:
    return inspect.isclass(target) or (package_of(target) == "builtins" and name not in ("exec", "eval"))


def _http_write(texts: list[Any]) -> str:
    return next((text for text in texts if text in ("POST", "PUT", "PATCH", "DELETE")), "")
