"""ONNX as it is, or through ONNX Runtime's own quantisation."""

import shutil
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization
from workloads import Workload


class _Samples(quantization.CalibrationDataReader):
    def __init__(self, model: Workload) -> None:
        name = onnx.load(model.onnx).graph.input[0].name
        self._left = ({name: np.load(path)} for path in model.samples())

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._left, None)


def convert(model: Workload, precision: str, folder: Path) -> None:
    target = folder / "model.onnx"
    if precision == "fp32":
        shutil.copy(model.onnx, target)
    elif precision == "int8":
        quantization.quantize_dynamic(model.onnx, target, op_types_to_quantize=["MatMul", "LSTM"])
    else:
        quantization.quant_pre_process(model.onnx, "prepared.onnx", skip_symbolic_shape=True)
        quantization.quantize_static("prepared.onnx", target, _Samples(model), per_channel=True)
