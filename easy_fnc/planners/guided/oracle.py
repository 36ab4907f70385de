"""The two things that the model is asked: which of these comes next, and what to write here."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from easy_fnc.backends import Completion, Message
from easy_fnc.errors import BackendError
from easy_fnc.planners.base import Prompter, Until
from easy_fnc.planners.markup import restore

THINKABLE, POSSIBLE, LIKELY, EVEN, PROBABLE, SURE = 0.03, 0.1, 0.45, 0.55, 0.65, 0.85
TELLING = 0.3  # less of the whole chance than this, and the model was about to say something else
_WORTH_A_REQUEST = 0.1  # of the likeliest token; a less likely one's chance is split evenly among what it begins
_TELLING_LETTERS = 3  # a shorter start of a word may as well begin another word


class NoLogprobs(BackendError):
    """The backend cannot rank the next token."""


class Oracle:
    def __init__(self, model: Prompter, messages: list[Message]) -> None:
        self.model, self.messages = model, messages

    def write(
        self, text: str, stop: Sequence[str] = ("\n",), max_tokens: int | None = None, until: Until | None = None
    ) -> Completion:
        """What follows `text`, which must end where a token does: never on a space."""
        most = max_tokens or self.model.limits.reply_tokens
        reply = self.model.generate(
            until=until, messages=self.messages, prefill=text, stop=stop, max_tokens=most, logprobs=True
        )
        if reply.text and not reply.first_tokens and most == 1:
            raise NoLogprobs("The server gives no log-probabilities, which guided planning needs. Use one-reply.")
        reply.text = restore(reply.text)
        return reply

    def chances(self, text: str, options: Iterable[str]) -> dict[str, float]:
        """The probability that each option follows, likeliest first. What is left of 1 belongs to none of them."""
        found = dict.fromkeys(options, 0.0)
        self._spread(text, "", list(found), 1.0, found)
        return dict(sorted(found.items(), key=lambda entry: -entry[1]))

    def best(self, text: str, options: Iterable[str]) -> str:
        options = list(options)
        return next(iter(self.chances(text, options) if options[1:] else options))

    def _spread(self, text: str, start: str, options: list[str], chance: float, found: dict[str, float]) -> None:
        ranked = defaultdict[str, float](float)
        for token, logprob in self.write(text + start, (), 1).first_tokens.items():
            ranked[_as_spelt(start, token, options)] += math.exp(logprob)
        groups = {
            token: [option for option in options if _agree(start + token, option)]
            for token in ranked
            if token.strip(" ")
        }
        most = max((ranked[token] for token, group in groups.items() if group), default=0)
        for token, group in groups.items():
            longer = start + token
            is_open = [option for option in group if len(option) > len(longer)]
            is_vague = len(group) > 1 or any(
                len(longer.strip()) < _TELLING_LETTERS and o[len(longer)].isalpha() for o in is_open
            )
            if is_open and is_vague and ranked[token] >= _WORTH_A_REQUEST * most:
                self._spread(text, longer, group, chance * ranked[token], found)
            else:
                for option in group:
                    found[option] += chance * ranked[token] / len(group)


def _as_spelt(start: str, token: str, options: list[str]) -> str:
    """With an option's capitals, as the model is apt to write `GetTime` as it would any function."""
    if any(_agree(start + token, option) for option in options):
        return token
    parts = (option[len(start) :][: len(token)] for option in options)
    return next((part for part in parts if part.lower() == token), token)


def _agree(written: str, option: str) -> bool:
    """A token may run on past an option, but not into a longer word."""
    runs_on = written.startswith(option) and not (option[-1].isalnum() and written[len(option) :][:1].isalnum())
    return option.startswith(written) or runs_on
