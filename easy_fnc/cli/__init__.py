"""The `easy-fnc` command."""

from easy_fnc.cli.entry import main

__all__ = ["main"]
