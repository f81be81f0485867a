"""ONNX Runtime for a benchmark's own process, with its telemetry off."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before it is loaded

import onnxruntime
from onnxruntime import quantization

__all__ = ["onnxruntime", "quantization"]
