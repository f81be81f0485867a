"""Checks that SDKs agree on a model, then times them in turns, so that noise falls on all alike."""

import statistics
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from torchpkg.comparison.ratios import CONFIDENCE, Speedup, speedup
from torchpkg.errors import TorchpkgError
from torchpkg.runner.answers import Agreement, require_judgeable, strict_agreement
from torchpkg.runner.plans import is_plan
from torchpkg.runner.process import Options, RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import Launcher, launcher_for
from torchpkg.system.cache import is_offline
from torchpkg.system.progress import step


@dataclass
class Entry:
    label: str
    sdk: Sdk
    description: dict[str, Any]
    agreement: Agreement  # with the first SDK
    rounds_ms: list[float] = field(default_factory=list)  # each round's median; none under emulation
    operators: list[dict[str, Any]] = field(default_factory=list)
    speedup: Speedup | None = None  # over the first SDK that was timed

    @property
    def emulated(self) -> bool:
        return bool(self.description["emulated"])

    @property
    def median_ms(self) -> float | None:
        return statistics.median(self.rounds_ms) if self.rounds_ms else None


@dataclass(frozen=True)
class Comparison:
    model: Path
    rounds: int
    entries: list[Entry]
    host: str | None = None

    @property
    def agrees(self) -> bool:
        return all(entry.agreement.agrees for entry in self.entries)

    @property
    def notes(self) -> list[str]:
        timed = [entry for entry in self.entries if entry.rounds_ms]
        notes = [f"Run on {self.host}."] if self.host else []
        if len(timed) > 1:
            notes.append(
                f"Speed is relative to {timed[0].label}: the median of {self.rounds} interleaved rounds, "
                f"with its {CONFIDENCE:.0%} confidence interval."
            )
        if len(timed) < len(self.entries):
            notes.append("An emulated SDK is checked but not timed: an emulator's time is not the CPU's.")
        if any(entry.sdk.manifest.blas == "kml" for entry in timed):
            notes.append("KML's licence may forbid publishing these figures without Huawei's consent.")
        return notes

    def table(self) -> list[tuple[str, ...]]:
        rows: list[tuple[str, ...]] = [("SDK", "PyTorch", "BLAS", "oneDNN", "p50 ms", "Speed", "Outputs")]
        for entry in self.entries:
            manifest, gain = entry.sdk.manifest, entry.speedup
            speed = f"{gain}{'' if gain.significant else ', within noise'}" if gain else "baseline"
            verdict = f"{'agree' if entry.agreement.agrees else 'DIFFER'}: {entry.agreement.detail}"
            rows.append(
                (
                    entry.label,
                    manifest.torch_version,
                    manifest.blas,
                    "on" if manifest.mkldnn else "off",
                    *(("emulated", "-") if entry.emulated else (f"{entry.median_ms:.4g}", speed)),
                    "reference" if entry is self.entries[0] else verdict,
                )
            )
        return rows

    def as_json(self) -> dict[str, Any]:
        sdks = [
            {
                "label": entry.label,
                **{key: entry.description[key] for key in ("sdk", "cpu", "settings", "threads", "emulated")},
                "optimization": entry.description["optimization"],
                "outputs": asdict(entry.agreement),
                "p50_ms": entry.median_ms,
                "rounds_ms": entry.rounds_ms,
                "speedup": entry.speedup and {**asdict(entry.speedup), "significant": entry.speedup.significant},
                "operators": entry.operators,
            }
            for entry in self.entries
        ]
        return {
            "model": str(self.model),
            "host": self.host,
            "rounds": self.rounds,
            "confidence": CONFIDENCE,
            "outputs_agree": self.agrees,
            "sdks": sdks,
        }


def compare(
    model: Path,
    sdks: Sequence[Sdk],
    *,
    inputs: Sequence[str],
    method: str,
    threads: int | None,
    optimize: Literal["none", "auto"],
    rounds: int,
    round_seconds: float,
    tolerance: float,
    mode: str | None = None,
    board: Launcher | None = None,
) -> Comparison:
    if board:
        board.expect(sdks, {"model": model, "input": inputs})
    names = [sdk.path.name for sdk in sdks]
    labels = [name if names.count(name) == 1 else f"{name} #{number}" for number, name in enumerate(names, 1)]
    options = {"model": model, "method": method, "mode": mode, "threads": threads, "optimize": optimize}
    if is_plan(model):
        del options["optimize"]  # it is optimised already
    with ExitStack() as stack:
        entries: list[Entry] = []
        timed: list[tuple[Entry, RunnerProcess]] = []
        for label, sdk in zip(labels, sdks, strict=True):
            try:
                with step(f"Running {model.name} on {label}"):
                    runner = stack.enter_context(RunnerProcess(sdk, board or launcher_for(sdk, offline=is_offline())))
                    runner.open(options)
                    if not entries:
                        arguments = runner.request("inputs", {"input": inputs}).value
                    answer = runner.run(arguments)
            except TorchpkgError as error:
                raise type(error)(f"On {label}: {error.cause}", error.next_step, error.code) from error
            if not entries:
                reference = answer
                require_judgeable(reference, f"{model.name} on {label}")
            description = runner.request("describe").report
            entries.append(Entry(label, sdk, description, strict_agreement(answer, reference, tolerance)))
            if not entries[-1].emulated:
                timed.append((entries[-1], runner))
        if timed:
            with step(f"Timing {rounds} rounds"):
                _time_in_turns(timed, arguments, rounds, round_seconds)
    return Comparison(model, rounds, entries, board.host if board else None)


def _time_in_turns(
    timed: list[tuple[Entry, RunnerProcess]], arguments: tuple[Any, ...], rounds: int, seconds: float
) -> None:
    def median_ms(runner: RunnerProcess, options: Options) -> float:
        return float(runner.request("bench", options, arguments).report["latency_ms"]["p50"])

    for _, runner in timed:
        median_ms(runner, {"iterations": 1})  # warms up until stable
    for number in range(rounds):
        first = number % len(timed)  # each goes first equally often
        for entry, runner in timed[first:] + timed[:first]:
            entry.rounds_ms.append(median_ms(runner, {"warmup": 1, "duration": seconds}))
    for entry, runner in timed:
        entry.operators = runner.request("profile", {}, arguments).report["profile"]["operators"]
    for entry, _ in timed[1:]:
        entry.speedup = speedup(timed[0][0].rounds_ms, entry.rounds_ms)
