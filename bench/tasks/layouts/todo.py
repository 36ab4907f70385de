"""A to-do list in SQLite. Rows come back as plain tuples, and projects as a list of names."""
import sqlite3

db = sqlite3.connect(":memory:", check_same_thread=False)
db.executescript("""
create table tasks (id integer primary key, title text, project text, minutes integer, done integer default 0);
insert into tasks values (21, 'Sand the banister', 'house', 120, 0), (22, 'File the tax return', 'admin', 90, 0),
 (24, 'Bleed the radiators', 'house', 30, 0), (27, 'Renew passport', 'admin', 45, 0), (28, 'Prune the apple tree', 'garden', 60, 0);
""")


def open_tasks():
    """The tasks that are not done, as (id, title, project, minutes)."""
    return db.execute("select id, title, project, minutes from tasks where not done").fetchall()


def list_projects() -> list[str]:
    """The names of the projects."""
    return [row[0] for row in db.execute("select distinct project from tasks")]


def add_task(title: str, project: str = "inbox") -> int:
    """Add a task and return its id."""
    return db.execute("insert into tasks (title, project, minutes) values (?, ?, 0)", (title, project)).lastrowid


def _update(column, value, task_id):
    if not db.execute(f"update tasks set {column} = ? where id = ?", (value, task_id)).rowcount:
        raise LookupError(f"no task {task_id}")


def complete_task(task_id: int) -> None:
    """Mark a task as done."""
    _update("done", 1, task_id)


def set_estimate(task_id: int, minutes: int) -> None:
    """Say how long a task will take."""
    _update("minutes", minutes, task_id)


def change_project(task_id: int, project: str) -> None:
    """Put a task in another project."""
    _update("project", project, task_id)
