"""A comparison as one HTML page that needs no script and no network."""

from collections import Counter
from collections.abc import Sequence
from html import escape

from torchpkg.comparison.rounds import Comparison, Entry
from torchpkg.reporting.html import bar_plot, colour_of, html_table, page

_OPERATORS_SHOWN = 12


def render(comparison: Comparison) -> str:
    first = comparison.entries[0].description
    timed = [entry for entry in comparison.entries if entry.rounds_ms]
    setting = f"{first['cpu']['name']}, {first['threads']} threads, --optimize {first['settings']['optimize']}."
    parts = [
        "" if comparison.agrees else '<p class="alarm">The SDKs give different answers.</p>',
        html_table(comparison.table()),
        *(f'<p class="note">{escape(note)}</p>' for note in (setting, *comparison.notes)),
        *((_latency(timed), _operators(timed)) if timed else ()),
    ]
    return page(f"{comparison.model.name} on {len(comparison.entries)} SDKs", parts)


def _latency(entries: Sequence[Entry]) -> str:
    longest = max(ms for entry in entries for ms in entry.rounds_ms)

    def marks(number: int, entry: Entry) -> str:
        median, colour = entry.median_ms or 0, colour_of(number)
        dots = (
            f'<circle cx="{ms / longest:.2%}" cy="{6 + 7 * (turn % 3)}" r="3" fill="{colour}">'
            f"<title>round {turn + 1}: {ms:.4g} ms</title></circle>"
            for turn, ms in enumerate(entry.rounds_ms)
        )
        return f'<rect width="{median / longest:.2%}" height="26" fill="{colour}" opacity=".3"/>{"".join(dots)}'

    rows = ((f"{entry.label}: {entry.median_ms:.4g} ms", 26, marks(n, entry)) for n, entry in enumerate(entries))
    note = '<p class="note">The bar is the median, from zero. Each dot is one round.</p>'
    return f"<h2>Latency</h2>{note}" + bar_plot(rows)


def _operators(entries: Sequence[Entry]) -> str:
    times = [Counter({row["name"]: row["ms"] for row in entry.operators}) for entry in entries]
    worst: Counter[str] = Counter()
    for each in times:
        worst |= each
    longest = max(worst.values(), default=0) or 1

    def marks(name: str) -> str:
        return "".join(
            f'<rect y="{15 * n}" width="{each[name] / longest:.2%}" height="13" fill="{colour_of(n)}"/>'
            f'<text x="{each[name] / longest:.2%}" dx="6" y="{15 * n + 11}">{each[name]:.3g} ms</text>'
            for n, each in enumerate(times)
        )

    key = "".join(
        f'<span class="key" style="background:{colour_of(n)}"></span>{escape(e.label)}' for n, e in enumerate(entries)
    )
    rows = ((name, 15 * len(entries), marks(name)) for name, _ in worst.most_common(_OPERATORS_SHOWN))
    return f"<h2>Time in each operator, for one call</h2><p>{key}</p>{bar_plot(rows)}"
