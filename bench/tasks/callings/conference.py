"""A small conference. SQLite, with numbered talks and rooms known by name."""
import sqlite3

db = sqlite3.connect(":memory:", check_same_thread=False)
db.row_factory = sqlite3.Row
db.executescript("""
create table talks (id integer primary key, title text, speaker text, room text, minutes int, slides_in int);
create table rooms (name text primary key, seats int);
insert into talks values (11, 'Taming legacy builds', 'Amara Okoye', 'Atrium', 45, 1), (14, 'Maps without servers', 'Jonas Weil', 'Loft', 30, 0),
  (15, 'A year of on-call', 'Beatriz Lima', 'Loft', 20, 1), (19, 'Fonts for screens', 'Hiro Tanabe', 'Cellar', 30, 0);
insert into rooms values ('Atrium', 220), ('Loft', 60), ('Cellar', 35), ('Annex', 80);
""")
mail = []


def _run(sql, *values):
    cursor = db.execute(sql, values)
    if not cursor.rowcount:
        raise KeyError(f"there is no talk {values[-1]}")
    return cursor.lastrowid


def programme():
    """All the talks, with their speakers and rooms."""
    return [dict(row) | {"slides_in": bool(row["slides_in"])} for row in db.execute("select * from talks")]


def get_rooms():
    """The rooms, and how many people each seats."""
    return [dict(row) for row in db.execute("select * from rooms")]


def add_talk(title: str, speaker: str, minutes: int = 30) -> int:
    """Put a talk on the programme, and return its id."""
    return _run("insert into talks (title, speaker, minutes, slides_in) values (?, ?, ?, 0)", title, speaker, minutes)


def set_room(talk_id: int, room: str):
    """Say in which room a talk is given."""
    _run("update talks set room = ? where id = ?", room, talk_id)


def set_length(talk_id: int, minutes: int):
    """Change how long a talk is."""
    _run("update talks set minutes = ? where id = ?", minutes, talk_id)


def slides_received(talk_id: int):
    """Record that a speaker has sent their slides."""
    _run("update talks set slides_in = 1 where id = ?", talk_id)


def withdraw_talk(talk_id: int):
    """Take a talk off the programme."""
    _run("delete from talks where id = ?", talk_id)


def email_speaker(speaker: str, body: str):
    """Write to a speaker."""
    mail.append((speaker, body))
