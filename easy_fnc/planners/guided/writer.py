"""Writing one plan, goal first: the call that gives the result, with calls nested in it for what it lacks."""

import math
from typing import Any, TypeVar

from easy_fnc.plan.references import Path
from easy_fnc.planners.guided import costs
from easy_fnc.planners.guided.brief import Brief
from easy_fnc.planners.guided.expressions import Missing, Node, Use, leaves, spell, spell_path
from easy_fnc.planners.guided.feeds import is_opaque
from easy_fnc.planners.guided.goals import action_cost, goal_costs
from easy_fnc.planners.guided.literals import typed, write_number, write_text
from easy_fnc.planners.guided.search import Attempt, DeadEnd
from easy_fnc.planners.guided.sources import Sources, returns_of
from easy_fnc.planners.guided.vocabulary import Slot
from easy_fnc.planners.markup import defuse
from easy_fnc.schemas import choices, fields, kinds, without_null
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.arguments import convert_argument

T = TypeVar("T")

_LONGEST_INVENTED_LIST = 30
_OPENINGS = {
    "string": ['"'],
    "number": list("0123456789"),
    "boolean": ["True", "False"],
    "array": ["["],
    "object": ["{"],
}
_ASK, _OMITTED = object(), object()


class Writer:
    def __init__(self, brief: Brief, attempt: Attempt) -> None:
        self.brief, self.attempt = brief, attempt
        self.oracle, self.evidence, self.request = brief.oracle, brief.evidence, brief.evidence.request
        self.text = f"{brief.opening} "
        self.statements: list[Node] = []
        self.missing: list[Missing] = []
        self.nodes: list[Node] = []  # every call that is complete
        self._has_idled = False
        self._sources = Sources(brief, self.statements)
        self._values: list[Any] = []  # the literals of the statement being written

    def write(self) -> "Writer":
        opening_cost = 0.0
        while tool := self.attempt.choose(goal_costs(self.brief, self.text, self.nodes), [None]):
            self._values = []
            self.attempt.charge(action_cost(self.brief, tool))
            node = self._call(tool)
            self._weigh_statement(node)
            self.attempt.ceiling = math.inf
            self.nodes.append(node)
            self.statements.append(node)
            opening_cost = self.attempt.cost if len(self.statements) == 1 else opening_cost
            neglect = self.evidence.neglect(self.nodes)
            if not self._goes_on(neglect):
                break
            self.text += self.brief.separator
        # Doubts add up in a long plan, so it is only its first statement that has to beat calling nothing.
        if len(self.statements) > 1 and not self.missing and not self.brief.failed:
            self.brief.best_opening = min(self.brief.best_opening, opening_cost)
        if not self.statements and self.attempt.cost > self.brief.best_opening:
            raise DeadEnd
        self.statements = [node for node in self.statements if not self._sources.is_used(node)]
        return self

    def _weigh_statement(self, node: Node) -> None:
        if (cost := self.evidence.further(node, self.statements, self.nodes)) >= costs.IDLE_STATEMENT:
            if self._has_idled:  # the model is rambling
                raise DeadEnd
            self._has_idled = True
        toolbox = self.evidence.toolbox
        unused = (
            other for other in self.statements if not toolbox[other.name].effects and not self._sources.is_used(other)
        )
        takes_text = any(Slot(toolbox[node.name], name, {}).prose for name in node.arguments)
        if (takes_text or toolbox[node.name].effects) and self.request.refers_back and any(unused):
            cost += costs.UNUSED_READ
        self.attempt.charge(cost)

    def _goes_on(self, neglect: float) -> bool:
        lists_more = len(self.request.clauses) > 1 or self.request.counts or self.request.repeats
        if len(self.statements) >= self.brief.most_statements or (neglect < costs.NEGLECTED_FIELD and not lists_more):
            return self.attempt.choose({False: neglect})
        chance = self.oracle.chance(self.text, self.brief.separator)
        odds = math.log(chance / (1 - chance))
        more, stop = (min(max(value, 0), costs.GOING_ON_CAP) for value in (-odds, odds))
        return self.attempt.choose({False: stop + neglect, True: more}, [False])

    def _call(self, tool: Tool) -> Node:
        self.text += f"{defuse(tool.name)}("
        self._sources.open.append(tool)
        node = Node(tool.name, self._members(Slot(tool, "", tool.parameters), "{}=", ")"))
        self._sources.open.pop()
        if len(node.mapped_over) > 1 or spell(node) in self.brief.failed:
            raise DeadEnd
        return node

    def _members(self, holder: Slot, label: str, closing: str) -> dict[str, Any]:
        """The arguments of a call or the fields of an object: the required ones, then those that the model picks."""
        values: dict[str, Any] = {}
        slots = [holder.member(name) for name in fields(holder.schema)]
        required = without_null(holder.schema).get("required", [])
        while slots:
            labels = {slot: ", " * bool(values) + label.format(defuse(slot.name)) for slot in slots}
            due = min((slot for slot in slots if slot.required), key=lambda s: required.index(s.name), default=None)
            if not (slot := due or self._optional(labels, closing)):
                break
            slots.remove(slot)
            before, self.text = self.text, self.text + labels[slot]
            if (value := self._value(slot, may_omit=not slot.required)) is _OMITTED:
                self.text = before
                continue
            values[slot.name] = value
            if not holder.name:
                self._validate(slot, value)
        self.text += closing
        return values

    def _optional(self, labels: dict[Slot, str], closing: str) -> Slot | None:
        options: dict[Slot | None, list[str]] = {None: [closing], **{slot: [text] for slot, text in labels.items()}}
        return self.attempt.choose(self._opinion(options))

    def _validate(self, slot: Slot, value: Any) -> None:
        if not any(isinstance(part, Use | Missing) for part in leaves(value)):
            try:
                convert_argument(slot.tool, slot.name, value)
            except ValueError:
                raise DeadEnd from None

    def _opinion(self, options: dict[T, list[str]]) -> dict[T, float]:
        opinion = self.oracle.surprise(self.text, options)
        return {option: min(costs.VALUE_OPINION * value, costs.VALUE_OPINION_CAP) for option, value in opinion.items()}

    def _value(self, slot: Slot, may_omit: bool = False) -> Any:
        wanted = {kind.replace("integer", "number") for kind in kinds(slot.schema)} - {"null"} or set(_OPENINGS)
        sources = self._sources.offers(slot)
        spellings: dict[Any, list[str]] = {kind: _OPENINGS[kind] for kind in _OPENINGS if kind in wanted}
        options: dict[Any, float] = self._opinion(spellings | {tool: [f"{defuse(tool.name)}("] for tool in sources})
        options |= {tool: options[tool] + cost for tool, cost in sources.items()}
        if may_omit:
            options[_OMITTED] = costs.OMITTING
        elif slot.required and self.brief.chat:
            options[_ASK] = costs.ASKING_MORE if self.missing else costs.ASKING
        # A literal is written before the choice is made only if it is the favourite, as writing takes time.
        favourite, paid = min(options, key=options.__getitem__), 0.0
        if favourite in ("string", "number"):
            paid = min(self._literals(slot, favourite).values(), default=math.inf)
            options[favourite] += paid
        chosen = self.attempt.choose(options, [_ASK])
        if chosen is _OMITTED:
            return chosen
        if isinstance(chosen, Tool):
            return self._use(chosen, slot)
        if chosen == "array":
            return self._list(slot)
        if chosen == "object":
            return self._object(slot)
        if chosen is _ASK:
            self.missing.append(value := Missing(slot.tool.name, slot.name))
        else:
            credit = paid if chosen == favourite else 0.0
            value = self.attempt.choose({v: cost - credit for v, cost in self._literals(slot, chosen).items()})
            self._values.append(value)
        self.text += spell(value)
        return value

    def _literals(self, slot: Slot, kind: str) -> dict[Any, float]:
        """The model's value, and others from the request in case that one is wrong."""
        listed = [value for value in choices(slot.schema) if isinstance(value, str | int | float)]
        if allowed := listed or [True, False] * (kind == "boolean"):
            opinion = self._opinion({value: [spell(value)] for value in allowed})
            return {value: opinion[value] + self.evidence.choice(slot, value) for value in allowed}
        value: str | float | None
        others: list[Any]
        if kind == "string":
            value, doubt = write_text(self.oracle, self.text, len(self.request.text))
            others = self.request.codes if slot.identifier else self.request.quoted
        else:
            value, doubt = write_number(self.oracle, self.text, slot.schema, self.request.has_minus)
            others = [number for n in self.request.numbers if (number := typed(n, slot.schema)) is not None]
        found = {} if value is None else {value: self.evidence.literal(slot, value, doubt, self._values)}
        taken = [*self._values, *(part for node in self.nodes for part in leaves(node.arguments))]
        for other in [other for other in others if other not in taken and other not in found][:3]:
            found[other] = costs.SECOND_CHOICE + costs.DERIVED + self.evidence.literal(slot, other, 0, self._values)
        if not self.brief.chat:  # nobody can be asked, so a doubtful value beats none
            return {value: min(cost, 2 * costs.INVENTED) for value, cost in found.items()}
        return found

    def _list(self, slot: Slot) -> list[Any]:
        self.text += "["
        items = [self._value(slot.item(0))]
        while not isinstance(items[-1], Missing) and self.attempt.choose(self._opinion({True: [","], False: ["]"]})):
            if len(items) > max(_LONGEST_INVENTED_LIST, len(self.request.text)):
                raise DeadEnd
            self.text += ", "
            items.append(self._value(slot.item(len(items))))
        self.text += "]"
        return items

    def _object(self, slot: Slot) -> dict[str, Any]:
        self.text += "{"
        if fields(slot.schema):
            return self._members(slot, '"{}": ', "}")
        members: dict[str, Any] = {}
        while not members or self.attempt.choose(self._opinion({True: [","], False: ["}"]})):
            self.text += ", " * bool(members)
            key, _ = write_text(self.oracle, self.text, 0)
            if key is None or key in members:
                raise DeadEnd
            self.text += f"{spell(key)}: "
            members[key] = self._value(slot.member(key))
        self.text += "}"
        return members

    def _use(self, tool: Tool, slot: Slot) -> Use:
        """The caller has paid for the cheapest way and path, so only what they cost beyond that is charged."""
        ways = self._sources.ways(tool, slot)
        if node := self.attempt.choose({node: cost - min(ways.values()) for node, cost in ways.items()}):
            self.text += spell(Use(node))
        else:
            node = self._call(tool)
        path = self._path(tool, node, slot)
        self.text += spell_path(path)
        # Equal calls run once, unless one function takes the same part of both, as for "two random ones".
        twins = (other for other in self.nodes if not node.output and spell(other) == spell(node))
        node = next((n for n in twins if tool.effects or (n, path, slot.tool.name) not in self._sources.fed), node)
        if node not in self.nodes:
            self.nodes.append(node)
        if not node.output and tool.required and any(n is not node and spell(n) == spell(node) for n in self.nodes):
            self.attempt.charge(costs.USED_TWICE)
        self._sources.fed.add((node, path, slot.tool.name))
        return Use(node, path)

    def _path(self, tool: Tool, node: Node, slot: Slot) -> Path:
        returns = returns_of(tool, node)
        if is_opaque(returns) and "object" not in kinds(slot.schema):
            return self._guessed_path(bool(kinds(returns)))
        paths = self._sources.paths(tool, node, slot)
        least = min(paths.values(), default=0.0)
        paths = {path: cost - least for path, cost in paths.items() if cost - least < costs.SECOND_CHOICE}
        if self.request.wants_first and not node.mapped_over:
            paths = {tuple(0 if part is None else part for part in path): cost for path, cost in paths.items()}
        if len(paths) < 2:
            return self.attempt.choose(paths)
        opinion = self._opinion({path: [_without_stars(path) + ending for ending in ",)["] for path in paths})
        return self.attempt.choose({path: cost + opinion[path] for path, cost in paths.items()})

    def _guessed_path(self, has_fields: bool) -> Path:
        """A wrong guess fails with the real fields' names, and the replan then has the result at hand."""
        if not has_fields and not self.attempt.choose(self._opinion({False: [",", ")"], True: [".", "["]})):
            return ()
        name, _ = self.oracle.write(f"{self.text}.", list(",.()[]"), 16)
        if not (name or "").isidentifier():
            raise DeadEnd
        return (name,)


def _without_stars(path: Path) -> str:
    """A model has never seen [*], so it is asked about the fields alone."""
    return spell_path(tuple(part for part in path if isinstance(part, str)))
