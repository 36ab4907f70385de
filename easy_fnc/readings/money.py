"""The currencies in a text."""

import re

from easy_fnc.readings.text import words

# A sign, the word that an English answer uses, and other words for it.
_CURRENCIES = [
    ("$", "dollar", "usd", "cad", "aud", "nzd", "buck", "dolar", "peso"),
    ("€", "euro", "eur"),
    ("£", "pound", "gbp", "quid", "pence", "sterling", "lb"),
    ("¥", "yen", "jpy", "cny", "yuan"),
    ("₹", "rupee", "inr"),
    ("₱", "peso", "mxn", "php"),
]


def without_other_currencies(text: str, known: str) -> str:
    """Without the signs and names beside its figures of any currency that `known` does not speak of."""
    said = {form for word in words(known) for form in (word, word.removesuffix("s"), word.removesuffix("es"))}
    for sign, name, *others in _CURRENCIES:
        if sign not in known and said.isdisjoint([name, *others]):
            text = re.sub(rf"[{sign}](?=-?\d)|(?<=\d) ?(?:[{sign}]|{name}s?\b)", "", text)
    return text
