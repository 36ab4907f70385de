"""Which calls, new or already made, could supply a value, and at what cost."""

from dataclasses import dataclass, field

from easy_fnc.plan.references import Path
from easy_fnc.planners.guided import costs
from easy_fnc.planners.guided.brief import Brief
from easy_fnc.planners.guided.expressions import Node
from easy_fnc.planners.guided.feeds import feeds, is_opaque, shape_of
from easy_fnc.planners.guided.vocabulary import Slot, vocabulary
from easy_fnc.planners.words import GENERIC
from easy_fnc.schemas import Schema, kinds
from easy_fnc.toolbox import Tool

_DEEPEST = 5


@dataclass
class Sources:
    brief: Brief
    statements: list[Node]  # the writer's own list, which grows
    open: list[Tool] = field(default_factory=list)  # the calls being written, outermost first
    fed: set[tuple[Node, Path, str]] = field(default_factory=set)  # which function took which part of a result

    def is_used(self, node: Node) -> bool:
        return any(source is node for source, _, _ in self.fed)

    def offers(self, slot: Slot) -> dict[Tool, float]:
        """The functions whose result could fill the slot, with the least that each would cost."""
        found = {}
        for tool in self.brief.evidence.toolbox if len(self.open) < _DEEPEST else ():
            if tool in self.open and (is_opaque(tool.returns) or not slot.required):
                continue
            if (least := min(self.ways(tool, slot).values(), default=costs.ASKING)) < costs.ASKING:
                found[tool] = least
        return found

    def ways(self, tool: Tool, slot: Slot) -> dict[Node | None, float]:
        """A new call (None), or a result that is already there; each by its cheapest path."""
        calls = self._calls(tool).items()
        return {node: cost + min(paths.values()) for node, cost in calls if (paths := self.paths(tool, node, slot))}

    def paths(self, tool: Tool, node: Node | None, slot: Slot) -> dict[Path, float]:
        returns, cues = returns_of(tool, node), self.brief.evidence.request.cues
        paths = feeds(tool, returns, slot, cues)
        if not paths and not node and tool.required and "array" in kinds(slot.schema):  # it may yet be mapped
            paths = feeds(tool, {"type": "array", "items": returns}, slot, cues)
        return paths

    def _calls(self, tool: Tool) -> dict[Node | None, float]:
        brief, evidence = self.brief, self.brief.evidence
        if evidence.mentions(tool, self.open):
            fresh = 0.0
        elif tool.effects or (not tool.required and any(outer.effects for outer in self.open)):
            fresh = costs.UNMENTIONED_EFFECT
        else:
            fresh = costs.UNMENTIONED_STEP if tool.required else costs.UNMENTIONED_EXTRA
        fresh += evidence.denial(tool) + costs.RECURSION * self.open.count(tool)
        calls: dict[Node | None, float] = {None: fresh}
        if waiting := [node for node in self.statements if node.name == tool.name and not self.is_used(node)]:
            return {waiting[0]: 0.0, None: fresh + costs.SECOND_CHOICE}
        if done := [node for node in brief.finished if node.name == tool.name]:
            again = not brief.failed and vocabulary(tool).name - GENERIC <= evidence.request.cues
            calls[done[-1]] = costs.SECOND_CHOICE if again else 0.0 if brief.failed else costs.NAMED_ALIKE
        return calls


def returns_of(tool: Tool, node: Node | None) -> Schema:
    if node and node.output:
        return shape_of(node.result)
    return {"type": "array", "items": tool.returns} if node and node.mapped_over else tool.returns
