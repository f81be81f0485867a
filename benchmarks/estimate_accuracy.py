"""Estimates against measurements, on this machine. It calibrates first, and calibration sees none of the models.

pip install '.[benchmarks]' && python benchmarks/estimate_accuracy.py NATIVE_SDK [FOLDER]
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from exports import BATCHES, MODELS, exported

from torchpkg import Sdk

THREADS = (1, 2)


def report(*command: object) -> dict:
    return json.loads(subprocess.run([*map(str, command), "--json"], stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sdk, folder = Sdk.open(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else "build/models")
    models = {name: exported(name, folder) for name in MODELS}
    torchpkg, chip, started = [sys.executable, "-m", "torchpkg"], folder / "this.toml", time.monotonic()
    report(*torchpkg, "calibrate", "--sdk", sdk.path, "-o", chip)
    print(f"Calibration took {time.monotonic() - started:.0f} s.\n")
    cases = [(batch, threads) for batch in BATCHES for threads in THREADS]
    print(f"| Model | {' | '.join(f'Batch {b}, {t} thread(s)' for b, t in cases)} |\n|---|{'---|' * len(cases)}")
    errors, inside = [], 0
    for name, (stem, shapes) in models.items():
        cells = []
        for batch, threads in cases:
            common = [f"--threads={threads}", *(f"--input={batch}x{shape}" for shape in shapes.values())]
            output = folder / "estimate"
            estimate = report(*torchpkg, "estimate", stem.with_suffix(".onnx"), "--chip", chip, "-o", output, *common)
            if not estimate["complete"]:
                sys.exit(f"{name} has operators without a cost: {estimate['uncosted'][:3]}")
            length = ["--warmup=1", "--duration=2"]
            ran = report(sdk.path / "bin/torchrun-cpp", stem.with_suffix(".pt"), "--bench", *length, *common)
            measured = ran["latency_ms"]["p50"]
            errors.append(estimate["latency_ms"] / measured - 1)
            inside += estimate["range_ms"]["low"] <= measured <= estimate["range_ms"]["high"]
            cells.append(f"{estimate['latency_ms']:.0f} / {measured:.0f} ({errors[-1]:+.0%})")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    median, worst = statistics.median(map(abs, errors)), max(errors, key=abs)
    print(f"\nMedian error {median:.0%}, worst {worst:+.0%}; {inside} of {len(errors)} are within the stated range.")


if __name__ == "__main__":
    main()
