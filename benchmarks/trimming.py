"""A bundle that is trimmed to ResNet-50 and MiniLM, beside the untrimmed one and ONNX Runtime.

    pip install '.[benchmarks]' && python benchmarks/trimming.py SDK [--core NAME] [--model NAME]...

The SDK must have been compiled from source. Cycles are modelled, as in cycles.py, and are not times.
"""

import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click
from arm_model import tools
from arm_model.cores import CORES, Core
from arm_model.pricing import price
from arm_model.tracing import trace_onnxruntime, trace_runner
from workloads import SIZES, Workload, workload

import torchpkg
from torchpkg.system.process import usable_cores
from torchpkg.trimming.run import trim_cache

MEASURES = ("a call, million cycles", "to the first answer, million cycles", "resident memory, MB")


def megabytes(files: list[Path]) -> float:
    return sum(path.stat().st_size for path in files if path.is_file()) / 1e6


def measure(model: Workload, core: Core, bundle: torchpkg.Sdk | None) -> tuple[float, float, float]:
    if bundle:
        trace = partial(trace_runner, bundle, core.emulated, model.script, model.inputs, "precision=fp32")
    else:
        trace = partial(trace_onnxruntime, core.emulated, model.onnx, model.inputs)
    steady, cold = trace(), trace(cold=True)
    call, start = (sum(cost.cycles for cost in price(each, core)) / 1e6 for each in (steady, cold))
    return call, start, steady.resident_bytes / 1e6


def row(label: str, trimmed: float, whole: float, peer: float) -> str:
    return f"| {label} | {trimmed:.1f} | {whole:.1f} | {peer:.1f} | {trimmed / whole:.2f}x | {trimmed / peer:.2f}x |"


@click.command(help=__doc__)
@click.argument("sdk", type=click.Path(exists=True, path_type=Path))
@click.option("--core", type=click.Choice(list(CORES)), default="kunpeng920")
@click.option("--model", "names", multiple=True, type=click.Choice(list(SIZES)), default=["ResNet-50", "MiniLM"])
def main(sdk: Path, core: str, names: list[str]) -> None:
    models = [workload(name, full_size=False) for name in names]
    spec = partial(torchpkg.BundleSpec, programs=[Path("torchrun-cpp")], sdk=sdk)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(usable_cores()) as pool:
        whole = torchpkg.bundle(spec(output=Path(folder, "whole")))
        shutil.rmtree(trim_cache(), ignore_errors=True)  # so that the first time is a first time
        for count in range(1, len(models) + 1):
            started, scripts = time.monotonic(), [model.script for model in models[:count]]
            trimmed = torchpkg.bundle(spec(output=Path(folder, "trimmed"), trim_to=scripts))
            print(f"Trimming to {' and '.join(names[:count])}, with the checks: {time.monotonic() - started:.0f} s")

        print("\n| | Trimmed | Untrimmed | ONNX Runtime | Over untrimmed | Over ONNX Runtime |\n" + "|---" * 6 + "|")
        sizes = [megabytes(list((bundle.path / "lib").rglob("*"))) for bundle in (trimmed, whole)]
        print(
            row(
                "Libraries, MB",
                *sizes,
                megabytes(list(tools.packages_for(torchpkg.Arch.ARM64).rglob("libonnxruntime.so*"))),
            )
        )
        for model in models:
            figures = pool.map(partial(measure, model, CORES[core]), (trimmed, whole, None))
            for label, *values in zip(MEASURES, *figures, strict=True):
                print(row(f"{model.name}: {label}", *values), flush=True)


if __name__ == "__main__":
    main()
