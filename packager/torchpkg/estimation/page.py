"""A timeline as one page: where the time goes, and a roofline."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from torchpkg.estimation.chip import OPTIONAL
from torchpkg.estimation.engine import Level, Use, purpose_of
from torchpkg.estimation.timeline import Timeline
from torchpkg.reporting.html import bar_plot, colour_of, html_table, page

_KINDS_SHOWN = 12
_KINDS_COLOURED = 5  # and one colour for the rest
_MOST_DOTS = 400
_WIDTH, _HEIGHT, _LEFT, _BOTTOM = 860, 380, 60, 44


def render(timeline: Timeline, headline: str, alarms: Sequence[str] = ()) -> str:
    machine, chip = timeline.machine, timeline.machine.chip
    figures = [(name, f"{figure.value:.4g}", figure.source) for name, figure in chip.figures.items()]
    figures += [(name, f"{chip[name]:.3g}", "assumed") for name in OPTIONAL if name not in chip.figures]
    busy = {f"{purpose_of(pipe)} ({pipe})": use for pipe, use in timeline.by_pipe().items()}
    return page(
        f"{timeline.title} on {chip.name}, {machine.threads} thread{'s' * (machine.threads > 1)}",
        [
            f"<p>An estimate, not a measurement: <b>{escape(headline)}</b></p>",
            *(f'<p class="alarm">{escape(alarm)}</p>' for alarm in alarms),
            _bars("Time by kind", timeline.by_kind(), timeline.seconds, coloured=True),
            _bars("Time for which each part of the chip is busy", busy, timeline.seconds, coloured=False),
            _roofline(timeline),
            f"<h2>The chip: {escape(chip.description or chip.name)}</h2>",
            html_table([("Figure", "Value", "Source"), *figures]),
        ],
    )


def _bars(title: str, uses: Mapping[str, Use], total: float, *, coloured: bool) -> str:
    longest = max((use.seconds for use in uses.values()), default=0) or 1

    def marks(number: int, use: Use) -> str:
        width, fill = (
            f"{0.9 * use.seconds / longest:.2%}",
            colour_of(min(number, _KINDS_COLOURED)) if coloured else "#888",
        )
        label = f"{1000 * use.seconds:.3g} ms, {use.seconds / (total or 1):.0%}"
        return f'<rect width="{width}" height="15" fill="{fill}"/><text x="{width}" dx="6" y="12">{label}</text>'

    rows = [(name, 15, marks(number, use)) for number, (name, use) in enumerate(uses.items())]
    return f"<h2>{title}</h2>{bar_plot(rows[:_KINDS_SHOWN])}"


def _roofline(timeline: Timeline) -> str:
    machine, kinds, total = timeline.machine, list(timeline.by_kind()), timeline.seconds
    dots = sorted((e for e in timeline.events if e.ops and e.size), key=lambda event: -event.seconds)[:_MOST_DOTS]
    points = [(e.kind, e.name, e.ops / e.size, e.ops / e.seconds / 1e9, e.seconds) for e in dots]
    pipes = timeline.by_pipe().values()
    ops, size = sum(use.ops for use in pipes), sum(use.size for use in pipes)
    if ops and size:
        points.append(("", "The whole", ops / size, ops / total / 1e9, total))
    peak = machine.peak_flops(machine.threads) / 1e9
    xs, ys = [point[2] for point in points] + [0.1, 100], [point[3] for point in points] + [peak / 100, 1.2 * peak]
    left, right = math.floor(math.log10(min(xs))), math.ceil(math.log10(max(xs)))
    low, high = math.floor(math.log10(min(ys))), math.ceil(math.log10(max(ys)))

    def x(value: float) -> float:
        return round(_LEFT + (math.log10(value) - left) / (right - left) * (_WIDTH - _LEFT - 20), 1)

    def y(value: float) -> float:
        return round(10 + (high - math.log10(value)) / (high - low) * (_HEIGHT - _BOTTOM - 10), 1)

    marks = []
    for value in (10.0**power for power in range(left, right + 1)):
        marks.append(f'<path d="M{x(value)} 10V{_HEIGHT - _BOTTOM}" stroke="#8883"/>')
        marks.append(f'<text x="{x(value)}" y="{_HEIGHT - _BOTTOM + 16}" text-anchor="middle">{value:g}</text>')
    for value in (10.0**power for power in range(low, high + 1)):
        marks.append(f'<path d="M{_LEFT} {y(value)}H{_WIDTH - 20}" stroke="#8883"/>')
        marks.append(f'<text x="{_LEFT - 6}" y="{y(value) + 4}" text-anchor="end">{value:g}</text>')
    roofs: tuple[tuple[Level, str], ...] = (("L2", ' stroke-dasharray="4"'), ("DRAM", ""))
    for level, style in roofs:
        rate = machine.bandwidth(level, machine.threads) / 1e9
        start, ridge = max(10.0**left, 10.0**low / rate), min(max(peak / rate, 10.0**left), 10.0**right)
        path = f"M{x(start)} {y(min(peak, rate * start))}L{x(ridge)} {y(min(peak, rate * ridge))}H{_WIDTH - 20}"
        marks.append(f'<path d="{path}" fill="none" stroke="currentColor"{style}/>')
        marks.append(f'<text x="{x(start) + 14}" y="{y(min(peak, rate * start)) + 8}">{level}, {rate:.3g} GB/s</text>')
    marks.append(f'<text x="{_WIDTH - 24}" y="{y(peak) - 6}" text-anchor="end">fp32 peak, {peak:.4g} GFLOP/s</text>')
    for kind, name, intensity, speed, seconds in points:
        paint = (
            f'fill="{colour_of(min(kinds.index(kind), _KINDS_COLOURED))}" opacity=".6"'
            if kind
            else 'fill="none" stroke="currentColor"'
        )
        radius = 3 + 14 * math.sqrt(seconds / total) if kind else 7
        tip = escape(f"{name}: {1000 * seconds:.3g} ms, {speed:.3g} Gop/s")
        marks.append(
            f'<circle cx="{x(intensity)}" cy="{y(speed)}" r="{radius:.1f}" {paint}><title>{tip}</title></circle>'
        )
    marks.append(f'<text x="{_WIDTH / 2}" y="{_HEIGHT - 6}" text-anchor="middle">Operations for each byte moved</text>')
    marks.append(f'<text transform="translate(12 {_HEIGHT / 2}) rotate(-90)" text-anchor="middle">Gop/s</text>')
    note = "A dot is an operator, coloured as its kind is above, and larger for more time. The ring is the whole."
    plot = f'<svg style="width:100%" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img">{"".join(marks)}</svg>'
    return f'<h2>Roofline</h2><p class="note">{note}</p>{plot}'
