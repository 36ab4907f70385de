"""What a request holds: the values in it, and the words that a plan should account for."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from easy_fnc.planners.words import FUNCTION_WORDS, stem, stems, tokens

_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|'(.+?)'|“([^”]+)”|‘(.+?)’|«([^»]+)»|`([^`]+)`)(?!\w)""")
_NUMBER = re.compile(r"(?<![\w.])(?<!\w-)-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?")
_CODE = re.compile(r"(?<![\w@/])(?:[^\W\d]+-?\d[\w-]*|\w*[@/][\w@/.-]*\w|[^\W\d]\w+(?:[._]\w\w+)+)")
_NAME = re.compile(r"(?<=[\w,;] )[A-ZÀ-Þ][^\W\d_]+")
_DENIAL = re.compile(
    r"(?i)\b(?:don['’]?t|do not|never|no need to)\b(?! (?:know|forget|remember))"
    r"[^,.;:!?]*?(?=[,.;:!?]| but | just | only |$)"
)
_CLAUSE_BREAK = re.compile(r"(?i)[,;&]|[.?!] (?=[A-Z])|\b(?:and|then)\b")
_PAIR = re.compile(r"(\w+),? and (?:for |in |of |the )?(\w+)(?: \w+)?(?=[,.;?!]|$| (?:in|for|with|at|on) )")
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_COUNTED = {word: count for count, word in enumerate(_COUNTS.split())}
_AMOUNT = re.compile(
    r"(?i)\b(?:\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|half|quarter|couple|pair)\b"
)
_SCALES = (*(10.0**power for power in (-9, -6, -3, -2, 2, 3, 6, 9)), 60, 3600, -1)
_SHAPES = {
    r"\S+@\S+\.\w+": "email mail address recipient",
    r"https?://\S+": "url link address",
    r"[\w./\\~:-]+\.[A-Za-z]\w{1,3}": "file path filename",
}


@dataclass(frozen=True)
class Source:
    """Text that a value may be taken from."""

    words: str  # its tokens, with a space around each
    numbers: tuple[float, ...]

    @classmethod
    def of(cls, text: str) -> "Source":
        numbers = [float(number.replace(",", "")) for number in _NUMBER.findall(text)]
        return cls(f" {' '.join(tokens(text))} ", tuple(numbers))

    def count(self, value: str | float) -> int:
        if isinstance(value, str) and not tokens(value):
            return 0
        if isinstance(value, str):
            return len(re.findall(f"(?= {re.escape(' '.join(tokens(value)))} )", self.words))
        return self.numbers.count(value) or self.words.count(f" {value:g} ")


class Request:
    def __init__(self, text: str, earlier: Iterable[str] = ()) -> None:
        """`earlier` is the rest of the conversation: requests, results and instructions."""
        if whole := re.fullmatch(r'\s*["“]([^"“”]*)["”]?\s*', text):  # all in quotes, as when pasted
            text = whole[1]
        self.text, self.source, self.earlier = text, Source.of(text), Source.of("\n".join(earlier))
        self.quoted = ["".join(groups) for groups in _QUOTED.findall(text)]
        unquoted = _QUOTED.sub(" . ", text)
        wanted = _DENIAL.sub(" ", unquoted)
        self.cues = set(stems(_CODE.sub(" ", wanted)))
        self.denied = set(stems(" ".join(_DENIAL.findall(unquoted)))) - self.cues
        self.codes = list(dict.fromkeys(_CODE.findall(wanted)))
        plain = _CODE.sub(" . ", wanted)
        self.names = [name for name in dict.fromkeys(_NAME.findall(plain)) if name.lower() not in FUNCTION_WORDS]
        self.numbers = list(dict.fromkeys(Source.of(plain).numbers))
        self.counts = [_COUNTED[word] for word in re.findall(r"\w+", plain.lower()) if word in _COUNTED]
        self.clauses = [words for clause in _CLAUSE_BREAK.split(plain) if (words := stems(clause))]
        said = re.findall(r"(\w+) times\b(?! \d)|\b(twice)\b", plain.lower())
        self.repeats = [2 if twice else int(n) if n.isdecimal() else _COUNTED.get(n, 0) for n, twice in said]
        self.has_minus = bool(re.search(r"(?i)(?<!\w)- ?\d|\b(?:minus|negative|below)\b", text))
        self.pairs = [(stem(a), stem(b)) for a, b in _PAIR.findall(plain) if b.lower() not in FUNCTION_WORDS]
        self.refers_back = bool(re.search(r"(?i)\b(?:its?|them|their|results?)\b", plain))
        self.wants_each = bool(re.search(r"(?i)\b(?:each|every(?:one|body)?)\b", plain))
        self.wants_first = not self.wants_each and bool(re.search(r"(?i)\b(?:first|top|best)\b", plain))
        self.has_amount = bool(self.counts or _AMOUNT.search(plain))

    def labels(self, value: str) -> set[str]:
        """The word before a value, which often says what it is: "room" in "room B4"."""
        return {stem(word) for word in re.findall(rf"(?i)(\w+) #?{re.escape(value)}(?!\w)", self.text)}


def rescales(number: float, value: float) -> bool:
    """Whether `value` is `number` in other units, as 0.05 is for 5%."""
    return any(math.isclose(number * scale, value) for scale in _SCALES)


def shape_words(text: str) -> set[str]:
    """What a parameter that takes this text would be called, where its form tells."""
    return set(stems(next((words for shape, words in _SHAPES.items() if re.fullmatch(shape, text)), "")))


def is_code(text: str) -> bool:
    """Whether it has the form of an id, a path or an address."""
    return bool(_CODE.fullmatch(text))


def is_plain_words(text: str) -> bool:
    return bool(re.fullmatch(r"(?:[^\W\d_]|[ '’])+", text)) and not text.isupper()
