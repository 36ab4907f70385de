"""Examples: what the user has taught, shown to the model or run without one."""

from easy_fnc.teaching.examples import Examples
from easy_fnc.teaching.files import Example

__all__ = ["Example", "Examples"]
