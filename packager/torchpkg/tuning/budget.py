"""How a search's time is shared between new trials and measuring the best afresh."""

import math
import statistics
import time
from contextlib import AbstractContextManager

from torchpkg.system import process

_OVERRUN = 0.04  # the share by which a measurement may run over before it is stopped


class Budget:
    def __init__(self, seconds: float | None, started: float) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self._end = started + self.seconds
        self._measurements: list[float] = []

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def note(self, seconds: float) -> None:
        self._measurements.append(seconds)

    def cost_of(self, measurements: float) -> float:
        return measurements * statistics.median(self._measurements or [0])

    def allows(self, measurements: float) -> bool:
        return self.cost_of(measurements) <= self.left

    def reserve(self, least: int, wanted: int, finalists: int) -> float:
        """For the last measurements: up to half of the whole, or more if the least of them need it.

        Each finalist may once take as long as any trial has, as when it runs a whole data set.
        """
        once = max(self._measurements, default=0) - self.cost_of(1)
        return max(self.cost_of(least) + once, min(self.cost_of(wanted) + finalists * once, self.seconds / 2))

    def stopping_programs(self, reserve: float = 0) -> AbstractContextManager[None]:
        return process.until(self._end - reserve + _OVERRUN * self.seconds if self.seconds < math.inf else None)
