"""A change is found however the source gets at the object, and work on a copy is none."""

import textwrap

import pytest
from support import box_of

TOP = """
import collections, copy, heapq, httpx, itertools, json, operator, random, threading
from collections import defaultdict
from dataclasses import replace
ROWS, OTHER, BY, THINGS, SEEN, Q = [], [], {}, {}, set(), collections.deque()
class Thing: ...
class Repo: ...
def stash(key, value):
    BY[key] = value
"""
CHANGES = [
    "found = [e for e in ROWS if e['id'] == i]\nfound[0] |= n",
    "r = BY[i]\nr |= n",
    "found = [e['tags'] for e in ROWS]\nfound[0] += [n]",
    "r = {e['id']: e for e in ROWS}[i]\nr['n'] = n",
    "r = ROWS[i] if i else OTHER[0]\nr['n'] = n",
    "r = (ROWS + OTHER)[i]\nr['n'] = n",
    "for r in [*ROWS, *OTHER]:\n    r['n'] = n",
    "for t in (ROWS, OTHER):\n    t.append(n)",
    "{'a': ROWS, 'b': OTHER}[i].append(n)",
    "for r in reversed(ROWS):\n    r['n'] = n",
    "for r, m in zip(ROWS, n):\n    r['n'] = m",
    "for r in itertools.chain(ROWS, OTHER):\n    r['n'] = n",
    "dict(BY)[i]['n'] = n",
    "r = BY[i].copy()\nr['tags'].append(n)",
    "r = random.choice(ROWS)\nr['n'] = n",
    "getattr(THINGS[i], 'tags').append(n)",
    "vars(THINGS[i]).update(n=n)",
    "r = BY[i]\nr |= {'n': n}",
    "tags = BY[i]['tags']\ntags += [n]",
    "(r := BY[i])['n'] = n",
    "found = []\nfor r in ROWS:\n    if r['id'] == i:\n        found.append(r)\nfound[0]['n'] = n",
    "by = {}\nfor r in ROWS:\n    by[r['id']] = r\nby[i]['n'] = n",
    "SEEN.difference_update({i})",
    "BY[i].__setitem__('n', n)",
    "operator.setitem(BY[i], 'n', n)",
    "random.shuffle(ROWS)\nreturn ROWS[i]",
    "heapq.heappush(OTHER, n)",
    "Q.rotate(n)",
    "r = Repo().find(i)\nr['n'] = n",
    "r = Repo()\nr.rows[i]['n'] = n",
    "r, *_ = [e for e in ROWS if e['id'] == i]\nr['n'] = n",
    "_, *rest = ROWS\nrest[0]['n'] = n",
    "for r in ROWS[:i]:\n    r['n'] = n",
    "return list(map(OTHER.append, n))",
    "put = OTHER.append\nput(n)",
    "match BY[i]:\n    case {'tags': tags}:\n        tags.append(n)",
    "r = next(iter(ROWS))\nr['n'] = n",
    "i = BY[i]\ni['n'] = n",
    "for k, r in [(e['id'], e) for e in ROWS]:\n    r['n'] = n",
    "for k, r in sorted(BY.items()):\n    r['n'] = n",
    "globals()['LIMIT'] = n",
    "log = BY[i]\nlog['n'] = n",
    "dict(zip(BY, ROWS))[i]['n'] = n",
    "node = THINGS[i]\nwhile node.next:\n    node = node.next\nnode.n = n",
    "log = THINGS[i]\nlog.delete()",
    "for at, r in enumerate(ROWS):\n    r['n'] = at",
    "with httpx.Client() as client:\n    return client.put(i, json=n).status_code",
    "Repo().remove(i)",
    "threading.Thread(target=stash, args=(i, n)).start()",
    "return list(map(stash, i, n))",
]
READS = [
    "flags = BY[i]['flags']\nflags |= 4",
    "r = dict(BY[i])\nr |= n",
    "rows = list(ROWS)\nrows.sort(key=len)\nreturn rows[:i]",
    "g = defaultdict(list)\nfor r in ROWS:\n    g[r['id']].append(r)\nreturn g[i]",
    "g = {}\nfor r in ROWS:\n    g.setdefault(r['id'], []).append(r)\nreturn g[i]",
    "g = {r['id']: [] for r in ROWS}\nfor r in ROWS:\n    g[r['id']].append(r)\nreturn g[i]",
    "r = dict(BY[i])\nr['x'] = 1\nr.pop('n')\nreturn r",
    "rows = [dict(r) for r in ROWS]\nfor r in rows:\n    r['x'] = i\nreturn rows",
    "r = {**BY[i], 'x': []}\nr['y'] = 2\nreturn r",
    "r = BY[i] | {'x': 1}\nr['y'] = 2\nreturn r",
    "r = copy.deepcopy(BY[i])\nr['tags'].append(1)\nreturn r",
    "t = BY[i]['n']\nt += 1\nreturn t",
    "t = BY[i]['name']\nt += '!'\nreturn t",
    "out = {'rows': [], 'n': 0}\nfor r in ROWS:\n    out['rows'].append(r)\n    out['n'] += 1\nreturn out",
    "out = {'first': ROWS[0], 'late': []}\nout['late'].append(i)\nreturn out",
    "top = ROWS[:i]\ntop.reverse()\nreturn top",
    "a = ROWS + OTHER\na.sort(key=len)\nreturn a",
    "d = json.loads(i)\nd['a']['b'] = 1\nreturn d",
    "t = Thing(i)\nt.n = 3\nreturn t",
    "m = [[0] * i for _ in range(i)]\nm[0][0] = 1\nreturn m",
    "c = collections.Counter((r['n'] for r in ROWS))\nc.update([i])\nc[i] += 1\nreturn dict(c)",
    "rows = ROWS.copy()\nrandom.shuffle(rows)\nreturn rows[:i]",
    "t = replace(THINGS[i])\nt.n = 1\nreturn t",
    "s = {r['n'] for r in ROWS}\ns |= {i}\ns.difference_update({1})\nreturn sorted(s)",
    "g = {}\n"
    "for r in ROWS:\n"
    "    g.setdefault(r['id'], {'name': r['name'], 'items': []})['items'].append(r)\n"
    "    g[r['id']]['last'] = r\n"
    "return g[i]",
    "rows = [{**r} for r in ROWS]\nfor at, r in enumerate(sorted(rows, key=len)):\n    r['rank'] = at\nreturn rows",
    "i = list(i)\ni.sort()\nreturn i",
    "parts = i.split(',')\nparts.pop()\nreturn parts",
    "root = node = {}\nfor c in i:\n    node = node.setdefault(c, {})\nreturn root",
    "t = Thing(n=i)\nt.tags.append(i)\nreturn t",
    "a, b = ([], ROWS)\na.append(i)\nreturn a + b",
    "lines = [f'{i}']\nlines += [r['n'] for r in ROWS]\nreturn lines",
    "i = list(i)\na = i if i else i\na.sort()\nreturn a",
    "g = {k: [] for k in BY}\nfor k, v in g.items():\n    v.append(i)\nreturn g",
]


def tool_of(body, returns=""):
    source = f"{TOP}def thing(i, n){returns}:\n{textwrap.indent(body, '    ')}\n"
    return box_of(source)["thing"]


@pytest.mark.parametrize("body", CHANGES)
def test_a_change_to_what_outlives_the_call_is_found(body):
    tool = tool_of(f"{body}\nreturn len(ROWS)")
    assert tool.effects and tool.verdict.reason.startswith("its source ")


@pytest.mark.parametrize("body", READS)
def test_work_on_its_own_objects_only_reads(body):
    assert tool_of(f"{body}\nreturn len(ROWS)").verdict.reason == "its source only reads"


@pytest.mark.parametrize(("returns", "effects"), [(" -> None", True), (" -> str", False), ("", False)])
def test_a_stub_that_is_declared_to_return_nothing_is_called_for_what_it_does(returns, effects):
    assert tool_of("...", returns).effects == effects


@pytest.mark.parametrize(
    ("name", "gives", "effects"),
    [
        ("family", "{'status': 200}", True),
        ("family", "{'ok': True}", True),
        ("email_family", "{'queued': key}", True),
        ("family", "{'status': BY[key]}", False),
        ("order_value", "key * 2", False),
    ],
)
def test_what_a_helper_returns_counts_as_if_the_function_had(name, gives, effects):
    source = f"BY = {{}}\ndef _call(key):\n    return {gives}\ndef {name}(key):\n    return _call(key)\n"
    assert box_of(source)[name].effects == effects


@pytest.mark.parametrize(
    ("body", "is_sure"),
    [
        ("with open('a.csv', newline='') as f:\n    return [*csv.reader(f)]", True),
        ("with FILE.open() as f:\n    return json.load(f)", True),
        ("return json.loads(FILE.read_text()) if FILE.exists() else []", True),
        ("return sqlite3.connect('a.db').execute('SELECT * FROM a').fetchall()", True),
        ("with FILE.open(MODES[0]) as f:\n    return f.read()", False),
        ("return DOOR.open()", False),
    ],
)
def test_a_function_that_only_loads_a_file_is_known_to_read(body, is_sure):
    top = "import csv, json, pathlib, sqlite3\nFILE, MODES, DOOR = pathlib.Path('a'), ['w'], None\n"
    verdict = box_of(f"{top}def roll():\n{textwrap.indent(body, '    ')}\n")["roll"].verdict
    assert (verdict.effects, verdict.is_sure) == (False, is_sure)
