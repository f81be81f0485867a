"""Modelled cycles of one inference on one ARM64 core: the runner, plain libtorch and ONNX Runtime.

    pip install '.[benchmarks]' && python benchmarks/cycles.py

It installs what it lacks, and needs no ARM machine. These are not times: docs/performance.md says what the model
cannot see. With one model and one core, it also lists the costliest code. With --against, it compares two SDKs.
"""

import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import click
from arm_model.cores import CORES, Core
from arm_model.naming import costliest
from arm_model.pricing import multiply_adds_per_cycle, price
from arm_model.tracing import Trace, trace_onnxruntime, trace_runner
from workloads import FOLDER, SIZES, Workload, workload

import torchpkg
from torchpkg.sdk.folder import LIBTORCH
from torchpkg.system.files import sha256
from torchpkg.system.process import usable_cores

ENGINES = ("ours", "libtorch", "onnxruntime")
# The lower precisions that the whole table shows, each on cores that have instructions for it.
LOWER_PRECISIONS = {
    "int8": (("MiniLM", "ResNet-50", "LSTM"), ("kunpeng920", "neoverse-v1", "cortex-a72")),
    "fp16": (("MiniLM", "ResNet-50", "LSTM"), ("neoverse-n1",)),
    "bf16": (("MiniLM", "ResNet-50", "LSTM"), ("neoverse-v2",)),
}


@dataclass(frozen=True)
class Case:
    model: Workload
    core: Core
    precision: str = "fp32"

    def trace(self, sdk: torchpkg.Sdk, engine: str) -> Trace:
        cpu, model = self.core.emulated, self.model
        if engine == "onnxruntime":
            return trace_onnxruntime(cpu, model.onnx_int8() if self.precision == "int8" else model.onnx, model.inputs)
        option = "optimize=none" if engine == "libtorch" else f"precision={self.precision}"
        return trace_runner(sdk, cpu, model.script, model.inputs, option)

    def millions(self, sdk: torchpkg.Sdk, engine: str) -> float:
        return sum(cost.cycles for cost in price(self.trace(sdk, engine), self.core)) / 1e6


def fp32_row(case: Case, sdk: torchpkg.Sdk) -> tuple[str, float]:
    ours, plain, peer = (case.millions(sdk, engine) for engine in ENGINES)
    limit = case.model.multiply_adds / multiply_adds_per_cycle(case.core) / 1e6
    figures = " | ".join(f"{cycles:.1f}" for cycles in (ours, plain, peer, limit))
    return f"| {case.core.title} | {case.model.name} | {figures} | {peer / ours:.2f}x |", peer / ours


def lower_precision_row(case: Case, sdk: torchpkg.Sdk) -> str:
    ours, exact = case.millions(sdk, "ours"), Case(case.model, case.core).millions(sdk, "ours")
    # ONNX Runtime's dynamic quantisation is meant for transformers and recurrent models.
    has_peer = case.precision == "int8" and case.model.name in ("MiniLM", "LSTM")
    over_peer = f"{case.millions(sdk, 'onnxruntime') / ours:.2f}x" if has_peer else ""
    errors = case.trace(sdk, "ours").report["optimization"]
    largest = float(abs(case.model.expected()).max())
    return (
        f"| {case.precision} | {case.core.title} | {case.model.name} | {ours:.1f} | {exact / ours:.2f}x | {over_peer} "
        f"| {errors['relative_error']:.2g} | {errors['max_abs_error'] / largest:.2g} |"
    )


def lower_precision_cases(models: dict[str, Workload], cores: list[str], precision: str | None) -> list[Case]:
    return [
        Case(models[model], CORES[core], lower)
        for lower, (usual_models, usual_cores) in LOWER_PRECISIONS.items()
        for core in cores
        for model in models
        if lower == precision or (not precision and core in usual_cores and model in usual_models)
    ]


def print_tables(sdk: torchpkg.Sdk, models: dict[str, Workload], cores: list[str], precision: str | None) -> None:
    with ThreadPoolExecutor(usable_cores()) as pool:
        if precision in (None, "fp32"):
            print("Millions of modelled cycles, fp32, one thread\n")
            print("| Core | Model | Ours | Plain libtorch | ONNX Runtime | Multiply-add limit | Over ONNX Runtime |")
            print("|---" * 7 + "|")
            for core in (CORES[name] for name in cores):
                cases = [Case(model, core) for model in models.values()]
                rows, ratios = zip(*pool.map(fp32_row, cases, [sdk] * len(cases)), strict=True)
                mean = statistics.geometric_mean(ratios)
                print(*rows, f"| {core.title} | Geometric mean | | | | | {mean:.2f}x |", sep="\n", flush=True)
        cases = lower_precision_cases(models, cores, precision)
        if cases:
            print("\n| Precision | Core | Model | Ours | Over our fp32 | Over ONNX Runtime's int8 ", end="")
            print("| Relative error | Largest error, over the largest output |\n" + "|---" * 8 + "|")
            for row in pool.map(lower_precision_row, cases, [sdk] * len(cases)):
                print(row, flush=True)


def print_against(sdk: torchpkg.Sdk, peer: torchpkg.Sdk, cases: list[Case]) -> None:
    is_same_libtorch = len({sha256(each.path / LIBTORCH) for each in (sdk, peer)}) == 1
    engines = {"ours": "Ours"} | ({} if is_same_libtorch else {"libtorch": "Plain libtorch"})

    def row(case: Case) -> str:
        pairs = [(case.millions(sdk, engine), case.millions(peer, engine)) for engine in engines]
        cells = " | ".join(f"{this:.2f} | {other / this:.3f}x" for this, other in pairs)
        return f"| {case.core.title} | {case.model.name} | {case.precision} | {cells} |"

    print("Millions of modelled cycles, one thread. Above 1, the SDK beats the other.\n")
    print("| Core | Model | Our precision |", *(f"{title} | Over the other SDK's |" for title in engines.values()))
    print("|---" * (3 + 2 * len(engines)) + "|")
    with ThreadPoolExecutor(usable_cores()) as pool:
        for line in pool.map(row, cases):
            print(line, flush=True)


@click.command(help=__doc__)
@click.option("--sdk", type=click.Path(exists=True), help="An arm64 SDK. Default: the default one is built.")
@click.option("--against", type=click.Path(exists=True), help="Another arm64 SDK, as the peer in ONNX Runtime's place.")
@click.option("--model", "names", multiple=True, type=click.Choice(list(SIZES)), default=list(SIZES))
@click.option("--core", "cores", multiple=True, type=click.Choice(list(CORES)), default=list(CORES))
@click.option("--precision", type=click.Choice(["fp32", *LOWER_PRECISIONS]))
@click.option("--costliest", "engine", type=click.Choice(ENGINES), default="ours", help="Whose code to list.")
@click.option("--file", type=click.Path(exists=True, path_type=Path), help="List the code of your own traced model.")
def main(
    sdk: str | None,
    against: str | None,
    names: list[str],
    cores: list[str],
    precision: str | None,
    engine: str,
    file: Path | None,
) -> None:
    default = torchpkg.BuildSpec(arch="arm64", output=FOLDER.with_name("cycles-sdk"))
    opened = torchpkg.Sdk.open(sdk) if sdk else torchpkg.build(default)
    core = CORES[cores[0]]
    if file:
        option = "optimize=none" if engine == "libtorch" else f"precision={precision or 'fp32'}"
        trace = trace_runner(opened, core.emulated, file, [], option)
    else:
        models = {name: workload(name, full_size=False) for name in names}
        if against:
            exact = [Case(model, CORES[name]) for name in cores for model in models.values()]
            cases = (exact if precision in (None, "fp32") else []) + lower_precision_cases(models, cores, precision)
            print_against(opened, torchpkg.Sdk.open(against), cases)
        else:
            print_tables(opened, models, cores, precision)
        if len(names) > 1 or len(cores) > 1:
            return
        trace = Case(models[names[0]], core, precision or "fp32").trace(opened, engine)
    costs = price(trace, core)
    print(f"\nThe costliest of {sum(cost.cycles for cost in costs) / 1e6:.2f}M modelled cycles on {core.title}:")
    print(*costliest(costs, trace.memory_map, 15), sep="\n")


if __name__ == "__main__":
    main()
