"""Reads as applications write them: they make their store ready, share a helper with the changes, or print."""

import threading

import pytest
from support import box_of

from easy_fnc import Toolbox, tool

TOP = '''
import csv, io, json, shutil, sqlite3, urllib.request, yaml
from pathlib import Path
FILE, ROWS, _conn, _since = Path("kites.json"), [], None, None
SCHEMA = """-- all of it
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS kites (name TEXT);
CREATE UNIQUE INDEX IF NOT EXISTS names ON kites (name);
"""
def _db():
    db = sqlite3.connect("kites.db")
    db.row_factory = sqlite3.Row
    db.executescript(SCHEMA)
    db.commit()
    return db
def _wiped():
    db = sqlite3.connect("kites.db")
    db.executescript(SCHEMA + "DELETE FROM kites")
    return db
def _once():
    global _conn
    if _conn is None:
        _conn = sqlite3.connect(":memory:")
        _conn.execute("CREATE TABLE kites (name)")
    return _conn
def _seeded():
    db = _db()
    if db.execute("SELECT count(*) FROM kites").fetchone()[0] == 0:
        db.executemany("INSERT INTO kites VALUES (?)", [("Delta",)])
    return db
def _sql(statement, *values):
    with _db() as db:
        rows = db.execute(statement, values).fetchall()
        db.commit()
    return rows
def _load(path=FILE):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.write_text("[]")
    return json.loads(path.read_text())
def _load_or_start():
    try:
        return json.loads(FILE.read_text())
    except FileNotFoundError:
        FILE.write_text("[]")
        return []
def _begin():
    global _since
    if _since is None:
        _since = 9
    return _since
def _audit(what):
    with open("audit.txt", "a") as file:
        file.write(what)
def _api(method, body=None):
    match method.upper():
        case "GET" | "HEAD":
            return ROWS
        case _:
            return ROWS.pop()
def _through(method):
    return _api(method)
def _post(body=None):
    if body is None:
        return ROWS
    return ROWS.pop()
'''


def has_effects(name, body):
    return box_of(f"{TOP}def {name}(x: str):\n    {body}\n")[name].effects


@pytest.mark.parametrize(
    "body",
    [
        "return _db().execute('SELECT * FROM kites').fetchall()",
        "return _once().execute('SELECT * FROM kites').fetchall()",
        "return _sql('SELECT * FROM kites WHERE name = ?', x)",
        "return _sql(f'SELECT {x} FROM kites')",
        "return [row for row in _load() if x in row]",
        "return _load(FILE.with_name('old.json'))",
        "return _load_or_start()",
        "return _through('get')",
        "return _post()",
        "text = io.StringIO()\n    csv.writer(text).writerows(ROWS)\n    return text.getvalue()",
        "text = io.StringIO()\n    text.write(x)\n    return text.getvalue()",
        "return yaml.dump(ROWS)",
        "for row in _load():\n        print(row)",
    ],
)
def test_a_read_is_one_whatever_its_name(body):
    assert not has_effects("kites", body)


@pytest.mark.parametrize(
    "body",
    [
        "return _seeded().execute('SELECT * FROM kites').fetchall()",
        "_audit(x)\n    return ROWS",
        "return urllib.request.urlopen(urllib.request.Request(x, method='POST'))",
    ],
)
def test_what_a_change_does_too_is_excused_only_by_the_name(body):
    assert (has_effects("list_kites", body), has_effects("kites", body)) == (False, True)


@pytest.mark.parametrize(
    "body",
    [
        "return _wiped().execute('SELECT * FROM kites').fetchall()",
        "return _sql(x)",
        "return _sql('SELECT 1'), _sql(x)",
        "return _sql('INSERT INTO kites VALUES (?)', x)",
        "_db().execute('INSERT OR IGNORE INTO kites VALUES (?)', (x,))\n    return _sql('SELECT 1')",
        "return _sql('INSERT OR IGNORE INTO kites VALUES (?)', x), _sql('SELECT 1')",
        "return _load(Path(x))",
        "_db().execute(f'CREATE TABLE IF NOT EXISTS {x} (a)')\n    return _sql('SELECT 1')",
        "if not Path('old').exists():\n        shutil.move(FILE, 'old')\n    return _load()",
        "if not FILE.exists():\n        FILE.write_text(x)\n    return _load()",
        "return _through(x)",
        "return _through(x or 'GET')",
        "return _post(x)",
        "return yaml.dump(ROWS, x)",
    ],
)
def test_setting_up_hides_no_change(body):
    assert has_effects("get_kites", body)


@pytest.mark.parametrize("body", ["return _begin()", "if not FILE.exists():\n        FILE.touch()\n    return FILE"])
def test_filling_a_gap_is_a_change_where_nothing_is_read(body):
    assert has_effects("clock_in", body)


def test_what_a_read_prints_is_its_result_and_is_still_printed(capsys):
    def list_kites() -> None:
        print("Delta")
        (other := threading.Thread(target=lambda: print("another thread"))).start()
        other.join()

    made = Toolbox([tool(list_kites, effects=False)])["list_kites"]
    assert (made.invoke({}), made.returns) == ("Delta", {})
    assert capsys.readouterr().out == "Delta\nanother thread\n"


def test_what_a_change_prints_is_not():
    assert box_of("def fly_kite(name: str):\n    print(name)\n")["fly_kite"].invoke({"name": "Delta"}) is None
