"""The words of a text, and the language that they suggest."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, lru_cache

from easy_fnc.toolbox.names import split_name

ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\b(?:https?://|www\.)[^\s\"'<>]*[\w/]")
_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z]{2})s\b")
_SENTENCE = re.compile(r"(?s).*?(?:(?<!\d)[.!?。]+\s+|(?<=[^\s\d]\d)[.!?]\s+|(?<= \d)[.!?]\s+|\d\d[.!?]\s+|\n+|\Z)")
_LONGEST_WORD = 40
_SHORTEST_MISSPELT = 4
_STOPWORD_LISTS = {
    "en": "EN_PLUS", "de": "GERMAN", "fr": "FRENCH", "es": "SPANISH", "it": "ITALIAN", "pt": "PORTUGUESE",
    "nl": "DUTCH", "sv": "SWEDISH", "nb": "NORWEGIAN", "ru": "RUSSIAN",
}  # fmt: skip


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def words(text: str) -> list[str]:
    return re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", fold(text))


def sentences(text: str) -> list[str]:
    """With the space after each, so that they join to the text again."""
    return [sentence for sentence in _SENTENCE.findall(text) if sentence]


@cache
def stopwords(language: str) -> frozenset[str]:
    import bm25s.stopwords

    return frozenset(map(fold, getattr(bm25s.stopwords, f"STOPWORDS_{_STOPWORD_LISTS.get(language)}", ())))


@lru_cache(maxsize=256)
def language_of(text: str) -> str:
    """A guess from its small words. English wins a tie."""
    said = set(words(ADDRESS.sub("", text)))
    return max(_STOPWORD_LISTS, key=lambda language: len(said & stopwords(language)))


def telling_words(text: str) -> list[str]:
    """Those that may name something."""
    small = stopwords(language_of(text))
    return [word for word in dict.fromkeys(words(text)) if word not in small and word[1:]]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    import snowballstemmer

    return str(snowballstemmer.stemmer("english").stemWord(fold(word)))


def telling_stems(text: str) -> set[str]:
    return set(stems(" ".join(telling_words(text))))


def stems(text: str) -> list[str]:
    """The stems of the words in a sentence or in a name."""
    from bm25s.stopwords import STOPWORDS_EN

    return [
        stem(word[:_LONGEST_WORD]) for word in split_name(_ACRONYM_PLURAL.sub("", text)) if word not in STOPWORDS_EN
    ]


def is_among(word: str, others: Iterable[str]) -> bool:
    """As it is, inflected, or with a slip of the finger."""
    if word in (others := set(others)) or not word.isalpha():
        return word in others
    alike = [other for other in others if other[:1] == word[:1] and len(other) < _LONGEST_WORD]
    is_long = len(word) >= _SHORTEST_MISSPELT
    return stem(word) in map(stem, alike) or (is_long and bool(get_close_matches(word, alike, 1, 0.85)))


def questions_in(text: str) -> str:
    return "".join(part for part in sentences(text) if "?" in part)


def without_questions(text: str) -> str:
    return "".join(part for part in sentences(text) if "?" not in part)
