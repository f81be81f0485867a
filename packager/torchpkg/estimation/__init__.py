"""Latency from shapes alone: one cost engine, behind an ONNX reader and a language for kernels."""
