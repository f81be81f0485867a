"""Calls ExecuTorch through executorch_bridge.cpp, since its own Python module needs PyTorch."""

import ctypes
from collections.abc import Callable
from importlib.metadata import distribution

import numpy as np

# Loading a backend or a set of kernels registers it.
_LIBRARY_SUFFIXES = ("", "_threadpool", "_backend_xnnpack", "_kernels_optimized", "_kernels_quantized")


def load(files: list[str], inputs: list[np.ndarray], precision: str) -> Callable[[], np.ndarray]:
    program, bridge_file = files
    for suffix in _LIBRARY_SUFFIXES:
        library = distribution("executorch").locate_file(f"executorch/lib/libexecutorch{suffix}.so")
        ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    bridge = ctypes.CDLL(bridge_file)
    addresses = (ctypes.c_void_p * len(inputs))(*(array.ctypes.data for array in inputs))
    bridge.open_program.restype = ctypes.c_int64
    size = bridge.open_program(program.encode(), addresses)
    if size < 0:
        raise SystemExit("ExecuTorch cannot load the model")
    answer = np.empty(size, np.float32)
    destination = answer.ctypes.data_as(ctypes.c_void_p)

    def call() -> np.ndarray:
        if bridge.run_program(destination):
            raise SystemExit("ExecuTorch cannot run the model")
        return answer

    return call
