import json

import httpx
from support import asgi_server

from easy_fnc import ScriptedBackend
from examples.todo_service import Store, create_app


def post(url, path, **body):
    return httpx.post(f"{url}/users/{path}", json=body, trust_env=False, timeout=30)


def ask(url, user, text):
    events = [event.split("\n") for event in post(url, f"{user}/ask", text=text).text.strip().split("\n\n")]
    return [kind.removeprefix("event: ") for kind, _ in events], json.loads(events[-1][1].removeprefix("data: "))


def test_users_are_apart_and_an_approval_survives_a_restart():
    clearing = "for todo in list_todos():\n    delete_todo(todo.id)"
    script = ["add_todo('eggs')", "Added.", "add_todo('tea', user='ann')", "add_todo('tea')", "Added.", clearing]
    with asgi_server(create_app("todos.db", ScriptedBackend(script))) as url:
        assert ask(url, "ann", "Add eggs")[0] == ["plan", "step", "step", "text", "turn"]
        ask(url, "bo", "Add tea")
        assert ask(url, "ann", "Clear my list")[1]["pending"][0]["labels"] == {"1": "eggs"}
    with asgi_server(create_app("todos.db", ScriptedBackend(["Cleared."]))) as url:
        assert post(url, "bo/approval", approved=True).status_code == 409
        assert "delete_todo(todo_id=1" in post(url, "ann/approval", approved=True).json()["receipt"]
        assert post(url, "ann/approval", approved=True).status_code == 409
    assert [tuple(row) for row in Store("todos.db").run("SELECT user, title FROM todos")] == [("bo", "tea")]
