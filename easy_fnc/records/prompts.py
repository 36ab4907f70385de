"""The exact prompts and replies of recent turns, for `easy-fnc why --prompts`."""

import gzip
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from easy_fnc.common.files import home_dir, open_private
from easy_fnc.json_data.values import to_json
from easy_fnc.records.conversation import Listener, Turn
from easy_fnc.records.history import saved_name

MOST_BYTES = 5 * 2**20  # in all, compressed


def exchanges_of(turn: Turn) -> list[dict[str, Any]]:
    """From memory, or else from the disk; none if they are no longer kept."""
    if turn.model_calls:
        return [
            {
                "messages": call.prompt.with_prefill(),
                "tools": call.prompt.tools,
                "reply": call.completion.text or to_json(call.completion.tool_calls),
            }
            for call in turn.model_calls
        ]
    with suppress(OSError, ValueError, EOFError):
        return list(json.loads(gzip.decompress(_file(turn).read_bytes())))
    return []


def _file(turn: Turn) -> Path:
    return home_dir() / "prompts" / f"{Path(saved_name(turn)).name}.json.gz"


class PromptKeeper(Listener):
    """It must come after the Recorder, which names the turn. The oldest turns make room."""

    def turn_ended(self, turn: Turn) -> None:
        if not turn.model_calls:
            return
        with suppress(OSError):  # the Recorder reports a full disk
            with os.fdopen(open_private(_file(turn), os.O_TRUNC), "wb") as file:
                file.write(gzip.compress(to_json(exchanges_of(turn)).encode()))
            size = 0
            for path in sorted(_file(turn).parent.glob("*.json.gz"), key=lambda each: -each.stat().st_mtime_ns):
                if (size := size + path.stat().st_size) > MOST_BYTES:
                    path.unlink()
