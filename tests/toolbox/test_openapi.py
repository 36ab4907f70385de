import json
from functools import partial
from pathlib import Path
from typing import Annotated

import pytest
import yaml
from fastapi import Depends, FastAPI, Header, HTTPException, Query
from fastapi.responses import RedirectResponse
from fastapi.security import APIKeyHeader
from pydantic import BaseModel
from support import asgi_server, call

from easy_fnc import PlanError, Toolbox, ToolboxError, run_plan

app, seen = FastAPI(title="Zoo"), []


class Keeper(BaseModel):
    name: str


class Animal(BaseModel):
    species: str
    keeper: Keeper


@app.get("/animals/{animal_id}")
def get_animal(animal_id: str) -> Animal:
    seen.append(animal_id)
    return Animal(species="okapi", keeper=Keeper(name=f"keeper of {animal_id}"))


@app.get("/search")
def search(tag: Annotated[list[str], Query()], x_trace: Annotated[str, Header()] = "", limit: int = 1):
    return [tag, x_trace, limit]


@app.post("/animals")
def adopt(animal: Animal) -> str:
    return f"{animal.keeper.name} adopted an {animal.species}"


@app.get("/vault")
def vault(key: Annotated[str, Depends(APIKeyHeader(name="X-Key"))]):
    if key != "s3cret":
        raise HTTPException(403, f"wrong key {key}")
    return {"echo": key}


@app.get("/moved")
def moved():
    return RedirectResponse("/animals/elsewhere")


@pytest.fixture(scope="module")
def url():
    with asgi_server(app) as address:
        yield address


@pytest.fixture
def box(url):
    seen.clear()
    return Toolbox.from_openapi(f"{url}/openapi.json")


def test_a_chain_takes_a_response_field_and_a_post_asks_first(box):
    plan = [call("get_animal", "a", animal_id="a b?#"), call("adopt", "b", species="$a.species$", keeper="$a.keeper$")]
    assert [step.status for step in run_plan(plan, box).steps] == ["done", "refused"]
    assert run_plan(plan, box, approve=lambda _: True).outputs["b"] == "keeper of a b?# adopted an okapi"


def test_the_response_schema_is_checked_before_anything_runs(box):
    with pytest.raises(PlanError, match="Did you mean 'species'"):
        run_plan([call("get_animal", "a", animal_id="1"), call("get_animal", animal_id="$a.specie$")], box)
    assert not seen


def test_query_and_header_parameters(box):
    run = run_plan([call("search", "r", tag=["a&b", "é"], x_trace="t1", limit="4")], box)
    assert run.outputs["r"] == [["a&b", "é"], "t1", 4]
    assert "one line" in run_plan([call("search", tag=["a"], x_trace="a\r\nX-Key: b")], box).steps[0].error


@pytest.mark.parametrize("value", ["../vault", "..", "", "a/b", "a\\b"])
def test_an_argument_stays_in_its_path_segment(box, value):
    assert "one segment" in run_plan([call("get_animal", animal_id=value)], box).steps[0].error
    assert not seen


def test_a_redirect_is_not_followed(box):
    assert "not followed" in run_plan([call("moved")], box).steps[0].error
    assert not seen


def test_credentials_come_from_the_environment_and_never_come_back(box, monkeypatch):
    assert not box["vault"].properties
    assert "EASY_FNC_AUTH_ZOO_APIKEYHEADER" in run_plan([call("vault")], box).steps[0].error
    monkeypatch.setenv("EASY_FNC_AUTH_ZOO_APIKEYHEADER", "s3cret")
    assert run_plan([call("vault")], box).steps[0].result == {"echo": "***"}
    monkeypatch.setenv("EASY_FNC_AUTH_ZOO_APIKEYHEADER", "mistaken")
    assert "wrong key ***" in run_plan([call("vault")], box).steps[0].error


@pytest.mark.parametrize("dump", [partial(yaml.safe_dump, sort_keys=False), partial(json.dumps, indent="\t")])
def test_a_saved_file_gives_the_same_tools(box, url, dump):
    Path("my api").write_bytes(("\ufeff" + dump(app.openapi()).replace("\n", "\r\n")).encode())
    saved = Toolbox.from_openapi("my api", server=url)
    assert {tool.name: tool.parameters for tool in saved} == {tool.name: tool.parameters for tool in box}
    with pytest.raises(ToolboxError, match="--openapi-server"):
        Toolbox.from_openapi("my api")


def test_yaml_keeps_no_as_text_and_an_unusable_operation_is_reported():
    Path("api.yaml").write_text(
        """openapi: 3.0.0
servers: [{url: "http://127.0.0.1:1"}]
paths:
  /rates:
    get: {parameters: [{name: land, in: query, schema: {enum: [NO, SE]}}], responses: {200: {description: ok}}}
    put: {requestBody: {required: true, content: {image/png: {}}}}
"""
    )
    with pytest.warns(UserWarning, match="PUT /rates .* is left out"):
        assert Toolbox.from_openapi("api.yaml")["get_rates"].properties["land"]["enum"] == ["NO", "SE"]


def test_a_clash_of_names_names_both(box):
    with pytest.raises(ToolboxError, match=r"GET /search in http.* and .*test_openapi\.py"):
        box + Toolbox([search])
