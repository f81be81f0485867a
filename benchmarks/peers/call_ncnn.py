"""Calls ncnn."""

from collections.abc import Callable

import ncnn
import numpy as np


def load(files: list[str], inputs: list[np.ndarray], precision: str) -> Callable[[], np.ndarray]:
    net = ncnn.Net()
    net.opt.num_threads, net.opt.use_vulkan_compute, net.opt.use_bf16_storage = 1, False, False
    net.opt.use_fp16_packed = net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = precision == "fp16"
    graph, weights = files
    if net.load_param(graph) or net.load_model(weights):
        raise SystemExit("ncnn cannot load the model")
    # It has no batch axis, and no 64-bit integers.
    arrays = [each[0].astype(np.int32 if each.dtype == np.int64 else each.dtype) for each in inputs]

    def call() -> np.ndarray:
        with net.create_extractor() as extractor:
            for number, array in enumerate(arrays):
                extractor.input(f"in{number}", ncnn.Mat(array))
            status, answer = extractor.extract("out0")
            if status:
                raise SystemExit("ncnn cannot run the model")
            return answer.numpy().copy()

    return call
