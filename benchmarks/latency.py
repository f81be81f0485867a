"""The runner against plain libtorch and ONNX Runtime on the real clock, interleaved: batch 1, full size, 2 threads.

pip install '.[benchmarks]' && python benchmarks/latency.py NATIVE_SDK [MODEL...]
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from peers.in_process import onnxruntime
from workloads import FULL_SIZE_ONLY, SIZES, Workload, workload

import torchpkg
from torchpkg.comparison.ratios import speedup
from torchpkg.runner.answers import agreement, relative_error

THREADS = 2
ROUNDS = 21
CALLS = 9


def contenders(sdk: str, model: Workload) -> dict[str, Callable[[], object]]:
    arrays = [np.load(path) for path in model.inputs]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(model.onnx, options)
    named = {wanted.name: array for wanted, array in zip(session.get_inputs(), arrays, strict=True)}

    def runner(**settings: str) -> Callable[[], object]:
        return partial(torchpkg.Runner(model.script, sdk, threads=THREADS, **settings).run, *arrays)

    return {
        "plain": runner(optimize="none"),
        "peer": lambda: session.run(None, named)[0],
        "ours": runner(),
        "int8": runner(precision="int8"),
    }


def one_turn(call: Callable[[], object]) -> float:
    time.sleep(0.15)  # the previous contender's threads spin for a while
    call()
    times = []
    for _ in range(CALLS):
        started = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    order = random.Random(0)
    print(f"libtorch {torchpkg.Sdk.open(sys.argv[1]).manifest.torch_version}, ONNX Runtime {onnxruntime.__version__}\n")
    print("| Model | Ours, ms | Over plain libtorch | Over ONNX Runtime | int8 over our fp32 | int8's relative error |")
    print("|---" * 6 + "|")
    for name in sys.argv[2:] or [*SIZES, *FULL_SIZE_ONLY]:
        model = workload(name, full_size=True)
        calls = contenders(sys.argv[1], model)
        answers = {who: [call() for _ in range(4)][-1] for who, call in calls.items()}
        for who in ("plain", "peer", "ours"):
            if not agreement(answers[who], model.expected()).agrees:
                sys.exit(f"{who} gives another answer than Python's PyTorch on {name}")
        times: dict[str, list[float]] = {who: [] for who in calls}
        for _ in range(ROUNDS):
            for who in order.sample(list(calls), len(calls)):  # nobody always follows the same contender
                times[who].append(one_turn(calls[who]))
        ratios = [speedup(times[a], times[b]) for a, b in (("plain", "ours"), ("peer", "ours"), ("ours", "int8"))]
        error = relative_error(answers["int8"], model.expected())
        print(
            f"| {name} | {statistics.median(times['ours']):.2f} |",
            *(f"{r} |" for r in ratios),
            f"{error:.2g} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
