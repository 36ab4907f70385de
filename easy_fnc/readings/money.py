"""The currencies in a text."""

import re

from easy_fnc.readings.text import words

# A sign, the word that an English answer uses, and how other words for it begin.
_CURRENCIES = [
    ("$", "dollar", "usd", "cad", "aud", "nzd", "buck", "dolar", "peso"),
    ("€", "euro", "eur"),
    ("£", "pound", "gbp", "quid", "pence", "sterlin", "lb"),
    ("¥", "yen", "jpy", "cny", "yuan"),
    ("₹", "rupee", "inr"),
    ("₱", "peso", "mxn", "php"),
]


def without_other_currencies(text: str, known: str) -> str:
    """Without the signs and names beside its figures of any currency that `known` does not speak of."""
    said = words(known)
    for sign, name, *others in _CURRENCIES:
        if sign not in known and not any(word.startswith((name, *others)) for word in said):
            text = re.sub(rf"[{sign}](?=-?\d)|(?<=\d) ?(?:[{sign}]|{name}s?\b)", "", text)
    return text
