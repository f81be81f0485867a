"""One model on one core in one precision, as each engine runs it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kept_plans import kept_plan
from peers.catalog import PEERS
from peers.converting import converted
from peers.fitness import checked_error, reason_of
from workloads import Workload

from arm_model.cores import Core
from arm_model.pricing import price
from arm_model.tracing import Trace, trace_peer, trace_plan, trace_runner
from torchpkg import Sdk, TorchpkgError

# Our saved plan, our runner on the model's own file, plain libtorch, and the peers.
ENGINES = ("ours", "unsaved", "libtorch", *PEERS)


@dataclass(frozen=True)
class Result:
    millions: float  # of cycles
    error: float


@dataclass(frozen=True)
class Field:
    """The peers of one case, by name."""

    results: dict[str, Result]
    left_out: dict[str, str]  # with the reason

    @property
    def best(self) -> str | None:
        return min(self.results, key=lambda name: self.results[name].millions, default=None)


@dataclass(frozen=True)
class Case:
    model: Workload
    core: Core
    precision: str = "fp32"

    def trace(self, sdk: Sdk, engine: str, *, named: bool = False) -> Trace:
        cpu, model = self.core.emulated, self.model
        if peer := PEERS.get(engine):
            return trace_peer(peer, cpu, converted(peer, model, self.precision), model.inputs, self.precision)
        if engine == "ours":
            plan = kept_plan(sdk, model, self.precision, cpu)
            return trace_plan(sdk, cpu, plan, model.inputs, cold=False, named=named)
        option = "optimize=none" if engine == "libtorch" else f"precision={self.precision}"
        return trace_runner(sdk, cpu, model.script, model.inputs, option)

    def result(self, sdk: Sdk, engine: str) -> Result:
        """Raises TorchpkgError if the engine fails, or gives a wrong answer."""
        return _result(self, sdk.path, engine)

    def millions(self, sdk: Sdk, engine: str) -> float:
        return self.result(sdk, engine).millions

    def field(self, sdk: Sdk, peers: list[str]) -> Field:
        results, left_out = {}, {}
        for name in (each for each in peers if PEERS[each].takes_part(self.model.name, self.precision)):
            try:
                results[name] = self.result(sdk, name)
            except TorchpkgError as error:
                left_out[name] = reason_of(error)
        return Field(results, left_out)


@cache
def _result(case: Case, sdk: Path, engine: str) -> Result:
    trace = case.trace(Sdk.open(sdk), engine)
    error = checked_error(case.model, trace.answer, "fp32" if engine == "libtorch" else case.precision)
    return Result(sum(cost.cycles for cost in price(trace, case.core)) / 1e6, error)
