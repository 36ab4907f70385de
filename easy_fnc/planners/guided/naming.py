"""Naming what is wanted, before any result is read: talk, a question, or the effects to make."""

from dataclasses import dataclass

from easy_fnc.plan.spelling import identifier
from easy_fnc.plan.suspects import numbers, words
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.call_writer import CallWriter
from easy_fnc.planners.guided.oracle import POSSIBLE, SURE
from easy_fnc.planners.guided.prompt import describe
from easy_fnc.planners.guided.worksheet import CONDITION, Slot, Worksheet
from easy_fnc.toolbox import Tool
from easy_fnc.toolbox.effects import creates

CHANGE, CONDITIONAL, QUESTION, TALK = "change", "conditional", "question", "talk"
_MOST_GOALS = 8
_END, _CANNOT = "end", "cannot"


@dataclass
class Naming:
    sheet: Worksheet

    def name(self) -> Draft | None:
        """Fills in the kind and the goals. Gives the turn's end if it cannot go on, and leaves the kind empty if the
        model does not follow the worksheet at all."""
        sheet, progress = self.sheet, self.sheet.progress
        chances = sheet.rank("Kind:", [], CHANGE, CONDITIONAL, QUESTION, TALK)
        if not sum(chances.values()):
            return None
        if sheet.situation.must_call:
            chances[TALK] = 0
        change = chances[CHANGE] + chances[CONDITIONAL]
        is_conditional = chances[CONDITIONAL] > chances[CHANGE]
        head = f"Kind: {'conditional change' if is_conditional else 'change'}"
        may_be_talk = chances[QUESTION] > chances[TALK] > 2 * POSSIBLE
        ranked = sheet.rank(f"{head}\nDo:", list(sheet.toolbox), _CANNOT) if change > POSSIBLE or may_be_talk else {}
        cannot = ranked.pop(_CANNOT, 0)
        if change > 1 / 2 and cannot > SURE * (cannot + sum(ranked.values())):
            progress.kind, sheet.situation.turn.notes["wants_change"] = CHANGE, True
            sheet.add(f"{head}\nDo: {_CANNOT}")
            progress.said.append(sheet.say("say_cannot", False))
            return None
        if change > max(chances[QUESTION], chances[TALK]):
            ranked = self._past_the_lookups(head, ranked)
        effects = {tool: chance for tool, chance in ranked.items() if isinstance(tool, Tool) and tool.effects}
        # A question that is taken for a change still goes on to name a function that only reads.
        share = sum(effects.values()) / (sum(ranked.values()) or 1)
        scores = {CHANGE: change * share, QUESTION: chances[QUESTION] * (1 - share), TALK: chances[TALK]}
        if share < POSSIBLE / 5 and ranked:
            scores[QUESTION] += change
        if cannot > max(ranked.values(), default=0) and chances[TALK] > 2 * POSSIBLE:
            scores[TALK] += scores[QUESTION]  # no function holds the answer
        progress.kind = max(scores, key=scores.__getitem__)
        acting = float(progress.kind == CHANGE)
        is_plain = progress.kind == CHANGE and share > (1 / 2 if change > chances[QUESTION] else SURE)
        if progress.kind != TALK and effects and not is_plain and change > 2 * POSSIBLE:
            acting = self._acting(max(effects, key=effects.__getitem__))
            progress.kind = CHANGE if acting > (1 / 2 if change > SURE and share > POSSIBLE else SURE) else QUESTION
        elif progress.kind == CHANGE and not is_plain:
            progress.kind = QUESTION
        # In doubt, the answer says that nothing was changed.
        sheet.situation.turn.notes["wants_change"] = acting > 1 / 2 or (bool(effects) and change * share > 1 - SURE)
        if progress.kind != CHANGE:
            sheet.add(f"Kind: {progress.kind}")
            progress.wants_answer = True
            return None
        sheet.add(head)
        return self._goals(effects, chances[CONDITIONAL] / change)

    def _acting(self, effect: Tool) -> float:
        """The chance that the effect is wanted. A message that passes on a fact reads much like a question."""
        sheet = self.sheet
        acting = sheet.aside("probe_kind", sheet.request, describe(effect)).share("Act", "Tell")
        if 1 / 2 < acting <= SURE and sheet.aside("probe_message", sheet.request).share("Yes", "No") > 1 / 2:
            return 1.0
        return acting

    def _past_the_lookups(self, text: str, ranked: dict[Tool | str, float]) -> dict[Tool | str, float]:
        """A request may name what to look up before it names its effect. Gives the ranking at that effect, if any."""
        sheet, later = self.sheet, ranked
        for label in ("Do:", "Then:", "Then:"):
            first = next(iter(later), None)
            if not isinstance(first, Tool) or first.effects:
                break
            if later[first] > (SURE if later is ranked else 1 / 2):
                sheet.progress.expected.append(first.name)
            text += f"\n{label} {identifier(first.name)}"
            text += sheet.oracle.write(text, max_tokens=60).text
            later = sheet.rank(f"{text}\nThen:", list(sheet.toolbox), _END)
        first = next(iter(later), None)
        return later if isinstance(first, Tool) and first.effects and later[first] > sum(later.values()) / 2 else ranked

    def _goals(self, effects: dict[Tool, float], conditional: float) -> Draft | None:
        sheet, progress = self.sheet, self.sheet.progress
        tool, label = self._settled(effects), "Do:"
        if self._would_add_a_second(tool):
            return sheet.question(sheet.say("say_cannot_amend", tool.name))
        for _ in range(_MOST_GOALS):
            line, goal = CallWriter(sheet, tool, label).write()
            if any(line.partition(": ")[2] == written.partition(": ")[2] for written in sheet.text.splitlines()):
                break
            sheet.add(line)
            progress.goals.append(goal)
            ranked = sheet.rank(f"{sheet.text}\nThen:", list(sheet.toolbox), _END, _CANNOT)
            following = next(iter(ranked))
            others = [p for other, p in ranked.items() if isinstance(other, Tool) and other.effects and other != tool]
            # The model nearly named a further effect.
            goal.is_doubtful |= following == _END and max(others, default=0) > ranked[_END] / 2
            if following == _CANNOT:  # no part is done in place of the whole
                progress.goals.clear()
                progress.said.append(sheet.say("say_cannot", True))
                return None
            if not isinstance(following, Tool) or not following.effects:
                progress.wants_answer = isinstance(following, Tool)
                break
            tool, label = following, "Then:"
        else:
            return sheet.question(sheet.say("say_too_many", _MOST_GOALS))
        sheet.add(f"Then: {_END}")
        # A figure that no call has taken is the sign of a condition that was passed over.
        figures = [numbers(figure) for figure in words(sheet.situation.turn.request)]
        is_left_over = any(figure and not figure & numbers(sheet.text) for figure in figures)
        is_conditional = conditional > (1 / 3 if is_left_over else 1 / 2)
        if is_conditional:
            progress.text = sheet.text.replace("Kind: change", "Kind: conditional change", 1)
        for goal in progress.goals:
            if goal.missing:
                return sheet.ask_for(goal.function, goal.missing)
            goal.slots += [Slot(CONDITION, "", "")] if is_conditional else []
        return None

    def _settled(self, effects: dict[Tool, float]) -> Tool:
        """A close choice is put again, with only the rivals and their descriptions in view."""
        total = sum(effects.values())
        rivals = [tool for tool, chance in effects.items() if chance > POSSIBLE * total][:4]
        if effects[rivals[0]] > SURE * total or len(rivals) == 1:
            return rivals[0]
        probe = self.sheet.aside("probe_function", self.sheet.request, [describe(tool, False) for tool in rivals])
        again = probe.verdict([identifier(tool.name) for tool in rivals])
        return max(rivals, key=lambda tool: effects[tool] * again[identifier(tool.name)])

    def _would_add_a_second(self, tool: Tool) -> bool:
        sheet = self.sheet
        before = [step.name for turn in sheet.turns[-2:-1] for step in turn.changes]
        if tool.name not in before or not creates(tool.name):
            return False
        return sheet.aside("probe_correction", sheet.request).share("Correction", "New") > 1 / 2
