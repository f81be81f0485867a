"""`torchpkg estimate`: a model's latency on a chip."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from torchpkg.estimation.chip import ChipModel
from torchpkg.estimation.engine import Event, Machine, Work
from torchpkg.estimation.fusion import fuse
from torchpkg.estimation.graph import Node
from torchpkg.estimation.operators import NotCosted, WorkFinder
from torchpkg.estimation.shapes import read_graph
from torchpkg.estimation.timeline import Timeline


@dataclass(frozen=True)
class Uncosted:
    name: str
    kind: str
    reason: str


@dataclass(frozen=True)
class Workload:
    name: str
    nodes: list[Node]


@dataclass(frozen=True)
class Estimate:
    timeline: Timeline
    low_ms: float
    high_ms: float
    uncosted: list[Uncosted]
    precision: str

    @property
    def latency_ms(self) -> float:
        return 1000 * self.timeline.seconds

    @property
    def basis(self) -> str:
        return "from data sheets" if self.timeline.machine.chip.basis == "data sheet" else "calibrated"

    @property
    def headline(self) -> str:
        least = "at least " if self.uncosted else ""
        return (
            f"{least}{_rounded(self.latency_ms)} ms ({_rounded(self.low_ms)} to {_rounded(self.high_ms)}), {self.basis}"
        )

    def as_json(self) -> dict[str, Any]:
        machine = self.timeline.machine
        return {
            "chip": machine.chip.name,
            "basis": machine.chip.basis,
            "threads": machine.threads,
            "precision": self.precision,
            "latency_ms": self.latency_ms,
            "range_ms": {"low": self.low_ms, "high": self.high_ms},
            "complete": not self.uncosted,
            "uncosted": [asdict(each) for each in self.uncosted],
            "operators": [
                {
                    "name": e.name,
                    "kind": e.kind,
                    "kernel": e.kernel,
                    "ms": 1000 * e.seconds,
                    "bound": e.bound,
                    "ops": e.ops,
                    "bytes": e.size,
                }
                for e in self.timeline.events
            ],
        }


def read_workload(path: Path, input_specs: Sequence[str] = ()) -> Workload:
    graph = read_graph(path, input_specs)
    fuse(graph)
    return Workload(path.name, graph.nodes())


def estimate(workload: Workload, chip: ChipModel, threads: int, precision: str = "fp32") -> Estimate:
    finder = WorkFinder(chip, precision)
    operators: list[tuple[Node, Work]] = []
    uncosted = []
    for node in workload.nodes:
        try:
            operators.append((node, finder.work_of(node)))
        except NotCosted as reason:
            uncosted.append(Uncosted(node.name, node.kind, str(reason)))

    def milliseconds(*, slow: bool) -> float:
        return 1000 * sum(e.seconds for e in _events(operators, Machine(chip.at_end_of_range(slow=slow), threads)))

    machine = Machine(chip, threads)
    title = workload.name if precision == "fp32" else f"{workload.name} in {precision}"
    timeline = Timeline(title, machine, _events(operators, machine))
    return Estimate(timeline, milliseconds(slow=False), milliseconds(slow=True), uncosted, precision)


def _events(operators: Sequence[tuple[Node, Work]], machine: Machine) -> list[Event]:
    weights = sum(work.all_weight_bytes for _, work in operators)
    events, clock = [], 0.0
    for node, work in operators:
        seconds, pipes = machine.cost(work, weights)
        events.append(Event(node.name, "+".join([node.kind, *node.fused]), clock, seconds, pipes, work.kernel))
        clock += seconds
    return events


def _rounded(milliseconds: float) -> str:
    return f"{milliseconds:,.0f}" if milliseconds >= 100 else f"{milliseconds:.3g}"
