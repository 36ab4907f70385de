import functools
from pathlib import Path

import pytest
from support import ROOT

from easy_fnc import Toolbox, tool
from easy_fnc.evaluation import load_tasks
from easy_fnc.toolbox.effects import judge

MARKED = {
    task.toolbox: task.effects
    for path in ROOT.glob("bench/tasks/[arc]*/*.jsonl")
    if path.stem != "programs"
    for task in load_tasks(path)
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
    ],
)
def test_the_source_decides_where_the_name_says_nothing(body, changes):
    head = "import httpx, subprocess\nSTATE = CACHE = {}\ndb = None\ndef _helper(x): return STATE.pop(x)"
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
