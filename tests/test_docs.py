"""The manual's examples run, and its links and variables are real."""

import json
import re
from dataclasses import fields
from pathlib import Path

import pytest
from support import ROOT

from easy_fnc import Agent, Limits, ScriptedBackend, Toolbox, run_plan

PAGES = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def examples(language):
    found = [
        (page.stem, code) for page, text in PAGES.items() for code in re.findall(f"(?s)```{language}\n(.*?)```", text)
    ]
    assert found
    return pytest.mark.parametrize("code", [code for _, code in found], ids=[name for name, _ in found])


@examples("python")
def test_python(code):
    Path("example.py").write_text(code, encoding="utf-8")
    assert Toolbox.from_file("example.py") or "assert" in code


@examples("json")
def test_plans(code):
    assert run_plan(json.loads(code), Toolbox.from_file(ROOT / "functions.py")).ok


@examples("jinja")
def test_templates(code):
    Path("own.jinja").write_text(code, encoding="utf-8")
    backend = ScriptedBackend(["get_random_city()", "Arr."])
    assert (
        Agent(Toolbox.from_file(ROOT / "functions.py"), backend, template="own.jinja").ask("A city?").answer == "Arr."
    )


def test_links_lead_somewhere():
    links = [page.parent / link for page, text in PAGES.items() for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    assert [link for link in links if not link.exists()] == []


def test_every_setting_is_in_the_manual():
    source, manual = "".join(path.read_text("utf-8") for path in ROOT.glob("easy_fnc/**/*.py")), "".join(PAGES.values())
    names = {*re.findall(r"EASY_FNC_(?!MAX)[A-Z_]+", source), *(f"`{field.name.upper()}`" for field in fields(Limits))}
    assert [name for name in names if name not in manual] == []
