"""The modelled figures that the docs give, and whether a measurement bears one out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from claim_check.targets import BEST
from torchpkg.comparison.ratios import Speedup

DOCUMENT = Path(__file__).parent.parent.parent / "docs/performance.md"
SHARE_TO_CONFIRM = 0.9
_PRECISIONS_IN_README = {("int8", "Kunpeng 920"), ("fp16", "Neoverse N1"), ("bf16", "Neoverse V2")}


@dataclass(frozen=True)
class Claim:
    core: str
    model: str
    faster: str  # a precision of ours
    than: str  # a peer, BEST, plain, or our fp32
    ratio: float

    @property
    def is_in_readme(self) -> bool:
        if self.than == "fp32":
            return self.model == "MiniLM" and (self.faster, self.core) in _PRECISIONS_IN_README
        return self.faster == "fp32" and self.than != "plain" and self.core == "Kunpeng 920"

    def verdict(self, core: str | None, measured: Speedup | None) -> str:
        if core != self.core:
            return "another CPU"
        if measured is None:
            return "not measured"
        least = SHARE_TO_CONFIRM * self.ratio
        return "confirmed" if measured.low >= least else "not confirmed" if measured.high < least else "undecided"


def documented() -> list[Claim]:
    section = DOCUMENT.read_text().partition("## Modelled cycles on ARM64")[2].partition("\n## ")[0]
    return claims_in(section)


def claims_in(tables: str) -> list[Claim]:
    """Those in what cycles.py prints."""
    claims = []
    for row in (each for each in _rows(tables) if re.fullmatch(r"[0-9.]+", each.get("Ours", ""))):
        ratios = {BEST: float(row["Over the best peer"][:-1])} if row.get("Over the best peer") else {}
        if row.get("Plain libtorch"):
            ratios["plain"] = round(float(row["Plain libtorch"]) / float(row["Ours"]), 2)
        if row.get("Over our fp32"):
            ratios["fp32"] = float(row["Over our fp32"][:-1])
        claims += [Claim(row["Core"], row["Model"], row.get("Precision", "fp32"), *each) for each in ratios.items()]
    return claims


def _rows(text: str) -> Iterator[dict[str, str]]:
    for table in re.findall(r"(?:^\|.*\n?)+", text, re.MULTILINE):
        titles, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        yield from (dict(zip(titles, row, strict=True)) for row in rows)
