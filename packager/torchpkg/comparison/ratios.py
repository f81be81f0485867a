"""How much faster one side is, from rounds in which both were measured."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

CONFIDENCE = 0.95
LEAST_ROUNDS = 6  # fewer cannot give that confidence


@dataclass(frozen=True)
class Speedup:
    ratio: float
    low: float
    high: float

    @property
    def significant(self) -> bool:
        return self.low > 1 or self.high < 1

    def __str__(self) -> str:
        return f"{self.ratio:.2f}x ({self.low:.2f} to {self.high:.2f})"


def speedup(baseline_ms: Sequence[float], other_ms: Sequence[float]) -> Speedup:
    """The median of the rounds' ratios, with the sign test's interval, which assumes no distribution."""
    ratios = sorted(base / other for base, other in zip(baseline_ms, other_ms, strict=True))
    count = len(ratios)

    def chance_of_at_most(below: int) -> float:
        return sum(math.comb(count, k) for k in range(below + 1)) / (1 << count)

    trimmed = 0
    while 2 * chance_of_at_most(trimmed + 1) <= 1 - CONFIDENCE:
        trimmed += 1
    return Speedup(statistics.median(ratios), ratios[trimmed], ratios[-1 - trimmed])
