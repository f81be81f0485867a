"""`torchpkg calibrate`: a chip file for this machine, from micro-benchmarks through the runner."""

import math
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from torchpkg.errors import TorchpkgError
from torchpkg.estimation.chip import SHARES, ChipModel, Figure
from torchpkg.estimation.engine import Machine
from torchpkg.estimation.kernels import FEATURES
from torchpkg.estimation.micro_benchmarks import MicroBenchmark, micro_benchmarks
from torchpkg.runner.process import RunnerProcess, describe_native
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE, Launcher
from torchpkg.system.arch import Arch
from torchpkg.system.cache import scratch
from torchpkg.system.cpus import WIDE_SVE
from torchpkg.system.machine import cpu_folder, default_sve_bytes, fastest_core, host_cpu_features, host_cpu_name
from torchpkg.system.progress import step

_BENCH_SECONDS = 0.2
_SOLVING_PASSES = 3  # a figure also has a small part in the benchmarks before its own
_MOST_EFFICIENCY = 0.97


def calibrate(sdk: Sdk, name: str, seconds: float, launcher: Launcher = HERE) -> ChipModel:
    launcher.expect([sdk])
    started = time.monotonic()
    here = describe_native(sdk, "Calibrate", launcher)
    cores, rewrites = here["cpu"]["cores"], ",".join(here["known_rewrites"])
    chip = chip_as_reported(name, cores, launcher.system, launcher.arch)
    benchmarks = micro_benchmarks(int(chip["l2_kib"]) << 10, int(chip["l3_mib"] * 2**20), cores, chip.features)
    rounds: list[list[float]] = []
    with launcher.alone(), step(f"Timing {len(benchmarks)} micro-benchmarks. Keep the machine idle"):
        # In rounds, so that a drift in the machine's speed falls on all alike.
        while not rounds or (time.monotonic() - started) * (len(rounds) + 1) / len(rounds) < seconds:
            rounds.append(_time_round(sdk, launcher, benchmarks, cores, rewrites))
    return solve(chip, benchmarks, [statistics.median(times) for times in zip(*rounds, strict=True)])


def chip_as_reported(name: str, cores: int, root: Path, arch: Arch) -> ChipModel:
    """What the kernel says. Times depend little on these: the measured figures are relative to them."""
    number, fields = fastest_core(root)
    cpu, said = cpu_folder(number, root), "reported by the kernel"
    caches = {}
    for index in cpu.glob("cache/index*"):
        if (index / "size").exists() and "Instruction" not in (index / "type").read_text():
            size = (index / "size").read_text().strip()
            caches[int((index / "level").read_text())] = int(size[:-1]) << (10 if size.endswith("M") else 0)
    ghz, fastest = Figure(2.5, "assumed"), cpu / "cpufreq/cpuinfo_max_freq"
    if fastest.exists():
        ghz = Figure(int(fastest.read_text()) / 1e6, said)
    elif "cpu MHz" in fields:
        ghz = Figure(float(fields["cpu MHz"]) / 1000, said)
    has_wide_sve = default_sve_bytes(root) >= 64
    vector = default_sve_bytes(root) if has_wide_sve else 32 if arch is Arch.X86_64 else 16
    figures = {
        "cores": Figure(cores, "usable by the runner"),
        "ghz": ghz,
        "vector_bytes": Figure(vector, "of the runner's kernels"),
        "flops_per_cycle": Figure(vector, "assumed: two FMA pipes"),
        "l1_kib": Figure(caches[1], said) if 1 in caches else Figure(32, "assumed"),
        "l2_kib": Figure(caches[2], said) if 2 in caches else Figure(512, "assumed"),
        "l3_mib": Figure(caches.get(3, 0) / 1024, said),
        "peak_memory_gbps": Figure(1e4, "not measured on one core"),
        "memory_efficiency": Figure(1, "the bandwidth is a measured one"),
    }
    listed = host_cpu_features(root) | ({WIDE_SVE} if has_wide_sve else set())
    features = tuple(name for name in FEATURES if name in listed) or None
    return ChipModel(name, f"{host_cpu_name(root)}, {cores} cores", "calibrated", figures, features)


def _time_round(
    sdk: Sdk, launcher: Launcher, benchmarks: Sequence[MicroBenchmark], cores: int, rewrites: str
) -> list[float]:
    """Seconds for one step of each."""
    runners = {threads: RunnerProcess(sdk, launcher) for threads in {1, cores}}
    times = []
    with scratch() as folder:
        for each in benchmarks:
            threads = cores if each.parallel else 1
            (folder / "script").write_text(each.script)
            options = {"script": folder / "script", "weight": each.weights, "threads": threads, "rewrites": rewrites}
            runners[threads].open(options)
            measuring = {"input": each.inputs, "warmup": 2, "duration": _BENCH_SECONDS}
            report, _ = runners[threads].request("bench", measuring)
            if dropped := report["optimization"]["dropped"]:
                raise TorchpkgError(
                    f"The runner cannot rewrite {each.title}: {dropped[0]['reason']}.", "Verify the SDK."
                )
            times.append(report["latency_ms"]["p50"] / 1000 / each.steps)
    return times


def solve(chip: ChipModel, benchmarks: Sequence[MicroBenchmark], seconds: Sequence[float]) -> ChipModel:
    """Each figure gets the value at which the engine predicts its benchmark's time."""
    for _ in range(_SOLVING_PASSES):
        for benchmark, measured in zip(benchmarks, seconds, strict=True):
            value = _root(chip, benchmark, measured)
            chip = chip.having(benchmark.figure, value, f"measured: {benchmark.title}")
            if benchmark.figure == "gemm_efficiency" and value > _MOST_EFFICIENCY:
                # More pipes, or a faster clock, than was reported.
                more = chip["flops_per_cycle"] * value / _MOST_EFFICIENCY
                chip = chip.having("flops_per_cycle", more, "from the large linear layer's speed")
                chip = chip.having(benchmark.figure, _MOST_EFFICIENCY, f"measured: {benchmark.title}")
    for name in SHARES:
        if name in chip.figures:
            chip = chip.having(name, min(1, max(0.01, chip[name])), chip.figures[name].source)
    return chip


def _root(chip: ChipModel, benchmark: MicroBenchmark, measured: float) -> float:
    name, threads = benchmark.figure, int(chip["cores"]) if benchmark.parallel else 1
    is_cost = name.endswith(("_us", "_cycles"))
    # Above what the cores can draw, the whole's bandwidth has no effect that could be measured.
    highest = {"peak_memory_gbps": chip["core_memory_gbps"] * threads, "thread_scaling": 1}.get(name, 1e4)
    low, high = 0.02, highest
    for _ in range(40):
        middle = math.sqrt(low * high)
        predicted, _ = Machine(chip.having(name, middle), threads).cost(benchmark.work)
        low, high = (middle, high) if (predicted < measured) == is_cost else (low, middle)
    return middle
