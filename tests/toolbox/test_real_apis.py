"""OpenAPI documents and replies as they come."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest
from support import call, http_server

from easy_fnc import Toolbox, run_plan


def load(paths, server="http://127.0.0.1:1", **schemas):
    Path("api.json").write_text(json.dumps({"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}}))
    return Toolbox.from_openapi("api.json", server=server)


def exchange(operation, reply=({},), path="/a", **params):
    seen = []
    with http_server(lambda handler, _: (seen.append(handler), handler.reply(*reply))) as url:
        box = load({path: {"post": {"operationId": "act"} | operation}}, url)
        step = run_plan([call("act", **params)], box, approve=lambda _: True).steps[0]
    return seen[0], step


def body(kind, **properties):
    return {"requestBody": {"required": True, "content": {kind: {"schema": {"properties": properties}}}}}


@pytest.mark.parametrize(
    ("written", "value", "sent"),
    [
        ({"in": "path", "style": "matrix"}, [1, 2], "/;x=1,2"),
        ({"in": "path", "style": "matrix", "explode": True}, [1, 2], "/;x=1;x=2"),
        ({"in": "path", "style": "label", "explode": True}, [1, 2], "/.1.2"),
        ({"in": "path", "explode": True}, {"a": 1, "b": 2}, "/a=1,b=2"),
        ({"in": "query", "style": "deepObject"}, {"a": {"b": 1}}, "/a?x[a][b]=1"),
        ({"in": "query", "content": {"application/json": {}}}, {"a": [1]}, '/a?x={"a":+[1]}'),
    ],
)
def test_styles(written, value, sent):
    path = "/{x}" if written["in"] == "path" else "/a"
    assert unquote(exchange({"parameters": [written | {"name": "x"}]}, path=path, x=value)[0].path) == sent


def test_bodies():
    form = exchange(body("application/x-www-form-urlencoded", a={"type": "object"}), a={"b": 1})[0]
    assert unquote(form.body.decode()) == 'a={"b":+1}'
    patch = exchange(body("application/merge-patch+json", a={"type": "string", "nullable": True}), a=None)[0]
    assert (patch.headers["content-type"], patch.body) == ("application/merge-patch+json", b'{"a": null}')
    upload = exchange(body("multipart/form-data", file={"type": "string", "format": "binary"}), file="api.json")[0]
    assert b'filename="file"' in upload.body
    assert b"openapi" not in upload.body  # a path is text, and is never opened


@pytest.mark.parametrize(
    ("reply", "status", "result"),
    [
        ((b"Created",), "done", "Created"),
        ((b"\xff\xd8\0", 200, "image/jpeg"), "done", "<image/jpeg content, 3 bytes>"),
        ((b"Gateway Timeout", 504), "unknown", None),
        ((b"Oops", 500), "unknown", None),
        ((b"Not Implemented", 501), "failed", None),
        ((b"Unavailable", 503), "failed", None),
        ((b"No", 422), "failed", None),
    ],
)
def test_the_outcome_of_a_write(reply, status, result):
    step = exchange({}, reply)[1]
    assert (step.status, step.result) == (status, result)


def test_an_odd_operation_is_left_out_and_names_never_clash():
    paths = {f"/{name}": {"get": {"operationId": f"index_{name}_get"}} for name in "ab"}
    paths |= {"/c": {"get": {}}, "/c/": {"get": {}}, "/odd": {"get": {"parameters": [{"$ref": "#/nowhere"}]}}}
    with pytest.warns(UserWarning, match="GET /odd"):
        assert load(paths).names == ["index_a_get", "index_b_get", "get_c", "get_c_2"]


def test_linked_schemas_are_shown_in_part_and_read_only_fields_are_not_asked_for():
    def schema(at):
        links = {f"to{step}": {"$ref": f"#/components/schemas/S{(at * 3 + step) % 500}"} for step in range(3)}
        return {"type": "object", "required": ["id"], "properties": {"id": {"readOnly": True}, **links}}

    content = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/S1"}}}}
    operation = {"requestBody": content | {"required": True}, "responses": {"200": content}}
    box = load({"/a": {"post": operation}}, **{f"S{at}": schema(at) for at in range(500)})
    assert "'id'" not in str(box["post_a"].parameters)
    assert len(json.dumps(box.easyfnc())) < 30_000


def test_yaml_is_read_as_1_2():
    listed = "{in: query, name: q, schema: {enum: [10:30, no, 2030-01-31]}}"
    Path("api.yaml").write_text(f"openapi: 3.0.0\npaths:\n  /a:\n    get: {{parameters: [{listed}]}}")
    box = Toolbox.from_openapi("api.yaml", server="http://127.0.0.1:1")
    assert box["get_a"].properties["q"]["enum"] == ["10:30", "no", "2030-01-31"]
