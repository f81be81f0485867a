"""Saved plans: their start, their size and their memory.

    pip install '.[benchmarks]' && python benchmarks/plans.py SDK [--only TABLE]

An arm64 SDK gives the bundle's size and the modelled cycles to the first answer. One for this machine gives the rest.
"""

import json
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import click
import numpy as np
from arm_model.cores import CORES
from arm_model.pricing import price
from arm_model.tracing import Trace, trace_onnxruntime, trace_plan
from latency import THREADS, one_turn
from workloads import SIZES, Workload, workload

import torchpkg
from torchpkg.comparison.ratios import speedup
from torchpkg.sdk.folder import RUNNER_PROGRAM
from torchpkg.sdk.launch import runs_natively
from torchpkg.system import process

ROUNDS = 15
CORE = "kunpeng920"
# It starts its clock after Python and ONNX Runtime have been loaded, which favours it.
PEER = f"""
import sys, time, numpy, onnxruntime
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = {THREADS}
started = time.perf_counter()
session = onnxruntime.InferenceSession(sys.argv[1], options)
session.run(None, {{each.name: numpy.load(path) for each, path in zip(session.get_inputs(), sys.argv[2:])}})
print(time.perf_counter() - started)
"""


def plan_of(sdk: torchpkg.Sdk, model: Workload, folder: Path, precision: str = "fp32", cpu: str | None = None) -> Path:
    path, inputs = folder / f"{model.name}-{precision}.plan", list(map(str, model.inputs))
    torchpkg.optimize(model.script, path, sdk, inputs=inputs, precision=precision, cpu=cpu, standalone=True)
    return path


def command_for(sdk: torchpkg.Sdk, path: Path, model: Workload) -> list[str | Path]:
    return [sdk.path / RUNNER_PROGRAM, path, *(f"--input={each}" for each in model.inputs), f"--threads={THREADS}"]


def bundle(sdk: torchpkg.Sdk, folder: Path) -> None:
    plan = plan_of(sdk, workload("LSTM", full_size=False), folder)
    print("| Bundle of torchrun-cpp | bin/ and lib/, MB |\n|---|---|")
    for title, plans in (("For any model", []), ("For standalone plans", [plan])):
        spec = torchpkg.BundleSpec(programs=[Path("torchrun-cpp")], output=folder / title, sdk=sdk.path, trim_to=plans)
        made = torchpkg.bundle(spec)
        size = sum((made.path / name).stat().st_size for name in made.manifest.files if name.startswith(("bin", "lib")))
        print(f"| {title} | {size / 1e6:.1f} |")


def cycles(sdk: torchpkg.Sdk, folder: Path, names: list[str]) -> None:
    core = CORES[CORE]

    def millions(trace: Trace) -> float:
        return sum(cost.cycles for cost in price(trace, core)) / 1e6

    print(f"| {core.title}, millions of modelled cycles | To the first answer | A steady call | ONNX Runtime's first |")
    print("|---" * 4 + "|")
    for name in names:
        model = workload(name, full_size=False)
        plan = plan_of(sdk, model, folder, cpu=CORE)
        cold, steady = (trace_plan(sdk, core.emulated, plan, model.inputs, cold=each) for each in (True, False))
        peer = trace_onnxruntime(core.emulated, model.onnx, model.inputs, cold=True)
        print(f"| {name} | {millions(cold):.1f} | {millions(steady):.2f} | {millions(peer):.1f} |", flush=True)


def start(sdk: torchpkg.Sdk, folder: Path, names: list[str]) -> None:
    print("| Model | From the process's start to its end, ms | Divided by ONNX Runtime's first answer |\n|---|---|---|")
    for name in names:
        model = workload(name, full_size=True)
        command, rounds = command_for(sdk, plan_of(sdk, model, folder), model), []
        for _ in range(ROUNDS):
            started = time.perf_counter()
            process.run(command)
            ours = time.perf_counter() - started
            rounds.append((ours, float(process.run([sys.executable, "-c", PEER, model.onnx, *model.inputs]).stdout)))
        seconds, ratio = statistics.median(a for a, _ in rounds), statistics.median(a / b for a, b in rounds)
        print(f"| {name} | {1000 * seconds:.0f} | {ratio:.2f}x |", flush=True)


def memory(sdk: torchpkg.Sdk, folder: Path) -> None:
    model = workload("ResNet-50", full_size=True)
    print("| int8 ResNet-50 | The file, MB | Peak memory, MB |\n|---|---|---|")
    for title, path in (("The model", model.script), ("Its plan", plan_of(sdk, model, folder, "int8"))):
        command = [*command_for(sdk, path, model), "--precision=int8", "--bench", "--iterations=20", "--json"]
        peak = json.loads(process.run(command).stdout)["peak_memory_mb"]
        print(f"| {title} | {path.stat().st_size / 1e6:.1f} | {peak:.0f} |")


def steady(sdk: torchpkg.Sdk, folder: Path, names: list[str]) -> None:
    print("| Model | A steady call of the plan, divided by the unsaved model's |\n|---|---|")
    for name in names:
        model = workload(name, full_size=True)
        arrays = [np.load(path) for path in model.inputs]
        paths = (plan_of(sdk, model, folder), model.script)
        calls = [partial(torchpkg.Runner(path, sdk, threads=THREADS, isolate=True).run, *arrays) for path in paths]
        rounds = [[one_turn(call) for call in calls] for _ in range(ROUNDS)]
        print(f"| {name} | {speedup([a for a, _ in rounds], [b for _, b in rounds])} |", flush=True)


@click.command(help=__doc__)
@click.argument("sdk_folder", metavar="SDK")
@click.option("--only", type=click.Choice(["bundle", "cycles", "start", "memory", "steady"]))
@click.option("--model", "names", multiple=True, type=click.Choice(list(SIZES)), default=list(SIZES))
def main(sdk_folder: str, only: str | None, names: list[str]) -> None:
    sdk = torchpkg.Sdk.open(sdk_folder)
    of_arm = {"bundle": bundle, "cycles": partial(cycles, names=names)}
    timed = {"start": partial(start, names=names), "memory": memory, "steady": partial(steady, names=names)}
    tables = (of_arm if sdk.manifest.arch is torchpkg.Arch.ARM64 else {}) | (timed if runs_natively(sdk) else {})
    if only and only not in tables:
        raise click.UsageError(f"This SDK gives: {', '.join(tables)}.")
    with tempfile.TemporaryDirectory() as scratch:
        for name in [only] if only else tables:
            tables[name](sdk, Path(scratch))
            print()


if __name__ == "__main__":
    main()
