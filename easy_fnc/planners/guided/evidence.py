"""How well a plan agrees with the request: its functions, its values, and what it leaves out."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from easy_fnc.planners.guided import costs
from easy_fnc.planners.guided.expressions import Node, leaves, spell
from easy_fnc.planners.guided.feeds import best_fit
from easy_fnc.planners.guided.request import Request, is_code, is_plain_words, rescales, shape_words
from easy_fnc.planners.guided.vocabulary import Slot, vocabulary
from easy_fnc.planners.words import GENERIC, stems, tokens
from easy_fnc.schemas import choices, kinds
from easy_fnc.toolbox import Tool, Toolbox

_MOST_TWINS = 12


class Evidence:
    def __init__(self, request: Request, toolbox: Toolbox, recent: Iterable[str] = ()) -> None:
        """`recent` names the functions of the turn before, which a follow-up need not mention again."""
        self.request, self.toolbox, self.recent = request, toolbox, set(recent)
        self.weights = {cue: weight for cue in request.cues if (weight := self._weight(cue))}
        # A known word that begins a further clause is most likely a further thing to do.
        self.weights |= {clause[0]: costs.NEGLECTED_NAME for clause in request.clauses[1:] if clause[0] in self.weights}
        actions = set[str]().union(*(vocabulary(tool).name for tool in toolbox if tool.effects))
        self._verbs = actions.intersection(clause[0] for clause in request.clauses)

    def _weight(self, cue: str) -> float:
        weight = 0.0
        for words in map(vocabulary, self.toolbox):
            if cue in words.name | words.allowed:
                return costs.NEGLECTED_NAME
            if cue in words.returns:
                weight = costs.NEGLECTED_FIELD
            elif cue in words.description:
                weight = weight or costs.NEGLECTED_DESCRIPTION
        return weight

    def mentions(self, tool: Tool, beside: Iterable[Tool] = ()) -> bool:
        """Whether the request has a word for this function that the functions `beside` it do not explain."""
        words = vocabulary(tool)
        own = words.name | words.description | (set() if tool.effects else words.returns | words.allowed)
        others = (vocabulary(other).name | vocabulary(other).description for other in beside if other is not tool)
        return bool(self.request.cues & own.difference(*others))

    def names(self, tool: Tool) -> bool:
        return bool(self.request.cues & vocabulary(tool).name) or tool.name in self.recent

    def denial(self, tool: Tool) -> float:
        return costs.FORBIDDEN if self.request.denied & vocabulary(tool).name else 0.0

    def _accounted(self, nodes: Sequence[Node]) -> tuple[set[str], set[str], list[Any]]:
        """The words of these calls' functions, the words of their values, and the values."""
        values = [value for node in nodes for value in leaves(node.arguments) if isinstance(value, str | int | float)]
        written = {token for value in values for token in tokens(str(value))}
        explained = set(GENERIC)
        for words in (vocabulary(self.toolbox[node.name]) for node in nodes if node.name in self.toolbox):
            # An enum's value is accounted for only by choosing it, and a verb not by a field of that name.
            explained |= (words.all - (words.allowed - written) - self._verbs) | words.name | words.description
        return explained, written, values

    def wants_more(self, nodes: Sequence[Node]) -> bool:
        """Whether a clause of the request begins with a word that these calls do not account for."""
        explained, written, _ = self._accounted(nodes)
        return not nodes or any(clause[0] not in explained | written for clause in self.request.clauses)

    def neglect(self, nodes: Sequence[Node]) -> float:
        """The cost of the words and values in the request that these calls do not account for."""
        request, (explained, written, values) = self.request, self._accounted(nodes)
        # A function's name inside a text may be just text, or a call that was not made.
        cost = sum(w / 3 if cue in written else w for cue, w in self.weights.items() if cue not in explained)
        numbers = [value for value in values if not isinstance(value, str | bool)]
        named = {word for node in nodes for word in tokens(" ".join([node.name, *node.arguments]))} | GENERIC
        repeats = Counter(map(spell, nodes)).values()
        for number in request.numbers:
            found = number in numbers or number in repeats or set(tokens(f"{number:g}")) <= written
            cost += 0 if found or any(rescales(number, value) for value in numbers) else costs.NEGLECTED_VALUE
        cost += costs.NEGLECTED_VALUE * sum(not set(tokens(text)) <= written for text in request.codes)
        cost += costs.NEGLECTED_VALUE * sum(not set(tokens(text)) & (written | named) for text in set(request.quoted))
        # With "tea and coffee", a call that takes the first should have a twin that takes the second.
        cost += costs.NEGLECTED_NAME * sum(a in written and b not in written | named for a, b in request.pairs)
        times = Counter(node.name for node in nodes).values()
        if not numbers and not any(n < 2 or n in times or n == len(values) for n in request.counts or [0]):
            cost += costs.NEGLECTED_EACH
        if request.wants_each and len(values) < 2 and not any(node.mapped_over for node in nodes):
            cost += costs.NEGLECTED_EACH
        names = {token for name in request.names for token in tokens(name)}
        # A name may have been turned into another value, as a holiday is into a date.
        derived = sum(isinstance(value, str) and not request.source.count(value) for value in values)
        return cost + costs.NEGLECTED_NAME * max(len(names - written - explained - self.weights.keys()) - derived, 0)

    def further(self, node: Node, statements: Sequence[Node], nodes: Sequence[Node]) -> float:
        """The cost of one more statement. A small model tends to go on after the request is met."""
        request, effects = self.request, self.toolbox[node.name].effects
        if twins := sum(spell(other) == spell(node) for other in statements):
            values = self._accounted([*nodes, node])[2]
            counts = [n for n in (*request.counts, *request.numbers) if n not in values and n <= _MOST_TWINS]
            # "Three random ones" asks for the same call three times, but "three orders" does not.
            wanted = request.repeats + ([] if effects or len(set(values)) > 2 else counts)
            return 0.0 if twins < max(wanted, default=0) else math.inf
        if not statements or self.neglect([*nodes, node]) < self.neglect(nodes):
            return 0.0
        used, siblings = self._accounted(nodes)[2], [other for other in statements if other.name == node.name]
        known = [pair for other in siblings for pair in other.arguments.items()]
        changed = self._accounted([Node("", {k: v for k, v in node.arguments.items() if (k, v) not in known})])[2]
        if siblings and any(request.source.count(value) > used.count(value) for value in changed):
            return 0.0
        is_recombined = not changed and any(other.arguments.keys() == node.arguments.keys() for other in siblings)
        return costs.RECOMBINED if is_recombined and not effects else costs.IDLE_STATEMENT * (1 + effects)

    def talk(self) -> float:
        """The cost of calling nothing. Names and numbers are as common in talk as in requests; codes are not."""
        cost = sum(self.weights.values()) + costs.NEGLECTED_VALUE * len(self.request.codes)
        return min(cost, costs.CHAT_NEGLECT_CAP)

    def choice(self, slot: Slot, value: Any) -> float:
        """The cost of an enum's value or a boolean."""
        if isinstance(value, bool):
            stated = bool((slot.words - GENERIC) & self.request.cues)
        else:
            stated = bool(self.request.source.count(str(value)) or set(stems(str(value))) & self.request.cues)
        if stated:
            return 0.0
        return costs.FROM_EARLIER if self.request.earlier.count(str(value)) else costs.UNSTATED_CHOICE

    def literal(self, slot: Slot, value: str | float, doubt: float, beside: Sequence[Any]) -> float:
        """The cost of a text or a number. `beside` holds the other values of the same statement."""
        misplaced = self._misplaced(slot, value) if isinstance(value, str) else 0.0
        if isinstance(value, str) and self._is_placeholder(slot, value):
            return self._invented(slot, 1.0) + costs.COMPOSED
        if count := self.request.source.count(value) or self.request.quoted.count(str(value)):
            return misplaced + (costs.USED_TWICE if beside.count(value) >= count else 0.0)
        if self.request.earlier.count(value):
            return misplaced + costs.FROM_EARLIER
        if slot.identifier or (isinstance(value, str) and is_code(value) and slot.tool.effects and not slot.prose):
            return self._invented_identifier(slot)
        if not isinstance(value, str):
            if value in self.request.counts:
                return 0.0
            derived = self.request.has_amount or any(rescales(number, value) for number in self.request.numbers)
            return costs.DERIVED if derived else self._invented(slot, doubt)
        words = set(stems(value) or tokens(value)) - vocabulary(slot.tool).all or set(tokens(value))
        known = sum(bool(self.request.source.count(word) or f" {word} " in self.request.source.words) for word in words)
        if not known:
            return misplaced + self._invented(slot, doubt)
        return misplaced + costs.DERIVED / 2 + costs.COMPOSED * (1 - known / len(words))

    def _invented_identifier(self, slot: Slot) -> float:
        return math.inf if slot.tool.effects else costs.INVENTED

    def _invented(self, slot: Slot, doubt: float) -> float:
        if slot.identifier:
            return self._invented_identifier(slot)
        if not self.request.numbers and self.request.cues <= vocabulary(slot.tool).all | GENERIC | self.weights.keys():
            return costs.INVENTED  # the request has no word left that the value could come from
        return costs.UNGROUNDED + slot.tool.effects * costs.COMPOSED + costs.DOUBT * doubt

    def _is_placeholder(self, slot: Slot, text: str) -> bool:
        """Such as "someone", or "city" for a city."""
        if text in self.request.quoted or choices(slot.schema):
            return False
        return set(stems(text)) <= slot.words | vocabulary(slot.tool).name and (
            is_plain_words(text) or not text.strip()
        )

    def _misplaced(self, slot: Slot, text: str) -> float:
        others = [tool for tool in self.toolbox if tool is not slot.tool]
        fits = {tool: best_fit(tool, slot, self.request.cues) for tool in others}
        shape = shape_words(text)
        if shape and not shape & (slot.words | slot.described):
            return costs.MISPLACED * any(
                shape & vocabulary(t).parameters and fits[t] <= costs.UNRELATED for t in others
            )
        if text in self.request.quoted:
            return 0.0
        if is_code(text) and "_" not in text:
            labels, own = self.request.labels(text), slot.words | vocabulary(slot.tool).all
            return costs.MISPLACED * any(labels & set(stems(" ".join(tool.properties))) - own for tool in others)
        if (
            slot.identifier
            and is_plain_words(text.replace("_", " "))
            and min(fits.values(), default=9) <= costs.RELATED
        ):
            return costs.MISPLACED
        words = set(stems(text))
        return costs.MISPLACED * any(_describes(words, tool, fits[tool]) for tool in others)


def _describes(words: set[str], tool: Tool, fit: float) -> bool:
    """Whether a text with these words stands for what the function would give."""
    if kinds(tool.returns):
        suits, telling = fit <= costs.UNRELATED, vocabulary(tool).all
    else:  # an undeclared result fits anywhere, so the text has to name the function
        suits, telling = fit < math.inf, vocabulary(tool).name
    return suits and len(words & telling) >= len(words) / 2 > 0
