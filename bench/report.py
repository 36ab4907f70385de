"""The comparison's table and chart."""

from collections.abc import Iterable, Iterator
from statistics import fmean

from easy_fnc.evaluation import Result

PRODUCT = "easy_fnc"
Runs = dict[str, list[Result]]


def _passed(results: Iterable[Result]) -> str:
    marks = [result.passed for result in results]
    return f"{sum(marks)} of {len(marks)}"


def _seconds(results: Iterable[Result]) -> str:
    times = [result.outcome.seconds for result in results]
    return f"{fmean(times):.1f}" if times else "-"


def table(runs: Runs) -> Iterator[str]:
    yield "| Framework | Passed | Wrong effects | Seconds a turn | Tokens a turn | Seconds where both pass |"
    yield "|---|---|---|---|---|---|"
    ours = {result.task.id: result for result in runs.get(PRODUCT, []) if result.passed}
    for name, results in runs.items():
        both = [result for result in results if result.passed and result.task.id in ours]
        versus = f"{_seconds(both)} against {_seconds(ours[r.task.id] for r in both)} ({len(both)} tasks)"
        cells = [
            name,
            _passed(results),
            str(sum(result.verdict.wrong_effects > 0 for result in results)),
            _seconds(results),
            f"{fmean([r.outcome.tokens for r in results if not r.outcome.error] or [0]):.0f}",
            "" if name == PRODUCT else versus,
        ]
        yield f"| {' | '.join(cells)} |"


def chart(runs: Runs) -> str:
    """An SVG with two panels of bars."""
    shares = {name: fmean(result.passed for result in results) for name, results in runs.items()}
    times = {name: fmean(result.outcome.seconds for result in results) for name, results in runs.items()}
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for left, title, values, form in (
        (130, "Tasks passed", shares, "{:.0%}"),
        (420, "Seconds a turn", times, "{:.1f}"),
    ):
        parts.append(f'<text x="{left}" y="22" font-weight="bold">{title}</text>')
        for row, (name, value) in enumerate(values.items()):
            top, width = 34 + 28 * row, round(220 * value / (max(values.values()) or 1))
            colour = "#1a7f64" if name == PRODUCT else "#a0a8b0"
            parts.append(f'<rect x="{left}" y="{top}" width="{width}" height="20" fill="{colour}"/>')
            parts.append(f'<text x="{left + width + 6}" y="{top + 15}">{form.format(value)}</text>')
    parts += [f'<text x="120" y="{49 + 28 * row}" text-anchor="end">{name}</text>' for row, name in enumerate(runs)]
    size = f'width="700" height="{44 + 28 * len(runs)}" font-family="sans-serif" font-size="14"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>", ""])
