"""The interpreter: it hands out the calls that are ready, and takes their results. It calls nothing itself."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from typing import Any

from easy_fnc.errors import LimitError
from easy_fnc.limits import Limits
from easy_fnc.plan.calls import Call, Run, Step
from easy_fnc.plan.check import check_plan
from easy_fnc.plan.maps import MapOverValues
from easy_fnc.plan.references import follow, references_in, substitute
from easy_fnc.toolbox import Tool, Toolbox
from easy_fnc.toolbox.arguments import convert_arguments
from easy_fnc.values import to_json

MayOverlap = Callable[[Tool, Tool], bool]


class Interpreter:
    """Checks a plan, then walks it.

    Args:
        earlier: Outputs from before this plan, which it may refer to.
        finished: Steps whose results are reused, each once, in place of calling again.
    """

    def __init__(
        self,
        calls: Iterable[Call | Mapping[str, Any]],
        toolbox: Toolbox,
        *,
        earlier: Mapping[str, Any] | None = None,
        finished: Iterable[Step] = (),
        limits: Limits | None = None,
    ) -> None:
        self.toolbox, self.limits = toolbox, limits or Limits.from_env()
        self.run = Run(check_plan(calls, toolbox, earlier or {}, self.limits))
        self._values = dict(earlier or {})
        self._finished: dict[bytes, deque[Step]] = defaultdict(deque)
        for step in finished:
            if step.status == "done":
                self._finished[step.identity or identity(step.name, step.params)].append(step)

    def batches(self, may_overlap: MayOverlap) -> Generator[list[Step], None, None]:
        """Steps that are ready. Give each its outcome before asking for more; any that is not `ok` ends the plan."""
        calls, position = self.run.calls, 0
        try:
            while position < len(calls):
                group = self._next_group(position, may_overlap)
                position = max(group) + 1
                steps = [step for members in group.values() for step in members]
                self.run.steps += steps
                try:
                    if steps:
                        yield steps
                finally:
                    self._bind(group)
                if not all(step.ok for step in steps):
                    break
        finally:
            self.run.steps += [
                Step(c.name, c.params, c.output, call=at) for at, c in enumerate(calls) if at >= position
            ]
            for step in self.run.steps:
                if step.status == "pending":
                    step.status, step.error = "skipped", "skipped: an earlier call did not finish"

    def _next_group(self, start: int, may_overlap: MayOverlap) -> dict[int, list[Step]]:
        """The next call, and those right after it that may overlap with it and need nothing from it."""
        calls = self.run.calls
        group = {start: self._steps(start)}
        tools, unbound = {self.toolbox[calls[start].name]}, {calls[start].output or ""}
        for at in range(start + 1, len(calls)):
            call, tool = calls[at], self.toolbox[calls[at].name]
            if not all(may_overlap(other, tool) for other in tools) or any(s.error for s in group[at - 1]):
                break
            if any(reference.name in unbound for reference in references_in(call.params, unbound)):
                break
            steps = self._steps(at)
            if any(step.error for step in steps):
                break  # it fails on its own turn, after the calls before it have run
            group[at] = steps
            tools.add(tool)
            unbound.add(call.output or "")
        return group

    def _steps(self, at: int) -> list[Step]:
        call = self.run.calls[at]
        try:
            # Every item of a map is validated before the first one runs.
            resolved = [convert_arguments(self.toolbox[call.name], params) for params in self._resolve(at)]
        except (ValueError, LimitError) as error:
            return [Step(call.name, call.params, call.output, error=str(error), status="failed", call=at)]
        steps = [Step(call.name, params, call.output, call=at) for params in resolved]
        for step in steps:
            step.identity = identity(step.name, step.params)  # now, as the function may change its arguments
            if earlier := self._finished.get(step.identity):
                step.result, step.status = earlier.popleft().result, "reused"
        return steps

    def _resolve(self, at: int) -> list[dict[str, Any]]:
        call, values = self.run.calls[at], self._values

        def fill(item: Any = None) -> dict[str, Any]:
            filled: dict[str, Any] = substitute(call.params, values, lambda found: follow(found, values, item))
            return filled

        if isinstance(call, MapOverValues):
            self.run.maps.add(at)
            params = fill()
            return [params | {call.over: item} for item in params[call.over]]
        source = next((mapped for found in references_in(call.params, values) if (mapped := found.mapped)), None)
        if not source:
            return [fill()]
        self.run.maps.add(at)
        items = follow(source, values)
        if isinstance(items, str | bytes | Mapping) or not isinstance(items, Collection):
            raise ValueError(f"{source} is {type(items).__name__}, and [*] needs a list")
        self.limits.enforce("map_items", len(items), f"The number of items in {source}")
        return [fill(item) for item in items]

    def _bind(self, group: dict[int, list[Step]]) -> None:
        for at, steps in group.items():
            if (name := self.run.calls[at].output) and all(step.ok for step in steps):
                value = [step.result for step in steps] if at in self.run.maps else steps[0].result
                self._values[name] = self.run.outputs[name] = value


def identity(name: str, params: Mapping[str, Any]) -> bytes:
    """Equal for calls with the same name and resolved arguments."""
    return hashlib.blake2b(to_json([name, params], sort_keys=True).encode(), digest_size=16).digest()
