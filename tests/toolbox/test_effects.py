import functools
from pathlib import Path

import pytest
from support import box_of

from bench.suites import SUITES
from easy_fnc import Toolbox, tool
from easy_fnc.toolbox.effects import judge

MARKED = {
    task.toolbox: task.effects
    for name in ("apps", "household", "reported", "services", "chains")
    for task in SUITES[name].tasks()
}


@pytest.mark.parametrize("path", MARKED, ids=lambda path: Path(path).stem)
def test_the_effects_of_the_benchmark_toolboxes_are_found(path):
    assert {tool.name for tool in Toolbox.from_file(path) if tool.effects} == set(MARKED[path])


@pytest.mark.parametrize(
    ("body", "changes"),
    [
        ("STATE[x] = 1; return x", True),
        ("row = STATE.get(x); row.append(1); return row", True),
        ("return _helper(x)", True),
        ("return db.execute('UPDATE t SET a = ?', x)", True),
        ("return httpx.delete(x)", True),
        ("return open(x, 'a').write('.')", True),
        ("return subprocess.run(x)", True),
        ("print(x)", True),
        ("return 'queued'", True),
        ("own = []; own.append(x); return sorted(own)", False),
        ("row = dict(STATE[x]); row['a'] = 1; return row", False),
        ("return db.execute('SELECT * FROM t').fetchall()", False),
        ("return httpx.get(x).json()", False),
        ("CACHE[x] = len(x); return CACHE[x]", False),
        ("logging.getLogger().info(x); return len(x)", False),
    ],
)
def test_the_source_decides_where_the_name_says_nothing(body, changes):
    head = "import httpx, logging, subprocess\nSTATE = CACHE = {}\ndb = None\ndef _helper(x): return STATE.pop(x)"
    Path("f.py").write_text(f"{head}\ndef frob(x): {body}\n")
    assert Toolbox.from_file("f.py")["frob"].effects is changes


def test_confirm_survives_wrappers_and_the_mark_overrides():
    @tool(confirm=True)
    def pay(amount: int, note: str = "") -> int:
        return amount

    def plainly_wrapped(amount: int) -> int:
        return pay(amount)

    @tool(effects=False)
    def send_nothing() -> None:
        pass

    for wrapper in (functools.partial(pay, note="x"), functools.cache(pay), plainly_wrapped):
        assert all(tool.confirm for tool in Toolbox([wrapper]))
    assert not Toolbox([send_nothing])["send_nothing"].effects


@pytest.mark.parametrize(
    ("name", "description", "changes"),
    [
        ("contact_details", "Email and phone.", False),
        ("agenda", "Order of the speakers.", False),
        ("outreach", "Email the customer.", True),
        ("weekly_report", "Email and archive it.", True),
    ],
)
def test_a_description_may_begin_with_a_noun(name, description, changes):
    assert judge(name, description).effects is changes


@pytest.mark.parametrize(
    ("name", "body", "effects"),
    [
        ("tidy", "return db.execute(TIDY, (x,)).rowcount", True),
        ("tidy", "return db.execute(SQL['bump'], (x,)).rowcount", True),
        ("bump", "return db.execute(f'UPDATE {x} SET n = 1').rowcount", True),
        ("bump", "sql = 'UPDATE ' + x + ' SET n = 1'\n    return db.execute(sql).rowcount", True),
        ("query_db", "rows = db.execute(x).fetchall()\n    db.commit()\n    return rows", True),
        ("jot", "memos.append(x)\n    return len(memos)", True),
        ("check_book", "loans[x] = 'out'\n    return loans", True),
        ("relocate", "return Path(x).replace('b')", True),
        ("get_rows", "rows = db.execute('SELECT 1').fetchall()\n    db.commit()\n    return rows", False),
        ("spelling", "_cache[x] = x.replace('a', 'b')\n    return _cache[x]", False),
    ],
)
def test_plain_source_shows_its_changes(name, body, effects):
    top = "from pathlib import Path\ndb, memos, loans, _cache = None, [], {}, {}\nTIDY = '-- old\\nDELETE FROM t'\n"
    top += "SQL = {'bump': 'update t set n = 1'}\n"
    assert box_of(f"{top}def {name}(x: str):\n    {body}\n")[name].effects == effects


@pytest.mark.parametrize(
    ("name", "body", "effects"),
    [
        ("show_banner", "_row(key)['banner'] = text", True),
        ("show_banner", "_row(key)['banner'] = text.upper()\n    return 'Displayed'", True),
        ("show_banner", "row = _row(key)\n    row.banner = text\n    return row", True),
        ("show_banner", "ROWS[key].update({'banner': text})\n    return ROWS[key]", True),
        ("show_banner", "ROWS[key]['banners'].append(text)\n    return ROWS[key]", True),
        ("show_banner", "for row in QUEUE:\n        if row.id == key: row.banner = text\n    return QUEUE", True),
        ("show_alert", "desktop.alert(key, text)", True),
        ("get_next_job", "return QUEUE.pop(0)", True),
        ("show_row", "print(ROWS[key])", False),
        ("search", "LAST['text'] = text\n    return [row for row in QUEUE if text in row]", False),
        ("search", "QUEUE.append(text)\n    QUEUE.pop(0)\n    return ROWS[key]", False),
        ("get_size", "ROWS[key]['size'] = size = len(text)\n    return size", False),
    ],
)
def test_a_name_that_reads_hides_no_change(name, body, effects):
    top = "ROWS, LAST, QUEUE, desktop = {}, {}, [], None\ndef _row(key):\n    return ROWS[key]\n"
    assert box_of(f"{top}def {name}(key: str, text: str):\n    {body}\n")[name].effects == effects


def test_a_decorator_without_wraps_hides_nothing():
    top = "def _timed(f):\n    def wrapper(*a, **k):\n        return f(*a, **k) + 1\n    return wrapper\n"
    with pytest.warns(UserWarning, match="lost is not offered"):
        box = box_of(f"{top}@_timed\ndef price(item: str):\n    return 1\n@(lambda f: 3)\ndef lost(): ...\n")
    assert (box.names, box["price"].required, box["price"].invoke({"item": "a"})) == (["price"], ["item"], 2)


def test_sql_that_a_class_holds_is_found():
    source = "db = None\nclass Sql:\n    TIDY = 'DELETE FROM t'\ndef tidy(x: str):\n    return db.run(Sql.TIDY, x)\n"
    assert box_of(source)["tidy"].verdict.reason == "its source holds the SQL DELETE"
