"""The peers: what to install for each, and in which precisions it takes part."""

from collections.abc import Mapping
from dataclasses import dataclass

CALIBRATED = "calibrated"  # int8 whose activations have fixed scales. Plain int8 finds them in each call


@dataclass(frozen=True)
class Peer:
    name: str
    title: str
    wheel: str
    # For each precision that it runs in, that of the file which it is given.
    files: Mapping[str, str]
    # Its converter's, for this machine. They come without their dependencies, some of which are telemetry.
    converter_wheels: tuple[str, ...] = ()

    def takes_part(self, model: str, precision: str) -> bool:
        # Dynamic quantisation is meant for transformers and recurrent models.
        return precision in self.files and (precision != "int8" or model in ("MiniLM", "LSTM"))


_HALVED_ON_LOADING = {"fp32": "fp32", "fp16": "fp32"}
_QUANTISED = {"int8": "int8", CALIBRATED: CALIBRATED}
PEERS = {
    peer.name: peer
    for peer in (
        Peer("ncnn", "ncnn", "ncnn==1.0.20261020", _HALVED_ON_LOADING, ("pnnx==20261020",)),
        Peer("mnn", "MNN", "mnn==3.6.1", _HALVED_ON_LOADING, ("mnn==3.6.1",)),
        Peer("openvino", "OpenVINO", "openvino==2026.5.1", _HALVED_ON_LOADING),
        Peer(
            "executorch",
            "XNNPACK",
            "executorch==1.6.0",
            {"fp32": "fp32", "fp16": "fp16", **_QUANTISED},
            # An exporter works with one release of PyTorch, and this one with 2.13. Later runtimes read its files.
            ("executorch==1.4.1", "torchao==0.18.0", "pandas==3.1.2", "tabulate==0.10.0", "ruamel.yaml==0.19.1"),
        ),
        Peer("onnxruntime", "ONNX Runtime", "onnxruntime==1.32.0", {"fp32": "fp32", **_QUANTISED}),
    )
}
