"""What it costs to begin a statement with each function, or to call nothing."""

from collections.abc import Sequence

from easy_fnc.planners.guided import costs
from easy_fnc.planners.guided.brief import Brief
from easy_fnc.planners.guided.expressions import Node
from easy_fnc.planners.guided.vocabulary import topic_share
from easy_fnc.planners.markup import defuse
from easy_fnc.toolbox import Tool


def goal_costs(brief: Brief, text: str, nodes: Sequence[Node]) -> dict[Tool | None, float]:
    """`text` and `nodes` are the plan so far. None stands for calling nothing."""
    options: dict[Tool | None, list[str]] = {tool: [f"{defuse(tool.name)}("] for tool in brief.goals}
    if brief.chat and not nodes:
        options[None] = [f"{brief.chat}("]
    opinion = brief.oracle.surprise(text, options)
    hints = {} if nodes else _hints(brief, opinion)
    return {tool: min(opinion[tool], costs.GOAL_OPINION_CAP) + _cost(brief, tool, nodes, hints) for tool in options}


def action_cost(brief: Brief, tool: Tool) -> float:
    """A function with effects that the request does not mention needs the model's own verb for it."""
    if not tool.effects or brief.evidence.mentions(tool) or brief.evidence.names(tool):
        return 0.0
    return costs.UNCONFIRMED_ACTION * (1 - _fit(tool, brief.oracle.next_tokens(brief.action_probe)))


def _hints(brief: Brief, opinion: dict[Tool | None, float]) -> dict[Tool, float]:
    """How well each function fits the model's own word for what is wanted.

    That word carries a paraphrase or another language over to the functions' vocabulary, and is a far better
    sign that none fits than the model's choice of chat(). It is asked for only when the request's words fail.
    """
    favourite = min(brief.goals, key=opinion.__getitem__)
    if opinion[favourite] > costs.SURELY_CHAT or brief.evidence.names(favourite):
        return {}
    topics = brief.oracle.next_tokens(brief.topic_probe)
    return {tool: _fit(tool, topics) for tool in brief.goals}


def _fit(tool: Tool, next_tokens: dict[str, float]) -> float:
    return min(1.0, 2 * topic_share(tool, next_tokens))


def _cost(brief: Brief, tool: Tool | None, nodes: Sequence[Node], hints: dict[Tool, float]) -> float:
    evidence = brief.evidence
    if tool is None:
        hinted = costs.NEGLECTED_TOPIC * max(hints.values(), default=0)
        return costs.GIVING_UP if brief.failed else max(evidence.talk(), hinted)
    used = [evidence.toolbox[node.name] for node in nodes if node.name in evidence.toolbox]
    if evidence.mentions(tool, used) or tool in used or (not used and tool.name in evidence.recent):
        return evidence.denial(tool)
    if used and not evidence.wants_more(nodes):
        return evidence.denial(tool) + (costs.UNMENTIONED_EFFECT if tool.effects else costs.UNMENTIONED_EXTRA)
    # The model is drawn to look things up, but seldom picks an action without cause.
    unmentioned = costs.UNMENTIONED_ACTION if tool.effects else costs.UNMENTIONED_GOAL
    return evidence.denial(tool) + unmentioned * (1 - hints.get(tool, 0))
