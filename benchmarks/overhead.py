"""What a call costs beyond the model, and whether memory stays flat over 100,000 calls.

    python benchmarks/overhead.py NATIVE_SDK

The peer is the same model called through Python TorchScript, in a process of its own.
"""

import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import psutil

import torchpkg

CALLS = 100_000
DIGIT = Path(__file__).parent.parent / "examples/digit/digit.pt"
# A model that returns its argument: all that is measured is overhead.
PEER = f"""
import sys, timeit, torch
module = torch.jit.ScriptModule()
module.define("def forward(self, x):\\n  return x\\n")
module.save(sys.argv[1])
module, x = torch.jit.load(sys.argv[1]), torch.zeros(1)
with torch.inference_mode():
    print(min(timeit.repeat(lambda: module(x), number={CALLS}, repeat=3)))
"""


def report_overhead(sdk: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "identity.pt")
        seconds = float(subprocess.check_output([sys.executable, "-W", "ignore", "-c", PEER, model]))
        runner = torchpkg.Runner(model, sdk)
    peer, x = 1e6 * seconds / CALLS, np.zeros(1, np.float32)
    from_python = 1e6 * min(timeit.repeat(lambda: runner.run(x), number=CALLS, repeat=3)) / CALLS
    in_cpp = 1000 * runner.bench(x, iterations=CALLS)["latency_ms"]["mean"]
    print(f"Python TorchScript: {peer:.2f} us a call")
    for name, cost in {"--bench loop": in_cpp, "Runner.run, NumPy in and out": from_python}.items():
        print(f"{name}: {cost:.2f} us a call ({cost / peer:.2f}x the peer)")


def report_memory(sdk: str) -> None:
    runner, process = torchpkg.Runner(DIGIT, sdk), psutil.Process()
    # Batches of changing size, large enough to use the buffer pool.
    batches = [np.ones((size, 1, 8, 8), np.float32) for size in (16, 1, 9, 24)]

    def megabytes_after(calls: int) -> float:
        for number in range(calls):
            runner.run(batches[number % len(batches)])
        return process.memory_info().rss / 1e6

    early, late = megabytes_after(1000), megabytes_after(CALLS)
    print(
        f"Resident memory: {early:.1f} MB after 1,000 calls, {late:.1f} MB after {CALLS:,} more ({late / early:.3f}x)"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report_overhead(sys.argv[1])
    report_memory(sys.argv[1])
