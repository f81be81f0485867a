"""A program that calls torchpkg::optimize, against the runner's own loop. Interleaved: batch 1, full size, 2 threads.

pip install '.[benchmarks]' && python benchmarks/library.py NATIVE_SDK [MODEL...]
"""

import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from workloads import SIZES, Workload, workload

import torchpkg
from torchpkg.comparison.ratios import speedup

THREADS = 2
ROUNDS = 61
CALLS = 9
# In a process of its own, since the runner cannot share one with Python's torch.
SAVE_INPUTS = """
import sys, numpy, torch
holder = torch.nn.Module()
for number, path in enumerate(sys.argv[2:]):
    holder.register_buffer(f"input_{number}", torch.from_numpy(numpy.load(path)))
torch.jit.script(holder).save(sys.argv[1])
"""


def compile_program(sdk: torchpkg.Sdk, folder: Path) -> Path:
    (folder / "sdk").symlink_to(sdk.path)
    environment = {**os.environ, "PKG_CONFIG_PATH": str(folder / "sdk/lib/pkgconfig")}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "torchrun"], env=environment, text=True)
    source = Path(__file__).with_suffix(".cpp")
    subprocess.run(["g++", "-O2", source, *shlex.split(flags), "-o", folder / "library"], check=True)
    return folder / "library"


def race(sdk: torchpkg.Sdk, program: Path, model: Workload) -> dict[str, list[float]]:
    inputs = program.with_name("inputs.pt")
    subprocess.run([sys.executable, "-W", "ignore", "-c", SAVE_INPUTS, inputs, *model.inputs], check=True)
    runner, arrays = torchpkg.Runner(model.script, sdk, threads=THREADS), [np.load(path) for path in model.inputs]
    command = [str(each) for each in (program, model.script, inputs, THREADS, CALLS)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def in_the_program() -> float:
            assert child.stdin and child.stdout
            print(file=child.stdin, flush=True)
            return float(child.stdout.readline())

        def in_the_runner() -> float:
            return float(runner.bench(*arrays, warmup=1, iterations=CALLS)["latency_ms"]["p50"])

        turns, order = {"library": in_the_program, "runner": in_the_runner}, random.Random(0)
        times: dict[str, list[float]] = {who: [] for who in turns}
        for _ in range(1 + ROUNDS):
            for who in order.sample(list(turns), len(turns)):
                time.sleep(0.15)  # the previous contender's threads spin for a while
                times[who].append(turns[who]())
    return {who: each[1:] for who, each in times.items()}


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sdk = torchpkg.Sdk.open(sys.argv[1])
    print("| Model | Runner, ms | The library's latency over the runner's |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        program = compile_program(sdk, Path(folder))
        for name in sys.argv[2:] or SIZES:
            times = race(sdk, program, workload(name, full_size=True))
            ratio = speedup(times["library"], times["runner"])
            print(f"| {name} | {statistics.median(times['runner']):.2f} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
