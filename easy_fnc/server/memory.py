"""The little that the server keeps between requests. Losing it costs time or an approval, and nothing else."""

import hashlib
import threading
from collections import OrderedDict
from typing import Any, Generic, TypeVar

from easy_fnc.json_data.values import to_json

T = TypeVar("T")


class Recent(Generic[T]):
    """The latest values, each under any JSON data as its key."""

    def __init__(self, most: int = 10_000) -> None:
        self._most, self._values, self._lock = most, OrderedDict[bytes, T](), threading.Lock()

    def get(self, key: Any) -> T | None:
        return self._values.get(_digest(key))

    def put(self, key: Any, value: T) -> None:
        with self._lock:
            self._values[_digest(key)] = value
            if len(self._values) > self._most:
                self._values.popitem(last=False)


def _digest(key: Any) -> bytes:
    return hashlib.blake2b(to_json(key).encode(), digest_size=16).digest()
