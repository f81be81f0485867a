"""When each of a kernel's instructions runs: in order on its own pipe, and after those that it depends on."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from torchpkg.errors import InputError
from torchpkg.estimation.engine import Event, Use

MAX_INSTRUCTIONS = 2_000_000


@dataclass(frozen=True)
class Region:
    buffer: Hashable
    box: tuple[range, ...]

    def meets(self, other: "Region") -> bool:
        return all(a.start < b.stop and b.start < a.stop for a, b in zip(self.box, other.box, strict=True))


class Scheduler:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self._free_at: defaultdict[str, float] = defaultdict(float)
        # A buffer, and whether it was written -> a pipe -> its accesses and their ends, which only grow.
        self._accesses: defaultdict[tuple[Hashable, bool], defaultdict[str, list[tuple[Region, float]]]]
        self._accesses = defaultdict(lambda: defaultdict(list))

    def issue(self, name: str, pipes: Mapping[str, Use], reads: Sequence[Region], write: Region) -> None:
        """The first of `pipes` is the instruction's own."""
        if len(self.events) >= MAX_INSTRUCTIONS:
            raise InputError(f"The kernel has over {MAX_INSTRUCTIONS:,} instructions.", "Use larger tiles, or fewer.")
        start = max(self._free_at[pipe] for pipe in pipes)
        for region, written in (*((read, True) for read in reads), (write, True), (write, False)):
            start = self._after(region, written, start)
        seconds, own = max(use.seconds for use in pipes.values()), next(iter(pipes))
        for pipe, use in pipes.items():
            self._free_at[pipe] = start + (seconds if pipe == own else use.seconds)
        for region, written in (*((read, False) for read in reads), (write, True)):
            self._accesses[region.buffer, written][own].append((region, start + seconds))
        self.events.append(Event(name, name, start, seconds, pipes))

    def _after(self, region: Region, written: bool, start: float) -> float:
        for accesses in self._accesses[region.buffer, written].values():
            for earlier, end in reversed(accesses):
                if end <= start:
                    break
                if earlier.meets(region):
                    start = end
                    break
        return start
