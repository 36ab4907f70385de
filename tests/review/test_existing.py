"""Changes that would copy a row, or overwrite what it holds."""

from decimal import Decimal

import pytest
from nursery import Stubborn

from easy_fnc import Agent


def list_kites() -> list[dict]:
    return [
        {"id": 1, "title": "Swallow", "maker": "Ida", "cloth": "silk", "price": 40, "flyer": None},
        {"id": 2, "title": "Comet", "maker": "Jon", "cloth": "nylon", "price": 25, "flyer": "Petra"},
        {"id": 3, "title": "Boxer", "maker": "Jon", "cloth": "paper", "price": 15, "flyer": ""},
    ]


def lend(kite_id: int, flyer: str) -> None: ...


def save_kite(title: str, maker: str, cloth: str, price: int) -> None: ...


def set_price(title: str, maker: str, price: int) -> None: ...


def set_title(kite_id: int, title: str) -> None: ...


def doubts(request, program, change):
    model = Stubborn(["kites = list_kites()", program], [change.__name__], "")
    return " ".join(Agent([list_kites, change], model, approve=lambda call: False).ask(request).doubts)


@pytest.mark.parametrize(
    ("request_", "rows", "doubt"),
    [
        ("sam gets the spare ones", "kites", 'Unlike others here, "Comet" has its flyer already: Petra.'),
        ("sam gets the spare ones", '[k for k in kites if not k["flyer"]]', ""),
        ("sam gets the spare ones and petra's", "kites", ""),
        ("sam gets the nylon ones", '[k for k in kites if k["cloth"] == "nylon"]', ""),
    ],
)
def test_filling_blanks_does_not_overwrite_unasked(request_, rows, doubt):
    assert doubts(request_, f'for x in {rows}:\n    lend(x["id"], "Sam")', lend) == doubt


@pytest.mark.parametrize(
    ("request_", "program", "change", "is_doubted"),
    [
        ("ida's is 55 now", 'save_kite("Swallow", "Ida", "silk", 55)', save_kite, True),
        ("swallow is 55 now", 'save_kite("Swallow", "Ida", "silk", 55)', save_kite, True),
        ("ida made Heron, silk, 40", 'save_kite("Heron", "Ida", "silk", 40)', save_kite, False),
        ("ida's is 55 now", 'set_price("Swallow", "Ida", 55)', set_price, False),
    ],
)
def test_a_row_is_not_made_again_whatever_the_function_is_called(request_, program, change, is_doubted):
    assert ("is there already" in doubts(request_, program, change)) == is_doubted


@pytest.mark.parametrize(
    ("request_", "names", "doubt"),
    [
        ("unpublish jon's", ["Comet"], 'I picked "Comet", but "Boxer" fits what you said as well.'),
        ("unpublish jon's", ["Comet", "Boxer"], ""),
        ("unpublish ida's", ["Swallow"], ""),
    ],
)
def test_a_row_that_is_taken_by_its_name_may_have_a_rival_too(request_, names, doubt):
    def kites() -> list[dict]:
        return [{"title": kite["title"], "maker": kite["maker"]} for kite in list_kites()]

    def unpublish(title: str) -> None: ...

    model = Stubborn(["kites()", "\n".join(f'unpublish("{name}")' for name in names)], ["unpublish"], "")
    assert " ".join(Agent([kites, unpublish], model, approve=lambda call: False).ask(request_).doubts) == doubt


def test_a_row_does_not_fit_by_having_the_new_value_already():
    assert 'I picked "Comet"' in doubts("petra gets the best one", 'lend(2, "Petra")', lend)


def test_a_name_that_a_loop_chose_is_no_pick():
    program = 'for x in kites:\n    if x["price"] < 30:\n        set_price(x["title"], x["maker"], 30)'
    assert doubts("the cheap ones go up to 30", program, set_price) == ""


def book_race(kite_id: int, field_id: int) -> None: ...


@pytest.mark.parametrize(("field", "is_doubted"), [(1, True), (2, False)])
def test_one_row_does_not_stand_for_two_things(field, is_doubted):
    found = doubts("race swallow on the comet field", f"book_race(1, {field})", book_race)
    assert ('This takes "Swallow" as both the kite and the field.' in found) == is_doubted


def list_bills() -> list[dict]:
    return [{"number": 7, "total": 60, "status": "paid"}, {"number": 9, "total": 45, "status": "sent"}]


def mark_paid(number: int) -> None: ...


def test_a_row_is_not_singled_out_by_the_state_that_the_change_sets():
    model = Stubborn(["bills = list_bills()", "mark_paid(number=7)"], ["mark_paid"], "")
    turn = Agent([list_bills, mark_paid], model, approve=lambda call: False).ask("the baker has paid")
    assert turn.doubts == ['I picked "7", but "9" fits what you said as well.']


@pytest.mark.parametrize(
    ("request_", "test", "doubt"),
    [
        ("sam gets the oldest", 'x["maker"] == "Ida"', 'This depends on "Ida", which you did not mention.'),
        ("sam gets ida's", 'x["maker"] == "Ida"', ""),
        ("sam gets the delicate one", 'x["cloth"] == "silk"', ""),
    ],
)
def test_a_name_in_a_filter_is_one_that_the_user_gave(request_, test, doubt):
    assert doubts(request_, f'for x in kites:\n    if {test}:\n        lend(x["id"], "Sam")', lend) == doubt


@pytest.mark.parametrize(
    ("request_", "doubt"),
    [
        ("comet needs a better title", "You did not give the title Night Rider, and I did not find it."),
        ("call comet night rider", ""),
    ],
)
def test_a_new_name_for_a_row_is_the_users_to_give(request_, doubt):
    assert doubts(request_, 'set_title(2, "Night Rider")', set_title) == doubt


def set_cost(kite_id: int, price: int) -> None: ...


@pytest.mark.parametrize(("price", "doubt"), [(2500, "This takes the price from 25 up to 2500."), (250, "")])
def test_a_figure_far_above_its_whole_column_is_doubted(price, doubt):
    assert doubts(f"make comet {price}", f"set_cost(2, {price})", set_cost) == doubt


def loans() -> list[dict]:
    return [{"id": 1, "title": "Swallow", "fee": 14, "due": "2027-03-10"}]


def set_fee(loan_id: int, fee: float) -> None: ...


def set_due(loan_id: int, due: str) -> None: ...


_DUE = "As I read it, this takes the due from 2027-03-10 to {}."


@pytest.mark.parametrize(
    ("request_", "change", "value", "doubt"),
    [
        ("twice the fee for swallow", set_fee, 28, "As I read it, this takes the fee from 14 to 28."),
        ("swallow at half price", set_fee, 7, "As I read it, this takes the fee from 14 to 7."),
        ("charge five more for swallow", set_fee, 19, ""),
        ("charge more for swallow", set_fee, 19, "You did not give the fee 19, and I did not find it."),
        ("swallow gets another week", set_due, "2027-03-17", _DUE.format("2027-03-17")),
        ("swallow is due three days sooner", set_due, "2027-03-07", _DUE.format("2027-03-07")),
        ("swallow bekommt noch 2 Monate", set_due, "2027-05-10", _DUE.format("2027-05-10")),
        ("swallow gets longer", set_due, "2027-03-17", "You did not give the due 2027-03-17, and I did not find it."),
        ("swallow gets two weeks more", set_due, "2027-03-17", "You did not give the due 2027-03-17, and I did not"),
    ],
)
def test_a_step_from_the_rows_own_value_is_confirmed_and_not_called_made_up(request_, change, value, doubt):
    model = Stubborn(["found = loans()", f"{change.__name__}(1, {value!r})"], [change.__name__], "")
    said = " ".join(Agent([loans, change], model, approve=lambda call: False).ask(request_).doubts)
    assert said.startswith(doubt) and bool(said) == bool(doubt)


@pytest.mark.parametrize(
    ("request_", "fee", "doubt"),
    [
        ("take 200 off swallow", "950", ""),
        ("take 200 off swallow", "-200", "This takes the fee from 1150 down to -200."),
        ("add 20 to swallow", "20", "This takes the fee from 1150 down to 20."),
    ],
)
def test_a_decimal_is_a_figure_like_any_other(request_, fee, doubt):
    def fees() -> list[dict]:
        return [{"id": 1, "title": "Swallow", "fee": Decimal("1150.00")}]

    def set_fee(loan_id: int, fee: Decimal) -> None: ...

    model = Stubborn(["found = fees()", f"set_fee(1, {fee})"], ["set_fee"], "")
    assert " ".join(Agent([fees, set_fee], model, approve=lambda call: False).ask(request_).doubts) == doubt
