"""The two things that the model is asked: which of these comes next, and what value goes here."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from easy_fnc.backends import Completion, Message
from easy_fnc.errors import BackendError, LimitError
from easy_fnc.limits import variable
from easy_fnc.planners.base import Model

T = TypeVar("T", bound=Hashable)

_WORTH_A_REQUEST = 0.08  # a less likely token's share is split evenly among the options that it begins
_UNSEEN = 1e-4


class NoLogprobs(BackendError):
    """The backend cannot rank the next token."""


class NotRemembered(Exception):
    """A closed oracle was asked something new."""


class Oracle:
    """Answers are remembered, so that a search may walk the same text again for nothing."""

    def __init__(self, model: Model, messages: list[Message]) -> None:
        self.model, self.messages = model, messages
        self._replies: dict[tuple[str, tuple[str, ...]], Completion] = {}
        self.closed = False

    @property
    def requests(self) -> int:
        return len(self._replies)

    @property
    def effort(self) -> float:
        """Roughly the time taken so far, in requests."""
        return sum(1 + reply.generated_tokens // 4 for reply in self._replies.values())

    def surprise(self, text: str, options: Mapping[T, Sequence[str]]) -> dict[T, float]:
        """For each option, with its spellings: how much less likely it is to follow `text` than the likeliest."""
        spellings = [(text + spelling, option) for option, spelt in options.items() for spelling in spelt]
        shares = self._shares(spellings, 0, 1.0)
        most = max(shares.values())
        return {option: math.log(most / max(shares.get(option, 0), _UNSEEN * most)) for option in options}

    def chance(self, text: str, continuation: str) -> float:
        """The probability that `continuation` follows, rather than anything else."""
        fitting = (p for token, p in self.next_tokens(text).items() if _agree(token, continuation) and token != " ")
        return min(max(sum(fitting), _UNSEEN), 1 - _UNSEEN)

    def write(self, text: str, stop: Sequence[str], max_tokens: int) -> tuple[str | None, float]:
        """What follows, up to a stop, and the model's doubt about how it begins. None if it does not end."""
        reply = self._ask(text, tuple(stop), max_tokens)
        return None if reply.cut else reply.text, -max(reply.first_tokens.values(), default=0.0)

    def _shares(self, spellings: list[tuple[str, T]], settled: int, weight: float) -> dict[T, float]:
        """Splits `weight` among the options, one token at a time. Their first `settled` characters are given."""
        options = dict.fromkeys(option for _, option in spellings)
        evenly = dict.fromkeys(options, weight / len(options))
        if len(options) == 1 or weight < _WORTH_A_REQUEST or any(len(text) <= settled for text, _ in spellings):
            return evenly
        cut = _last_boundary([text for text, _ in spellings], settled)
        ranked = self.next_tokens(spellings[0][0][:cut])
        groups = {token: [entry for entry in spellings if _agree(token, entry[0][cut:])] for token in ranked}
        total = sum(ranked[token] for token, group in groups.items() if group)
        if not total:
            return evenly
        shares: dict[T, float] = defaultdict(float)
        for token, group in groups.items():
            if group:
                for option, share in self._shares(group, cut + len(token), weight * ranked[token] / total).items():
                    shares[option] += share
        return shares

    def next_tokens(self, text: str) -> dict[str, float]:
        reply = self._ask(text, (), 1)
        # Some servers rank nothing when the reply ends at once.
        if not reply.first_tokens and (reply.text or self.requests == 1):
            raise NoLogprobs("The server gives no log-probabilities, which guided planning needs. Use one-reply.")
        return {token: math.exp(logprob) for token, logprob in reply.first_tokens.items()}

    def _ask(self, text: str, stop: tuple[str, ...], max_tokens: int) -> Completion:
        if (text, stop) not in self._replies:
            if self.closed:
                raise NotRemembered
            if self.requests >= self.model.limits.reply_tokens:
                raise LimitError(
                    f"The plan was not finished after {self.requests:,} choices, so nothing ran. "
                    f"Ask for less, or raise {variable('reply_tokens')}."
                )
            self._replies[text, stop] = self.model.generate(
                messages=self.messages, prefill=text, stop=stop, max_tokens=max_tokens, logprobs=True
            )
        return self._replies[text, stop]


def _agree(token: str, rest: str) -> bool:
    return bool(token) and (rest.startswith(token) or token.startswith(rest))


def _last_boundary(texts: list[str], least: int) -> int:
    """The end of the longest shared start at which a token can end: a model goes astray in the middle of one."""
    differ = (at for at, column in enumerate(zip(*texts, strict=False)) if len(set(column)) > 1)
    cut = next(differ, min(map(len, texts)) - 1)
    while cut > least and not all(_ends_token(text[cut - 1], text[cut]) for text in texts):
        cut -= 1
    return max(cut, least)


def _ends_token(last: str, following: str) -> bool:
    return last != " " and (following == " " or last.isalnum() != following.isalnum())
