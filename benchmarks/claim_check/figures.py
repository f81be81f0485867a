"""The modelled figures that the docs give, and whether a measurement bears one out."""

import re
from dataclasses import dataclass
from pathlib import Path

from torchpkg.comparison.ratios import Speedup

DOCUMENT = Path(__file__).parent.parent.parent / "docs/performance.md"
SHARE_TO_CONFIRM = 0.9
_PRECISIONS_IN_README = {("int8", "Kunpeng 920"), ("fp16", "Neoverse N1"), ("bf16", "Neoverse V2")}


@dataclass(frozen=True)
class Claim:
    core: str
    model: str
    faster: str  # a precision of ours
    than: str  # onnxruntime, plain, or our fp32
    ratio: float

    @property
    def is_in_readme(self) -> bool:
        if self.than == "fp32":
            return self.model == "MiniLM" and (self.faster, self.core) in _PRECISIONS_IN_README
        return self.than == "onnxruntime" and self.core == "Kunpeng 920"

    def verdict(self, core: str | None, measured: Speedup | None) -> str:
        if core != self.core:
            return "another CPU"
        if measured is None:
            return "not measured"
        least = SHARE_TO_CONFIRM * self.ratio
        return "confirmed" if measured.low >= least else "not confirmed" if measured.high < least else "undecided"


def documented() -> list[Claim]:
    section = DOCUMENT.read_text().partition("## Modelled cycles on ARM64")[2].partition("\n## ")[0]
    claims = []
    for line in section.splitlines():
        match [cell.strip() for cell in line.split("|")[1:-1]]:
            case [core, model, ours, plain, _, _, over_peer] if re.fullmatch(r"[0-9.]+", ours):
                claims.append(Claim(core, model, "fp32", "onnxruntime", float(over_peer[:-1])))
                claims.append(Claim(core, model, "fp32", "plain", round(float(plain) / float(ours), 2)))
            case [precision, core, model, ours, over_fp32, _, _, _] if re.fullmatch(r"[0-9.]+", ours):
                claims.append(Claim(core, model, precision, "fp32", float(over_fp32[:-1])))
    return claims
