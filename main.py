"""Chat with the functions in functions.py. `python main.py --help` lists the other commands."""

from pathlib import Path

from easy_fnc.cli import main

if __name__ == "__main__":
    main(default_functions=Path(__file__).with_name("functions.py"))
