"""A junior football team, in SQLite."""
import sqlite3

DB = sqlite3.connect(":memory:", check_same_thread=False)
DB.row_factory = sqlite3.Row
DB.executescript("""
create table player(id integer primary key, name, position, shirt, goals, injured);
create table fixture(id integer primary key, opponent, day, kickoff, ground);
insert into player values (1,'Noa Berger','keeper',1,0,0),(2,'Kwame Addo','defence',4,1,0),
  (3,'Lucia Ferri','midfield',8,5,1),(4,'Sami Haddad','attack',9,11,0),(5,'Erin Boyle','attack',11,7,0);
insert into fixture values (31,'Riverside Rovers','2028-09-16','10:00','home'),
  (32,'Hill Athletic','2028-09-23','11:30','away'),(33,'Eastgate United','2028-09-30','10:00','home');
""")


def get_players():
    """The squad, with this season's goals."""
    return [dict(row) for row in DB.execute("select * from player")]


def get_fixtures():
    """The matches still to play."""
    return [dict(row) for row in DB.execute("select * from fixture")]


def add_fixture(opponent: str, day: str, kickoff: str, ground: str):
    """Arrange a match. The day is YYYY-MM-DD, the kickoff HH:MM, and the ground home or away."""
    DB.execute("insert into fixture values (null, ?, ?, ?, ?)", (opponent, day, kickoff, ground))


def change_kickoff(fixture_id: int, kickoff: str):
    """Change when a match starts (HH:MM)."""
    DB.execute("update fixture set kickoff = ? where id = ?", (kickoff, fixture_id))


def update_goals(player_id: int, goals: int):
    """Set a player's total of goals."""
    DB.execute("update player set goals = ? where id = ?", (goals, player_id))


def set_injured(player_id: int, injured: bool):
    """Mark a player as injured or fit."""
    DB.execute("update player set injured = ? where id = ?", (injured, player_id))


def message_parent(player_id: int, text: str):
    """Send a message to a player's parent."""
