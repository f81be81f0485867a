"""What the executor and lowering cost, each as a ratio to a peer in the same run. The machine must be otherwise idle.

    pip install '.[benchmarks]' && python benchmarks/engine.py NATIVE_SDK [--against OTHER_SDK] [--only TABLE]...

Each figure comes from the SDK's own torchrun-cpp, in a process of its own, so the other SDK may be of any release.
"""

import json
import multiprocessing
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click
from workloads import FOLDER, SIZES, workload

from torchpkg.comparison.ratios import speedup
from torchpkg.sdk.folder import RUNNER_PROGRAM
from torchpkg.system import process

Arguments = Sequence[str | Path]
Rows = Iterator[tuple[str, ...]]

ROUNDS = 7
CHAIN = 1000
CACHE = 1024


def save_model(name: str, count: int, path: Path) -> None:
    import torch
    import transformers as hub
    from torch import nn

    torch.manual_seed(0)
    if name == "decoder":
        model = hub.AutoModelForCausalLM.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct", dtype=torch.float32)
        model.generation_config = hub.GenerationConfig(
            use_cache=True, cache_implementation="static", cache_config={"batch_size": 1, "max_cache_len": count}
        )
        torch.export.save(hub.convert_and_export_with_cache(model.eval()), path)
        return
    stages: dict[str, tuple[Callable[[], list[nn.Module]], tuple[int, ...]]] = {
        "linear": (lambda: [nn.Linear(8, 8)], (1, 8)),
        "softmax": (lambda: [nn.Softmax(1)], (1, 8)),
        "convolution": (lambda: [nn.Conv2d(8, 8, 3, padding=1), nn.BatchNorm2d(8), nn.ReLU()], (1, 8, 8, 8)),
    }
    stage, shape = stages[name]
    chain = nn.Sequential(*(layer for _ in range(count) for layer in stage())).eval()
    torch.jit.trace(chain, torch.ones(shape), check_trace=False).save(path)


def made(name: str, count: int) -> Path:
    path = FOLDER / f"{name}-{count}.{'pt2' if name == 'decoder' else 'pt'}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(save_model, name, count, path).result()
    return path


def full_size(name: str) -> Arguments:
    model = workload(name, full_size=True)
    return [model.script, *(f"--input={path}" for path in model.inputs)]


def bench(sdk: Path, *arguments: str | Path) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(process.run([sdk / RUNNER_PROGRAM, *arguments, "--bench", "--json"]).stdout)
    return report


def alternating(first: Callable[[], float], second: Callable[[], float]) -> tuple[str, str, str]:
    """The median of each, and the first over the second with its interval."""
    rounds = [[each() for each in (first, second)[::order]][::order] for order in ([1, -1] * ROUNDS)[:ROUNDS]]
    ours, theirs = zip(*rounds, strict=True)
    return f"{statistics.median(ours):.3g}", f"{statistics.median(theirs):.3g}", str(speedup(ours, theirs))


def median_ms(sdk: Path, *arguments: str | Path) -> Callable[[], float]:
    return lambda: float(bench(sdk, *arguments, "--duration=0.7")["latency_ms"]["p50"])


def latency(sdk: Path, other: Path) -> Rows:
    yield "Model, on 2 threads", "ms", "The other SDK's", "Ratio"
    for name in SIZES:
        yield name, *alternating(*(median_ms(each, *full_size(name), "--threads=2") for each in (sdk, other)))


def neighbours(sdk: Path, _: Path) -> Rows:
    def mean_ms(workers: int, *arguments: str | Path) -> float:
        with ThreadPoolExecutor(workers) as pool:
            reports = pool.map(lambda _: bench(sdk, *arguments, "--warmup=5", "--duration=3"), range(workers))
            return float(max(report["latency_ms"]["mean"] for report in reports))

    def ratio(workers: int, name: str) -> str:
        return f"{mean_ms(workers, *full_size(name)) / mean_ms(workers, *full_size(name), '--threads=1'):.2f}x"

    yield "Default threads over one thread", "Beside a second worker", "Beside a busy process"
    for name in SIZES:
        with process.running([sys.executable, "-c", "while True: pass"]) as busy:
            beside_process = ratio(1, name)
            busy.kill()
        yield name, ratio(2, name), beside_process


def memory(sdk: Path, _: Path) -> Rows:
    yield "Peak memory to the first answer", "MB", "Plain libtorch's", "Ratio"
    for name, arguments in (("ResNet-50", full_size("ResNet-50")), ("SmolLM2-135M", [made("decoder", CACHE)])):
        ours, plain = (peak_megabytes(sdk, *arguments, f"--optimize={mode}") for mode in ("auto", "none"))
        yield name, f"{ours:.0f}", f"{plain:.0f}", f"{ours / plain:.2f}x"


def peak_megabytes(sdk: Path, *arguments: str | Path) -> float:
    """Of a command that makes one call, as Linux reports it to the parent."""
    script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    script += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    return int(process.run([sys.executable, "-c", script, sdk / RUNNER_PROGRAM, *arguments]).stdout) * 1024 / 1e6


def optimising(sdk: Path, _: Path) -> Rows:
    def milliseconds(path: Path) -> Callable[[], float]:
        return lambda: json.loads(process.run([sdk / RUNNER_PROGRAM, path, "--json"]).stdout)["optimize_ms"]

    yield "Time to optimise", f"ms for {CHAIN}", f"For {CHAIN // 10}", "Ratio"
    for name in ("linear", "convolution"):
        yield name, *alternating(*(milliseconds(made(name, count)) for count in (CHAIN, CHAIN // 10)))


def steps(sdk: Path, _: Path) -> Rows:
    yield f"A chain of {CHAIN} tiny layers", "Microseconds for each", "Plain libtorch's", "Ratio"
    for name in ("linear", "softmax"):
        arguments = (made(name, CHAIN), "--threads=1")
        yield name, *alternating(*(median_ms(sdk, *arguments, f"--optimize={mode}") for mode in ("auto", "none")))


TABLES = {table.__name__: table for table in (latency, neighbours, memory, optimising, steps)}


@click.command(help=__doc__)
@click.argument("sdk", type=click.Path(exists=True, path_type=Path))
@click.option("--against", type=click.Path(exists=True, path_type=Path), help="The peer in the table of latencies.")
@click.option("--only", multiple=True, type=click.Choice(list(TABLES)))
def main(sdk: Path, against: Path | None, only: list[str]) -> None:
    if "latency" in only and not against:
        raise click.UsageError("The table of latencies needs --against.")
    for name in only or [name for name in TABLES if against or name != "latency"]:
        for number, row in enumerate(TABLES[name](sdk, against or sdk)):
            print("| " + " | ".join(row) + " |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)
        print()


if __name__ == "__main__":
    main()
