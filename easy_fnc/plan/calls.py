"""Calls, and the steps that running them produces."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from easy_fnc.json_data.texts import decoded
from easy_fnc.json_data.values import jsonable, shorten, to_json

Status = Literal["pending", "running", "done", "reused", "failed", "refused", "doubted", "unknown", "skipped"]
EXPRESSION = "<expression>"  # the name of the step that reports a value which could not be computed


@dataclass(frozen=True)
class Call:
    name: str
    params: dict[str, Any] = field(default_factory=dict)
    output: str | None = None  # without dollar signs

    @classmethod
    def from_dict(cls, entry: Any) -> "Call":
        """Read one EasyFNC entry, or raise a ValueError that says what is wrong with it."""
        if not isinstance(entry, Mapping) or not isinstance(entry.get("name"), str) or not entry["name"]:
            raise ValueError(f'a call must be an object with a "name", not {shorten(to_json(entry), 80)}')
        if unknown := entry.keys() - {"name", "params", "output"}:
            raise ValueError(f'a call has only "name", "params" and "output", not {min(map(str, unknown))!r}')
        params, output = entry.get("params"), entry.get("output")
        if params is not None and not isinstance(params, Mapping):
            raise ValueError(f'the "params" of {entry["name"]} must be an object')
        if output is not None and not isinstance(output, str):
            raise ValueError(f'the "output" of {entry["name"]} must be a name')
        return cls(entry["name"], dict(params or {}), (output or "").strip().strip("$") or None)

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "params": self.params, **({"output": self.output} if self.output else {})}


@dataclass(frozen=True)
class Approval(Call):
    """What `approve` is asked about, with its arguments resolved.

    For a map or a loop, `items` holds the arguments of every call, and in `params` an argument that varies is a list.
    """

    reason: str = ""
    items: list[dict[str, Any]] | None = None
    labels: dict[str, str] = field(default_factory=dict)  # what an id among the arguments stands for
    doubts: list[str] = field(default_factory=list)  # what the review holds against it, as sentences for the user


@dataclass(frozen=True)
class Edit:
    """What `approve` gives for a yes with other arguments. Those that it does not name stay."""

    params: dict[str, Any]


@dataclass(eq=False)
class Step:
    """One call of a function. A map or a loop has a step for each item."""

    name: str
    params: dict[str, Any]
    output: str | None = None
    result: Any = None
    error: str | None = None
    status: Status = "pending"
    seconds: float = 0.0
    call: int = 0  # its place in the plan, from 0
    identity: bytes = field(default=b"", repr=False)  # what a replan matches it by
    effects: bool = False
    preview: bool = False  # a read made ahead of its turn, to list the items of a loop for approval
    given: dict[str, Any] = field(default_factory=dict, repr=False)  # the function's own `params`, which it may change
    as_read: Any = field(default=None, repr=False)  # a read's result may be the application's own, and change later

    @property
    def ok(self) -> bool:
        return self.status in ("done", "reused")

    @property
    def found(self) -> Any:
        """The result, as it was when it came; for a text that holds data, the data."""
        return decoded(self.result if self.as_read is None else self.as_read)

    def to_dict(self) -> dict[str, Any]:
        return {key: jsonable(v) for key, v in vars(self).items() if key not in ("identity", "given", "as_read")}


@dataclass
class Run:
    """A plan and what came of it."""

    calls: list[Call]
    steps: list[Step] = field(default_factory=list)
    outputs: dict[str, Any] = field(default_factory=dict)
    maps: set[int] = field(default_factory=set)  # the places of the calls that ran once per item
    shown: list[tuple[int, Any]] = field(default_factory=list)  # what it printed, by place
    unmet: Counter[tuple[int, bool]] = field(default_factory=Counter)  # a condition's place and value; an empty loop's
    previews: list[Step] = field(default_factory=list)
    written: str = ""  # the program that it was compiled from
    native: dict[str, Any] = field(default_factory=dict)  # the `ids` and `reasoning` that a server gave its calls

    @property
    def ok(self) -> bool:
        return all(step.ok for step in self.steps)

    @property
    def failure(self) -> Step | None:
        """The step that stopped the plan. One that also ends the turn comes first."""
        stopped = [step for step in self.steps if step.status in ("failed", "refused", "doubted", "unknown")]
        return min(stopped, key=lambda step: step.status == "failed", default=None)

    @property
    def is_doubted(self) -> bool:
        """Whether the review stopped it before a change."""
        return any(step.status == "doubted" for step in self.steps)

    def details(self) -> dict[str, Any]:
        """For saving: what it holds beside its calls, steps and outputs."""
        unmet = [[place, held, times] for (place, held), times in self.unmet.items()]
        details = {"maps": sorted(self.maps), "shown": self.shown, "unmet": unmet, "written": self.written}
        return details | ({"native": self.native} if self.native else {})

    def with_details(self, saved: Mapping[str, Any]) -> "Run":
        self.maps, self.written = set(saved["maps"]), saved["written"]
        self.native = dict(saved.get("native", {}))
        self.shown = [(place, value) for place, value in saved["shown"]]
        self.unmet = Counter({(place, held): times for place, held, times in saved["unmet"]})
        return self
