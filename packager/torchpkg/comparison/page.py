"""A comparison as one HTML page that needs no script and no network."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape

from torchpkg.comparison.rounds import Comparison, Entry

_OPERATORS_SHOWN = 12
# Okabe and Ito's palette, which stays distinct to the colour-blind.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_STYLE = """
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; overflow-wrap: anywhere } h2 { font-size: 1.15rem; margin: 2rem 0 .3rem }
.scroll { overflow-x: auto } table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .35rem .7rem .35rem 0; border-bottom: 1px solid #8884 }
.note { opacity: .75; margin: .3rem 0 } .alarm { color: #d55e00; font-weight: bold }
.plot { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: .6rem 1rem; align-items: center }
.plot > :nth-child(odd) { text-align: right; overflow-wrap: anywhere }
svg { width: calc(100% - 5rem); display: block; overflow: visible } text { fill: currentColor; font-size: 12px }
.key { display: inline-block; width: .8em; height: .8em; margin: 0 .35em 0 1em } .key:first-child { margin-left: 0 }
"""


def render(comparison: Comparison) -> str:
    first = comparison.entries[0].description
    timed = [entry for entry in comparison.entries if entry.rounds_ms]
    title = escape(f"{comparison.model.name} on {len(comparison.entries)} SDKs")
    setting = f"{first['cpu']['name']}, {first['threads']} threads, --optimize {first['settings']['optimize']}."
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
        "" if comparison.agrees else '<p class="alarm">The SDKs give different answers.</p>',
        _table(comparison.table()),
        *(f'<p class="note">{escape(note)}</p>' for note in (setting, *comparison.notes)),
        *((_latency(timed), _operators(timed)) if timed else ()),
        "</html>\n",
    ]
    return "\n".join(parts)


def _table(rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in rows[1:])
    return f'<div class="scroll"><table>{row(rows[0], "th")}{body}</table></div>'


def _colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def _plot(rows: Iterable[tuple[str, int, str]]) -> str:
    cells = (f'<div>{escape(label)}</div><svg height="{height}">{marks}</svg>' for label, height, marks in rows)
    return f'<div class="plot">{"".join(cells)}</div>'


def _latency(entries: Sequence[Entry]) -> str:
    longest = max(ms for entry in entries for ms in entry.rounds_ms)

    def marks(number: int, entry: Entry) -> str:
        median, colour = entry.median_ms or 0, _colour(number)
        dots = (
            f'<circle cx="{ms / longest:.2%}" cy="{6 + 7 * (turn % 3)}" r="3" fill="{colour}">'
            f"<title>round {turn + 1}: {ms:.4g} ms</title></circle>"
            for turn, ms in enumerate(entry.rounds_ms)
        )
        return f'<rect width="{median / longest:.2%}" height="26" fill="{colour}" opacity=".3"/>{"".join(dots)}'

    rows = ((f"{entry.label}: {entry.median_ms:.4g} ms", 26, marks(n, entry)) for n, entry in enumerate(entries))
    note = '<p class="note">The bar is the median, from zero. Each dot is one round.</p>'
    return f"<h2>Latency</h2>{note}" + _plot(rows)


def _operators(entries: Sequence[Entry]) -> str:
    times = [Counter({row["name"]: row["ms"] for row in entry.operators}) for entry in entries]
    worst: Counter[str] = Counter()
    for each in times:
        worst |= each
    longest = max(worst.values(), default=0) or 1

    def marks(name: str) -> str:
        return "".join(
            f'<rect y="{15 * n}" width="{each[name] / longest:.2%}" height="13" fill="{_colour(n)}"/>'
            f'<text x="{each[name] / longest:.2%}" dx="6" y="{15 * n + 11}">{each[name]:.3g} ms</text>'
            for n, each in enumerate(times)
        )

    key = "".join(
        f'<span class="key" style="background:{_colour(n)}"></span>{escape(e.label)}' for n, e in enumerate(entries)
    )
    rows = ((name, 15 * len(entries), marks(name)) for name, _ in worst.most_common(_OPERATORS_SHOWN))
    return f"<h2>Time in each operator, for one call</h2><p>{key}</p>{_plot(rows)}"
