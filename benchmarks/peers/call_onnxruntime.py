"""Calls ONNX Runtime."""

from collections.abc import Callable

import numpy as np
import onnxruntime


def load(files: list[str], inputs: list[np.ndarray], precision: str) -> Callable[[], np.ndarray]:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(files[0], options)
    named = {wanted.name: array for wanted, array in zip(session.get_inputs(), inputs, strict=True)}
    return lambda: session.run(None, named)[0]
