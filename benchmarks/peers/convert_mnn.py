"""ONNX to MNN."""

from pathlib import Path

import _tools  # the native converter. MNN.tools, its wrapper, uploads logs
from workloads import Workload


def convert(model: Workload, precision: str, folder: Path) -> None:
    target = folder / "model.mnn"
    files = ["--modelFile", str(model.onnx), "--MNNModel", str(target)]
    # Its default for an LSTM is a loop, which gives a wrong answer for ours.
    _tools.mnnconvert(["mnnconvert", "-f", "ONNX", *files, "--useOriginRNNImpl"])
    if not target.exists():
        raise SystemExit("MNN's converter wrote no file")
