"""ONNX as it is, or through ONNX Runtime's own quantisation."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from workloads import Workload

from peers.in_process import quantization


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, model: Path, samples: Iterable[Path]) -> None:
        name = onnx.load(model).graph.input[0].name
        self._left = ({name: np.load(path)} for path in samples)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._left, None)


def calibrate(model: Path, samples: Iterable[Path], target: Path) -> None:
    quantization.quant_pre_process(model, target, skip_symbolic_shape=True)
    quantization.quantize_static(target, target, _Samples(model, samples), per_channel=True)


def convert(model: Workload, precision: str, folder: Path) -> None:
    target = folder / "model.onnx"
    if precision == "fp32":
        shutil.copy(model.onnx, target)
    elif precision == "int8":
        # One scale for each matrix is faster. It costs the LSTM nothing, but gives MiniLM a wrong answer.
        per_channel = model.name != "LSTM"
        quantization.quantize_dynamic(model.onnx, target, ["MatMul", "LSTM"], per_channel=per_channel)
    else:
        calibrate(model.onnx, model.samples(), target)
