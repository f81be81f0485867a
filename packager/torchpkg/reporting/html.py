"""Parts of a page that needs no script and no network."""

from collections.abc import Iterable, Sequence
from html import escape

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


def page(title: str, parts: Iterable[str]) -> str:
    head = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style><h1>{escape(title)}</h1>",
    ]
    return "\n".join([*head, *parts, "</html>\n"])


def html_table(rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in rows[1:])
    return f'<div class="scroll"><table>{row(rows[0], "th")}{body}</table></div>'


def colour_of(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def bar_plot(rows: Iterable[tuple[str, int, str]]) -> str:
    cells = (f'<div>{escape(label)}</div><svg height="{height}">{marks}</svg>' for label, height, marks in rows)
    return f'<div class="plot">{"".join(cells)}</div>'
