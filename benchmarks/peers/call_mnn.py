"""Calls MNN, on a model of one input."""

from collections.abc import Callable

import MNN  # never MNN.tools, which uploads logs
import numpy as np


def load(files: list[str], inputs: list[np.ndarray], precision: str) -> Callable[[], np.ndarray]:
    interpreter = MNN.Interpreter(files[0])
    options = {"backend": "CPU", "numThread": 1, "precision": "low" if precision == "fp16" else "high"}
    session = interpreter.createSession(options)
    inside, result = interpreter.getSessionInput(session), interpreter.getSessionOutput(session)

    def on_host(array: np.ndarray) -> MNN.Tensor:
        kind = MNN.Halide_Type_Int if array.dtype == np.int32 else MNN.Halide_Type_Float
        return MNN.Tensor(array.shape, kind, array, MNN.Tensor_DimensionType_Caffe)

    (array,) = inputs
    given = on_host(array.astype(np.int32) if array.dtype == np.int64 else array)
    answer = on_host(np.zeros(result.getShape(), np.float32))

    def call() -> np.ndarray:
        inside.copyFrom(given)
        if interpreter.runSession(session):
            raise SystemExit("MNN cannot run the model")
        result.copyToHostTensor(answer)
        return answer.getNumpyData()

    return call
