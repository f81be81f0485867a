"""Calls a peer on one thread, in the peer's own Python. It prints a report, which has the answer.

With --seconds, it times calls. With --warmups, it marks one call for the cycle model to count, and prints the memory
map too. With no warm-up, it counts from before the peer's import.
"""

import argparse
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

START_COUNTING, STOP_COUNTING = 2_000_000_001, 2_000_000_002  # as in arm_model/marker.h


def mark(descriptor: int) -> None:
    try:  # noqa: SIM105 (a context manager's own code would be counted)
        os.close(descriptor)
    except OSError:
        pass


def median_milliseconds(call: Callable[[], object], seconds: float) -> float:
    for _ in range(3):
        call()
    times: list[float] = []
    while sum(times) < seconds or len(times) < 10:
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("packages", "peer", "precision"):
        parser.add_argument(name)
    parser.add_argument("--files", nargs="+", required=True)
    parser.add_argument("--inputs", nargs="+", required=True)
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--warmups", type=int, default=0)
    given = parser.parse_args()
    sys.path[:0] = [str(Path(given.packages).absolute()), str(Path(__file__).parent)]
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", ORT_DISABLE_TELEMETRY="1")
    import numpy as np

    inputs = [np.load(path) for path in given.inputs]
    mark(START_COUNTING)
    call = import_module(f"call_{given.peer}").load(given.files, inputs, given.precision)
    for _ in range(given.warmups):
        call()
        mark(START_COUNTING)
    answer = call()
    mark(STOP_COUNTING)
    maps = [Path(path).read_text() for path in ("/proc/self/maps", "/proc/thread-self/smaps")]
    report = {"answer": np.asarray(answer, np.float32).ravel().tolist()}
    if given.seconds is None:
        print(json.dumps(report), *maps, sep="\n")
    else:
        print(json.dumps({**report, "p50_ms": median_milliseconds(call, given.seconds)}))


if __name__ == "__main__":
    main()
