"""Calls OpenVINO."""

import sys
from collections.abc import Callable

import numpy as np


def load(files: list[str], inputs: list[np.ndarray], precision: str) -> Callable[[], np.ndarray]:
    sys.modules["openvino.tools.ovc"] = None  # keeps it from importing its converter, which has telemetry
    import openvino

    options = {
        "INFERENCE_NUM_THREADS": 1,
        "NUM_STREAMS": 1,
        "PERFORMANCE_HINT": "LATENCY",
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_PRECISION_HINT": "f16" if precision == "fp16" else "f32",
    }
    request = openvino.Core().compile_model(files[0], "CPU", options).create_infer_request()
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)[0]
