"""Modelled cycles of one inference on one ARM64 core: our saved plan, plain libtorch, and the best of five peers.

    pip install '.[benchmarks]' && python benchmarks/cycles.py

It installs what it lacks, and needs no ARM machine. These are not times: docs/performance.md says what the model
cannot see. With one model and one core, it also lists the costliest code. With --against, it compares two SDKs.
"""

from pathlib import Path

import click
from arm_model.cases import ENGINES, Case
from arm_model.cores import CORES
from arm_model.naming import costliest
from arm_model.pricing import price
from arm_model.tables import Contenders, print_against, print_tables
from arm_model.tracing import Trace, trace_plan, trace_runner
from peers.catalog import CALIBRATED, PEERS
from workloads import FOLDER, FROM_TORCHVISION, SIZES, Workload, workload

import torchpkg
from torchpkg.system.process import usable_cores

_ALL_MODELS = (*SIZES, *FROM_TORCHVISION)
_USUAL_MODELS = ("MiniLM", "ResNet-50", "MobileNetV2", "LSTM")
# The lower precisions that the whole table shows, each on cores that have instructions for it.
LOWER_PRECISIONS = {
    "int8": (_USUAL_MODELS, ("kunpeng920", "neoverse-v1", "cortex-a72")),
    "fp16": (_USUAL_MODELS, ("kunpeng920", "neoverse-n1")),
    "bf16": (_USUAL_MODELS, ("neoverse-v2",)),
}
_USUAL = {
    "fp32": (_ALL_MODELS, tuple(CORES)),
    **LOWER_PRECISIONS,
    CALIBRATED: (("ResNet-50", "MobileNetV2"), ("kunpeng920",)),
}
_CAN_BE_CALIBRATED = ("ResNet-50", "MobileNetV2", "Detector")  # their samples can be drawn at random


def cases_of(models: list[Workload], cores: list[str], wanted: str | None) -> list[Case]:
    return [
        Case(model, CORES[core], precision)
        for precision, (usual_models, usual_cores) in _USUAL.items()
        for core in cores
        for model in models
        if precision == wanted or (not wanted and core in usual_cores and model.name in usual_models)
        if precision != CALIBRATED or model.name in _CAN_BE_CALIBRATED
    ]


def trace_of_file(sdk: torchpkg.Sdk, file: Path, core: str, engine: str, precision: str) -> Trace:
    cpu = CORES[core].emulated
    if engine in PEERS or precision == CALIBRATED:
        raise click.UsageError("--file is for the runner or plain libtorch. To calibrate, save a plan and name that.")
    if file.suffix == ".plan":
        return trace_plan(sdk, cpu, file, [], cold=False, named=True)
    return trace_runner(sdk, cpu, file, [], "optimize=none" if engine == "libtorch" else f"precision={precision}")


def print_costliest(trace: Trace, core: str) -> None:
    costs = price(trace, CORES[core])
    print(f"\nThe costliest of {sum(cost.cycles for cost in costs) / 1e6:.2f}M modelled cycles on {CORES[core].title}:")
    print(*costliest(costs, trace.memory_map, 15), sep="\n")


@click.command(help=__doc__)
@click.option("--sdk", type=click.Path(exists=True), help="An arm64 SDK. Default: the default one is built.")
@click.option("--against", type=click.Path(exists=True), help="Another arm64 SDK, in the peers' place.")
@click.option("--model", "names", multiple=True, type=click.Choice(_ALL_MODELS), default=list(SIZES))
@click.option("--core", "cores", multiple=True, type=click.Choice(list(CORES)), default=list(CORES))
@click.option("--precision", type=click.Choice(list(_USUAL)), help=f"{CALIBRATED} is int8 with --calibrate.")
@click.option("--peer", "peers", multiple=True, type=click.Choice(list(PEERS)), default=list(PEERS))
@click.option("--only-ours", is_flag=True, help="Leave the peers and plain libtorch out.")
@click.option("--unsaved", is_flag=True, help="Run the model's own file in place of its plan.")
@click.option("--costliest", "engine", type=click.Choice(ENGINES), help="Whose code to list. Default: ours.")
@click.option("--file", type=click.Path(exists=True, path_type=Path), help="List the code of your own model or plan.")
@click.option("--jobs", type=click.IntRange(1), default=usable_cores(), help="Default: one for each core.")
def main(
    sdk: str | None,
    against: str | None,
    names: list[str],
    cores: list[str],
    precision: str | None,
    peers: list[str],
    only_ours: bool,
    unsaved: bool,
    engine: str | None,
    file: Path | None,
    jobs: int,
) -> None:
    default = torchpkg.BuildSpec(arch="arm64", output=FOLDER.with_name("cycles-sdk"))
    opened = torchpkg.Sdk.open(sdk) if sdk else torchpkg.build(default)
    ours = "unsaved" if unsaved else "ours"
    engine = engine or ours
    if file:
        print_costliest(trace_of_file(opened, file, cores[0], engine, precision or "fp32"), cores[0])
        return
    models = [workload(name, full_size=False, masked=False) for name in names]
    cases = [case for case in cases_of(models, cores, precision) if not (unsaved and case.precision == CALIBRATED)]
    if not cases:
        raise click.UsageError(f"Only plans of {', '.join(_CAN_BE_CALIBRATED)} are calibrated.")
    if engine in PEERS and not PEERS[engine].takes_part(names[0], cases[0].precision):
        raise click.UsageError(f"{PEERS[engine].title} does not run {names[0]} in {cases[0].precision} here.")
    contenders = Contenders(opened, ours, not only_ours, [] if only_ours else list(peers))
    if against:
        print_against(contenders, torchpkg.Sdk.open(against), cases, jobs)
    else:
        print_tables(contenders, cases, jobs)
    if len(names) == len(cores) == 1:
        print_costliest(cases[0].trace(opened, engine, named=True), cores[0])


if __name__ == "__main__":
    main()
