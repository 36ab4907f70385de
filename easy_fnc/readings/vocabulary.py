"""The words for days, months and spans of time that dateparser knows.

Its own search takes seconds to start and reads a date into "22 degrees", so phrases are found here, and only their
English meaning is given to its parser.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any

from easy_fnc.readings.text import fold, language_of, stopwords

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
)  # fmt: skip
_SPANS = ("second", "minute", "hour", "day", "week", "month", "year")
_LANGUAGES = 40  # the most used; beyond them, more words are false friends than days
_LONGEST_PHRASE = 4
_SURELY_FOREIGN = 6  # letters; a shorter word of another language may as well be a name
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]"  # compiled at first use, as that takes 10 ms


@dataclass(frozen=True)
class Phrase:
    meaning: str  # in dateparser's English: "friday", "april", "in 2 day"
    start: int
    end: int


@dataclass
class _Vocabulary:
    phrases: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))  # meanings, by language
    counted: list[tuple[str, str, str]] = field(default_factory=list)  # a language, a pattern and its meaning
    numbers: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))  # by language
    spans: dict[str, str] = field(default_factory=dict)

    def learn(self, language: str, info: dict[str, Any]) -> None:
        named = {meaning: info.get(meaning, []) for meaning in (*WEEKDAYS, *MONTHS)}
        for meaning, spellings in (named | info.get("relative-type", {})).items():
            if not re.search("second|minute|hour|century|decade", meaning):
                for spelling in spellings:
                    self.phrases[" ".join(re.findall(r"\w+", fold(spelling)))].setdefault(language, meaning)
        for meaning, patterns in info.get("relative-type-regex", {}).items():
            if re.search("day|week|month", meaning):
                self.counted += [(language, re.sub(r"\(\\d.*?\)", r"(\\w+)", fold(p)), meaning) for p in patterns]
        for word, simple in (pair for entry in info.get("simplifications", []) for pair in entry.items()):
            if word.isalpha() and str(simple).isdecimal():
                self.numbers[language][fold(word)] = int(simple)
            elif word.isalpha() and str(simple).startswith("today"):
                self.phrases[fold(word)].setdefault(language, "0 day ago")
        self.spans = {fold(word): span for span in _SPANS for word in info.get(span, []) if word[2:]} | self.spans


@cache
def _vocabulary() -> _Vocabulary:
    from dateparser.data import language_order

    vocabulary = _Vocabulary()
    for language in language_order[:_LANGUAGES]:
        vocabulary.learn(language, import_module(f"dateparser.data.date_translation_data.{language}").info)
    return vocabulary


def span_named(word: str) -> str:
    """The English for a word such as "Stunden"."""
    return _vocabulary().spans.get(fold(word), "")


def number_words(text: str) -> dict[str, int]:
    """Small numbers that are spelt out. An article is no number."""
    language = language_of(text)
    known, small = _vocabulary().numbers[language], stopwords(language)
    return {word: known[word] for word in re.findall(r"\w+", fold(text)) if word in known and word not in small}


def phrases_in(text: str) -> list[Phrase]:
    """In order, and the longest where two overlap."""
    found: list[Phrase] = []
    for phrase in sorted((*_listed(text), *_counted(text)), key=lambda phrase: (phrase.start, -phrase.end)):
        if not found or phrase.start >= found[-1].end:
            found.append(phrase)
    return found


def _listed(text: str) -> Iterator[Phrase]:
    known, language, tokens = _vocabulary().phrases, language_of(text), list(re.finditer(r"[^\W_]+", text))
    for at, first in enumerate(tokens):
        for count, last in enumerate(tokens[at : at + _LONGEST_PHRASE], 1):
            key = " ".join(fold(token[0]) for token in tokens[at : at + count])
            if key in known and (meaning := _meaning(key, language)):
                yield Phrase(meaning, first.start(), last.end())
    for run in (token for token in tokens if re.search(_UNSPACED, token[0])):
        for start in range(run.start(), run.end()):
            for end in range(start + 2, min(start + 5, run.end() + 1)):
                if meanings := known.get(fold(text[start:end])):
                    yield Phrase(next(iter(meanings.values())), start, end)


def _meaning(key: str, language: str) -> str:
    meanings = _vocabulary().phrases[key]
    if key in stopwords(language) or not key[2 if language == "en" else 3 :]:
        return ""
    is_whole_word = len(key) >= _SURELY_FOREIGN or (not key.isascii() and key[3:])
    return meanings.get(language) or (next(iter(meanings.values())) if is_whole_word else "")


def _counted(text: str) -> Iterator[Phrase]:
    """Such as "in three weeks"."""
    folded, language = "".join(fold(c)[:1] or c for c in text), language_of(text)
    for own, pattern, meaning in _vocabulary().counted:
        if own in (language, "en"):
            for match in re.finditer(rf"\b{pattern}\b", folded):
                count = match[1] if match[1].isdecimal() else _vocabulary().numbers[own].get(match[1])
                if count and int(count) < 1000:
                    yield Phrase(meaning.replace("\\1", str(count)), *match.span())
