"""`torchpkg tune-kernel`: the fastest variant of a C++ file."""

import re
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.reporting.spreadsheet import as_csv
from torchpkg.runner.answers import TOLERANCE, leaves
from torchpkg.runner.process import RunnerProcess, describe_native
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE
from torchpkg.system.cache import scratch
from torchpkg.system.files import digest_of, sha256
from torchpkg.system.output_file import write_output
from torchpkg.system.process import usable_cores
from torchpkg.system.progress import step
from torchpkg.tuning.journal import Journal, Trial
from torchpkg.tuning.kernel_build import KernelBuilder
from torchpkg.tuning.kernel_configs import KernelConfigs
from torchpkg.tuning.kernel_runs import AsOperator, AsProgram
from torchpkg.tuning.markers import MarkedSource
from torchpkg.tuning.search import DEFAULT, Limits, Outcome, Search, TrialFailure
from torchpkg.tuning.space import Config, key_of
from torchpkg.tuning.trial_process import input_identity

MAX_SOURCE_BYTES = 16 << 20

_HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl")


@dataclass(frozen=True, kw_only=True)
class KernelRequest:
    source: Path
    configs: KernelConfigs
    sdk: Sdk
    operator: str | None = None  # None: the source is a program
    inputs: Sequence[str] = ()
    reference: str | None = None  # an operator of libtorch
    expected: Any = None  # the right answer itself. With neither, that of the source as it is
    tolerance: float = TOLERANCE
    script: Path | None = None
    flags: Sequence[str] = ()
    threads: int | None = None
    trial_seconds: float = 0.2
    timeout: float = 60
    jobs: int | None = None


@dataclass(frozen=True)
class TunedKernel:
    """What `tune-kernel` and `autotune` found."""

    source: Path
    outcome: Outcome
    number: int
    _original: bytes

    @property
    def config(self) -> dict[str, Any]:
        return dict(self.outcome.trials[self.number].config)

    @property
    def microseconds(self) -> float:
        return self.outcome.best_cost or 0

    @property
    def over_median(self) -> float:
        """From the trials' own times, which were taken alike."""
        costs = [trial.cost for trial in self.outcome.trials if trial.cost is not None]
        return statistics.median(costs) / (self.outcome.trials[self.number].cost or 0)

    def apply(self) -> bool:
        """Write the winner into the source, unless the source as it is proved faster."""
        if self.outcome.speedup and self.outcome.speedup.high < 1:
            return False
        path = self.source.resolve()
        if path.read_bytes() != self._original:
            raise TorchpkgError(f"{self.source} was edited during the search, and is left alone.", "Tune it again.")
        write_output(path, MarkedSource(self._original, path.name).with_values(self.config))
        return True


def trial_line(number: int, trial: Trial) -> str:
    if trial.cost is None:
        return f"No.{number}: {trial.status}, {trial.config}: {' '.join(trial.detail.split())}"
    return f"No.{number}: {trial.cost:.3f}μs, {trial.config}"


def trials_csv(trials: Sequence[Trial]) -> bytes:
    rows = [
        (n, str(t.config), "-" if t.cost is None else f"{t.cost:.3f}", t.status, t.detail) for n, t in enumerate(trials)
    ]
    return as_csv([("No.", "Config", "TaskDuration(us)", "Status", "Detail"), *rows])


class _Kernel:
    def __init__(self, request: KernelRequest, content: bytes, marked: MarkedSource, folder: Path) -> None:
        self.jobs = request.jobs or usable_cores()
        self._request, self._marked, self._folder = request, marked, folder
        self._built: dict[bytes, Path] = {}
        self._way: AsOperator | AsProgram = AsProgram(timeout=request.timeout)
        if request.operator:
            self._way = AsOperator(
                sdk=request.sdk,
                operator=request.operator,
                inputs=request.inputs,
                threads=request.threads,
                seconds=request.trial_seconds,
                timeout=request.timeout,
            )
        source, shared = request.source.absolute(), bool(request.operator)
        self._builder = KernelBuilder(source, request.sdk, request.script, request.flags, shared, folder)
        self._expected = request.expected
        if request.reference and isinstance(self._way, AsOperator):
            with RunnerProcess(request.sdk, exact=True) as runner:
                self._expected = runner.open({"operator": request.reference, **self._way.options}).request("run").value
        self._builder.precompile_headers(content)
        with step(f"Building and running {request.source.name} as it is"):
            try:
                self.prepare(DEFAULT)
                answer, _ = self._way.run(self._built[content])
            except TrialFailure as failure:
                raise InputError(
                    f"{request.source}, as it is, is {failure.status}: {failure}",
                    "Make it build and run with the values that it has, and check --operator and --input.",
                ) from failure
        self._expected = answer if self._expected is None else self._expected
        self._way.check_reference(self._expected)

    def prepare(self, config: Config) -> None:
        content = self._marked.with_values(config)
        if content not in self._built:
            self._built[content] = self._builder.build(content, self._folder / digest_of(key_of(config))[:16])

    def measure(self, config: Config) -> float:
        answer, microseconds = self._way.run(self._built[self._marked.with_values(config)])
        if not (verdict := self._way.compare(answer, self._expected, self._request.tolerance)).agrees:
            raise TrialFailure("wrong", verdict.detail)
        return microseconds


def operator_in(content: bytes) -> str | None:
    """The operator that a source registers, if it is just one."""
    libraries = re.findall(rb"\bTORCH_LIBRARY(?:_FRAGMENT)?\s*\(\s*(\w+)", content)
    names = re.findall(rb'\.def\s*\(\s*"(?:\w+::)?([\w.]+)', content)
    if len(libraries) == len(names) == 1:
        return f"{libraries[0].decode()}::{names[0].decode()}"
    if libraries:
        raise InputError("The source does not register just one operator.", "Name one with --operator NAMESPACE::NAME.")
    return None


def read_source(path: Path) -> bytes:
    if not path.is_file() or path.stat().st_size > MAX_SOURCE_BYTES:
        raise InputError(
            f"{path} is not a file of up to {MAX_SOURCE_BYTES >> 20} MiB.", "Name the kernel's C++ source."
        )
    return path.read_bytes()


def tune_kernel(
    request: KernelRequest, limits: Limits, report: Callable[[int, Trial], None], *, fresh: bool
) -> tuple[Outcome, TunedKernel | None]:
    started, content = time.monotonic(), read_source(request.source)
    marked = MarkedSource(content, str(request.source))
    marked.check_keys(request.configs.keys)
    space = request.configs.to_search()
    if not request.operator and (request.reference or request.inputs):
        raise InputError("--input and --reference are for an operator.", "Name it with --operator NAMESPACE::NAME.")
    here = describe_native(request.sdk, "Tune")
    beside = sorted(
        p for p in request.source.absolute().parent.iterdir() if p.suffix in _HEADER_SUFFIXES and p.is_file()
    )
    with HERE.alone(), scratch() as folder:
        journal = Journal(
            [sha256(path) for path in (request.source, *beside, *filter(None, [request.script]))],
            (request.operator, [input_identity(spec) for spec in request.inputs], request.reference, request.tolerance),
            [digest_of(leaf.shape, leaf.tobytes()) for leaf in leaves(request.expected)],
            (request.flags, request.threads, request.trial_seconds, request.timeout),
            (request.sdk.manifest.files, here["cpu"], here["settings"]["environment"]),
            fresh=fresh,
        )
        outcome = Search(_Kernel(request, content, marked, folder), journal, limits, report, started).run(space)
    return outcome, None if outcome.best is None else TunedKernel(request.source, outcome, outcome.best, content)
