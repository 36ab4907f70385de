"""Reads and changes that go through one helper, which an argument tells what to do."""

import pytest

from easy_fnc import Toolbox

KITES = {"k1": {"name": "Delta"}}


def _request(key, method="GET"):
    if method == "GET":
        return list(KITES.values())
    if method in ("HEAD", "OPTIONS"):
        return key in KITES
    return KITES.pop(key)


def _rewritten(key, method):
    method = "DROP" if key else method
    if method == "GET":
        return list(KITES.values())
    return KITES.pop(key)


def _falling_through(key, method):
    if method == "GET" and key in KITES:
        return KITES[key]
    return KITES.pop(key, None)


def get_by_default(key):
    return _request(key)


def get_by_keyword(key):
    return _request(key, method="HEAD")


def get_and_lose(key):
    return _request(key, "DROP")


def get_by_any_method(key, method):
    return _request(key, method)


def get_unpacked(key, options):
    return _request(key, **options)


def get_twice(key):
    return _request(key), _request(key, "DROP")


def get_rewritten(key):
    return _rewritten(key, "GET")


def get_falling_through(key):
    return _falling_through(key, "GET")


@pytest.mark.parametrize("function", [get_by_default, get_by_keyword])
def test_a_change_that_the_call_cannot_reach_is_not_its_own(function):
    assert not Toolbox([function])[function.__name__].effects


@pytest.mark.parametrize(
    "function", [get_and_lose, get_by_any_method, get_unpacked, get_twice, get_rewritten, get_falling_through]
)
def test_a_change_that_it_may_reach_is(function):
    assert Toolbox([function])[function.__name__].effects
