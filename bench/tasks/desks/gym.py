"""A gym's timetable and members, in SQLite."""
import sqlite3

DB = sqlite3.connect(":memory:", check_same_thread=False)
DB.row_factory = sqlite3.Row
DB.executescript("""
create table member(id integer primary key, name, plan, credits);
create table lesson(id integer primary key, title, day, starts, coach, places);
create table booking(lesson_id, member_id);
insert into member values (21,'Hamid Saleh','monthly',8),(24,'Jorunn Vik','pay as you go',1),
  (25,'Paloma Reyes','annual',15),(29,'Declan Foy','pay as you go',0);
insert into lesson values (301,'Spin','2028-04-13','07:00','Bea',12),(302,'Pilates','2028-04-13','18:30','Anouk',8),
  (305,'Boxing','2028-04-14','19:00','Bea',10),(308,'Yoga','2028-04-15','09:00','Anouk',16);
insert into booking values (301,21),(301,25),(302,24),(305,21);
""")


def _rows(query, *values):
    return [dict(row) for row in DB.execute(query, values)]


def get_members():
    """All members, with the class credits that they have left."""
    return _rows("select * from member")


def get_timetable():
    """This week's classes."""
    return _rows("select * from lesson")


def get_attendees(class_id: int):
    """Who is booked on a class."""
    return _rows("select id, name from member join booking on id = member_id where lesson_id = ?", class_id)


def book_class(class_id: int, member_id: int):
    """Book a member on a class."""
    DB.execute("insert into booking values (?, ?)", (class_id, member_id))


def cancel_booking(class_id: int, member_id: int):
    """Take a member off a class."""
    if not DB.execute("delete from booking where lesson_id = ? and member_id = ?", (class_id, member_id)).rowcount:
        raise ValueError("no such booking")


def set_credits(member_id: int, credits: int):
    """Set a member's balance of class credits."""
    DB.execute("update member set credits = ? where id = ?", (credits, member_id))


def text_member(member_id: int, message: str):
    """Send a member an SMS."""
