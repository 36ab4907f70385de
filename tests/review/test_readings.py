import subprocess
import sys
from datetime import date

import pytest

from easy_fnc.readings.days import days_in
from easy_fnc.readings.figures import figures_in
from easy_fnc.readings.money import without_other_currencies
from easy_fnc.readings.units import converted

MONDAY = date(2026, 12, 7)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("put her on fri", "2026-12-11"),
        ("book it for tomorrow", "2026-12-08"),
        ("what did we use yesterday", "2026-12-06"),
        ("all that ends this year", "2026-12-31"),
        ("in 3 days", "2026-12-10"),
        ("on 14 April", "2027-04-14"),
        ("trag mich für den Freitag ein", "2026-12-11"),
        ("mets-le pour demain dans la salle", "2026-12-08"),
        ("ponlo para el jueves", "2026-12-10"),
    ],
)
def test_a_day(text, meant):
    (day,) = days_in(text, MONDAY)
    assert meant in map(str, day.dates)


@pytest.mark.parametrize(
    "text",
    [
        "March.13, 2022", "13-Mar-2022", "13-Mar-22", "13/Mar/2022", "Mar-13-2022", "13 Mar. 2022", "March 13 '22",
        "March 13,2022", "March 13th in 2022", "2022/03/13", "2022-3-13", "13-03-2022", "room 4 March 13th 2022",
    ],
)  # fmt: skip
def test_a_date_keeps_its_year_however_it_is_written(text):
    assert [day.meaning for day in days_in(text, MONDAY)] == ["2022-03-13"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("from the 3rd to 5th March", ["2027-03-03", "2027-03-05"]),
        ("March 3rd to the 25th", ["2027-03-03", "2027-03-25"]),
        ("March 28th until the 2nd", ["2027-03-28", "2027-04-02"]),
        ("from June 1 to June 5, 2022", ["2022-06-01", "2022-06-05"]),
        ("from 1 June to 20 June", ["2027-06-01", "2027-06-20"]),
        ("3-5 March", ["2027-03-03 to 2027-03-05"]),
        ("March 3-15, 2022", ["2022-03-03 to 2022-03-15"]),
        ("March 11 last year", ["2025-03-11"]),
        ("in March last year", ["2025-03"]),
        ("the 20th of next month", ["2027-01-20"]),
        ("born 4 May '98", ["1998-05-04"]),
        ("move INV-12 march 3", ["2027-03-03"]),
        ("move ticket 3 to 5 March", ["2027-03-05"]),
        ("31 dec 9999 to the 9th", ["9999-12-31", "2026-12-09"]),
    ],
)
def test_a_day_takes_what_it_lacks_from_the_words_beside_it(text, meant):
    assert [day.meaning for day in days_in(text, MONDAY)] == meant


@pytest.mark.parametrize(
    "text",
    ["it is at 22 degrees", "close ticket 12", "set it to 1.020", "you may do it", "3-5 people", "code 12-05-30"],
)
def test_no_day(text):
    assert not days_in(text, MONDAY)


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("500g", "kg", 0.5),
        ("2 hours", "minutes", 120),
        ("3 miles", "km", 4.828032),
        ("500g/day", "kg", 0.5),
        ("50p/hour", "", 0.5),
        ("10 m/s", "kph", 36),
        ("15m", "seconds", 900),
        ("15m/s", "seconds", None),
        ("15 m", "seconds", None),
    ],
)
def test_a_quantity(text, unit, value):
    assert converted(figures_in(text)[0], unit) == pytest.approx(value)


def test_the_libraries_load_only_when_a_function_needs_them():
    script = (
        "import sys, easy_fnc; from easy_fnc.readings.notes import notes_on; from datetime import datetime\n"
        "def greet(name: str) -> str: return name\n"
        "notes_on('greet 500g Ann on fri', datetime.now(), easy_fnc.Toolbox([greet]))\n"
        "print(sorted({'dateparser', 'pint'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize(
    ("text", "known", "kept"),
    [
        ("It costs $12.50.", "price|12.5", "It costs 12.50."),
        ("It costs $12.50.", "in euros", "It costs 12.50."),
        ("You take 510 pesos a month.", "rent", "You take 510 a month."),
        ("It is 12 €, or $13.", "price_eur", "It is 12 €, or 13."),
        ("It is 13 dollars.", 'to="USD"', "It is 13 dollars."),
        ("It weighs 9 pounds.", "weight_lbs", "It weighs 9 pounds."),
        ("It costs £4.", "under £5?", "It costs £4."),
    ],
)
def test_a_currency_stands_only_if_it_was_spoken_of(text, known, kept):
    assert without_other_currencies(text, known) == kept


@pytest.mark.parametrize(("known", "told"), [("Bucknell audio", "It is 5."), ("a few bucks", "It is $5.")])
def test_only_a_whole_word_speaks_of_a_currency(known, told):
    assert without_other_currencies("It is $5.", known) == told


@pytest.mark.parametrize(
    ("before", "meant"),
    [
        ("due on 15 March", "2027-03-30"),
        ("due on 2027-03-05", "2027-03-30"),
        ("due on 15 February", "2026-12-30"),
        ("due on 15 November", "2026-12-30"),
        ("due on sat", "2026-12-30"),
        ("due on the 2nd", "2026-12-30"),
    ],
)
def test_a_bare_day_takes_only_a_month_that_was_named_and_is_to_come(before, meant):
    assert days_in("no, the 30th", date(2026, 12, 28), before)[0].meaning == meant
