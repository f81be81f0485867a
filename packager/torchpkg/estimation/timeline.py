"""What ran when, and the tables and the trace that are made of it, in msKPP's formats."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from torchpkg.estimation.engine import Event, Machine, Use
from torchpkg.reporting.spreadsheet import as_csv


@dataclass(frozen=True)
class Timeline:
    title: str
    machine: Machine
    events: list[Event]

    @property
    def seconds(self) -> float:
        return max((event.start + event.seconds for event in self.events), default=0)

    def by_kind(self) -> dict[str, Use]:
        return _totals((event.kind, Use(event.seconds, event.size, event.ops)) for event in self.events)

    def by_pipe(self) -> dict[str, Use]:
        return _totals(item for event in self.events for item in event.pipes.items())

    def metrics(self) -> dict[str, bytes]:
        """Pipes overlap, so the total is the whole duration and not the sum of theirs."""
        pipes = self.by_pipe()
        total = Use(self.seconds, sum(use.size for use in pipes.values()), sum(use.ops for use in pipes.values()))
        return {
            "Instruction_statistic.csv": self._table("Instruction", self.by_kind()),
            "Pipe_statistic.csv": self._table("Pipe", pipes | {"Total": total}),
        }

    def _table(self, heading: str, rows: dict[str, Use]) -> bytes:
        cells = [
            (name, f"{1e6 * use.seconds:.4f}", round(use.seconds * self.machine.hertz), use.size or "-", use.ops or "-")
            for name, use in rows.items()
        ]
        return as_csv([(heading, "Duration(us)", "Cycle", "Size(B)", "Ops"), *cells])

    def trace(self) -> bytes:
        """Chrome's trace format, with a track for each pipe."""
        tracks = {pipe: number for number, pipe in enumerate(sorted(self.by_pipe()), 1)}
        machine = self.machine
        title = f"{self.title} on {machine.chip.name}, {machine.threads} thread(s): an estimate"
        events: list[dict[str, object]] = [{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": title}}]
        events += [
            {"ph": "M", "name": "thread_name", "pid": 1, "tid": n, "args": {"name": p}} for p, n in tracks.items()
        ]
        for event in self.events:
            for pipe, use in event.pipes.items():
                # Whole nanoseconds, as Perfetto keeps them: it drops a slice that rounding makes overlap the next.
                start, end = round(1e9 * event.start), round(1e9 * (event.start + use.seconds))
                arguments = {
                    "Name": event.name,
                    "Cycle": round(use.seconds * machine.hertz),
                    "Size(B)": use.size,
                    "Ops": use.ops,
                }
                times = {"ts": start / 1000, "dur": (end - start) / 1000}
                events.append(
                    {"ph": "X", "name": event.kind, "pid": 1, "tid": tracks[pipe], **times, "args": arguments}
                )
        return json.dumps({"displayTimeUnit": "ns", "traceEvents": events}).encode()


def _totals(uses: Iterable[tuple[str, Use]]) -> dict[str, Use]:
    """The longest first."""
    totals: defaultdict[str, Use] = defaultdict(lambda: Use(0))
    for name, use in uses:
        totals[name] = totals[name].plus(use)
    return dict(sorted(totals.items(), key=lambda item: -item[1].seconds))
