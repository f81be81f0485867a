"""The time from start to first answer, and steady memory, against plain libtorch: full size, 2 threads.

pip install '.[benchmarks]' && python benchmarks/startup.py NATIVE_SDK [MODEL...]
"""

import statistics
import sys
import time

import numpy as np
import psutil
from workloads import SIZES, Workload, workload

import torchpkg
from torchpkg.sdk.folder import RUNNER_PROGRAM
from torchpkg.system import process

THREADS = 2
ROUNDS = 9
CALLS = 30
MODES = ("auto", "none")


def seconds_to_answer(sdk: torchpkg.Sdk, model: Workload, optimize: str) -> float:
    """Of the whole command."""
    inputs = [f"--input={path}" for path in model.inputs]
    started = time.perf_counter()
    process.run([sdk.path / RUNNER_PROGRAM, model.script, *inputs, f"--threads={THREADS}", f"--optimize={optimize}"])
    return time.perf_counter() - started


def steady_megabytes(sdk: torchpkg.Sdk, model: Workload, optimize: str) -> float:
    """Resident, between calls, in a process of its own."""
    before = set(psutil.Process().children())
    with torchpkg.Runner(model.script, sdk, threads=THREADS, optimize=optimize, isolate=True) as runner:
        (child,) = set(psutil.Process().children()) - before
        arrays, sizes = [np.load(path) for path in model.inputs], []
        for _ in range(CALLS):
            runner.run(*arrays)
            sizes.append(child.memory_info().rss / 1e6)
    return statistics.median(sizes[CALLS // 2 :])


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sdk = torchpkg.Sdk.open(sys.argv[1])
    print("| Model | To the first answer, s | Over plain libtorch's | Steady memory, MB | Over plain libtorch's |")
    print("|---" * 5 + "|")
    for name in sys.argv[2:] or SIZES:
        model = workload(name, full_size=True)
        memory, plain_memory = (steady_megabytes(sdk, model, mode) for mode in MODES)
        rounds = [[seconds_to_answer(sdk, model, mode) for mode in MODES] for _ in range(ROUNDS)]
        seconds, ratio = statistics.median(a for a, _ in rounds), statistics.median(a / b for a, b in rounds)
        print(f"| {name} | {seconds:.2f} | {ratio:.2f}x | {memory:.0f} | {memory / plain_memory:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
