"""A to-do service with an assistant: one conversation for each user, streamed events, and approvals that wait.

    pip install fastapi uvicorn
    uvicorn --factory examples.todo_service:create_app
    curl -N localhost:8000/users/ada/ask --json '{"text": "put eggs on my list"}'

The path names the user, to keep this short. A real service takes the user from its login.
"""

import asyncio
import json
import sqlite3
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import aclosing, closing
from typing import Any

from fastapi import FastAPI, HTTPException
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, StrictBool

from easy_fnc import Agent, Backend, EasyFncError, Event, StateError, Toolbox, Turn


class Store:
    def __init__(self, path: str) -> None:
        self._path = path
        self.run("CREATE TABLE IF NOT EXISTS todos (id INTEGER PRIMARY KEY, user TEXT, title TEXT)")
        self.run("CREATE TABLE IF NOT EXISTS chats (user TEXT PRIMARY KEY, state TEXT)")

    def run(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        # A connection for each statement, as tools run on several threads.
        with closing(sqlite3.connect(self._path)) as database, database:
            database.row_factory = sqlite3.Row
            return database.execute(sql, values).fetchall()


class Todos:
    def __init__(self, store: Store) -> None:
        self._store = store

    def list_todos(self, user: str) -> list[Any]:
        """Everything on the to-do list."""
        return self._store.run("SELECT id, title FROM todos WHERE user = ?", user)

    def add_todo(self, user: str, title: str) -> None:
        """Put something on the list."""
        self._store.run("INSERT INTO todos (user, title) VALUES (?, ?)", user, title)

    def delete_todo(self, user: str, todo_id: int) -> None:
        """Take something off the list."""
        if not self._store.run("DELETE FROM todos WHERE user = ? AND id = ? RETURNING id", user, todo_id):
            raise LookupError(f"There is no to-do {todo_id}.")


class Question(BaseModel):
    text: str


class Decision(BaseModel):
    approved: StrictBool


def create_app(database: str = "todos.db", model: str | Backend | None = None) -> FastAPI:
    app, store, busy = FastAPI(), Store(database), defaultdict[str, asyncio.Lock](asyncio.Lock)
    toolbox = Toolbox.from_object(Todos(store))
    backend = Agent([], model).backend  # connected once, and shared

    def agent_for(user: str) -> Agent:
        agent = Agent(toolbox.bind(user=user), backend, approve="pause")
        for row in store.run("SELECT state FROM chats WHERE user = ?", user):
            agent.restore(json.loads(row["state"]))
        return agent

    def save(user: str, agent: Agent) -> None:
        store.run("REPLACE INTO chats VALUES (?, ?)", user, json.dumps(agent.state()))

    async def events(user: str, text: str) -> AsyncIterator[str]:
        async with busy[user]:
            agent = agent_for(user)
            try:
                async with aclosing(agent.stream_async(text)) as stream:
                    async for event in stream:
                        yield f"event: {event.kind}\ndata: {json.dumps(_facts(event))}\n\n"
            except EasyFncError as error:
                yield f"event: error\ndata: {json.dumps(str(error))}\n\n"
            finally:
                save(user, agent)

    @app.post("/users/{user}/ask")
    async def ask(user: str, question: Question) -> StreamingResponse:
        return StreamingResponse(events(user, question.text), media_type="text/event-stream")

    @app.post("/users/{user}/approval")
    async def decide(user: str, decision: Decision) -> dict[str, Any]:
        async with busy[user]:
            agent = agent_for(user)
            try:
                return _summary(await agent.resume_async(decision.approved))
            except EasyFncError as error:
                raise HTTPException(409 if isinstance(error, StateError) else 502, str(error)) from error
            finally:
                save(user, agent)

    return app


def _summary(turn: Turn) -> dict[str, Any]:
    pending = [{"name": call.name, "params": call.params, "labels": call.labels} for call in turn.pending]
    return {"answer": turn.answer, "receipt": turn.receipt, "pending": pending}


def _facts(event: Event) -> Any:
    if event.kind == "plan":
        return [call.to_dict() for call in event.calls]
    if event.kind == "step":
        return event.step.to_dict()
    return _summary(event.turn) if event.kind == "turn" else event.text
