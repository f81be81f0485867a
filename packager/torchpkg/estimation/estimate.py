"""`torchpkg estimate`: a model's latency on a chip."""

import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from torchpkg.estimation.chip import ChipModel
from torchpkg.estimation.engine import Event, Machine
from torchpkg.estimation.fusion import fuse
from torchpkg.estimation.operators import GraphWorkload
from torchpkg.estimation.plan import read_plan
from torchpkg.estimation.shapes import read_graph
from torchpkg.estimation.timeline import Timeline
from torchpkg.estimation.workload import Costed, Uncosted, Workload
from torchpkg.runner.plans import refuse_plan
from torchpkg.sdk.folder import Sdk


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


def read_workload(path: Path, input_specs: Sequence[str] = (), sdk_folder: Path | None = None) -> Workload:
    """A model that the runner takes is counted by its plan, and needs an SDK. ONNX needs none."""
    refuse_plan(path, "estimate")
    if zipfile.is_zipfile(path):
        return read_plan(path, input_specs, Sdk.open(sdk_folder))
    graph = read_graph(path, input_specs)
    fuse(graph)
    return GraphWorkload(path.name, graph.nodes())


def estimate(workload: Workload, chip: ChipModel, threads: int, precision: str = "fp32") -> Estimate:
    found = list(workload.operators_on(chip, precision))
    operators = [each for each in found if isinstance(each, Costed)]
    uncosted = [each for each in found if isinstance(each, Uncosted)]

    def milliseconds(*, slow: bool) -> float:
        return 1000 * sum(e.seconds for e in _events(operators, Machine(chip.at_end_of_range(slow=slow), threads)))

    machine = Machine(chip, threads)
    title = workload.name if precision == "fp32" else f"{workload.name} in {precision}"
    timeline = Timeline(title, machine, _events(operators, machine))
    return Estimate(timeline, milliseconds(slow=False), milliseconds(slow=True), uncosted, precision)


def _events(operators: Sequence[Costed], machine: Machine) -> list[Event]:
    weights = sum(each.work.all_weight_bytes for each in operators)
    events, clock = [], 0.0
    for each in operators:
        seconds, pipes = machine.cost(each.work, weights)
        if each.times > 1:
            seconds, pipes = each.times * seconds, {name: use.plus(use, each.times - 1) for name, use in pipes.items()}
        events.append(Event(each.name, each.kind, clock, seconds, pipes, each.work.kernel))
        clock += seconds
    return events


def _rounded(milliseconds: float) -> str:
    return f"{milliseconds:,.0f}" if milliseconds >= 100 else f"{milliseconds:.3g}"
