"""Five kinds of model, as TorchScript and as ONNX: small for the cycle model, and full-size for the clock."""

import json
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent.parent / "build" / "models"
# The side of an image, or the length of a sequence: small, then full-size.
SIZES = {
    "MiniLM": (16, 128),
    "ResNet-50": (96, 224),
    "MobileNetV2": (128, 224),
    "Detector": (160, 640),
    "LSTM": (20, 100),
}
TEXT = "People who deploy inference on ARM servers compile the library for hours and copy folders that break. " * 9


@dataclass(frozen=True)
class Workload:
    name: str
    folder: Path

    @property
    def script(self) -> Path:
        return self.folder / "model.pt"

    @property
    def onnx(self) -> Path:
        return self.folder / "model.onnx"

    @property
    def inputs(self) -> list[Path]:
        return sorted(self.folder.glob("input_*.npy"))

    def expected(self) -> np.ndarray:
        return np.load(self.folder / "answer.npy")

    @property
    def multiply_adds(self) -> int:
        return int(json.loads((self.folder / "multiply_adds.json").read_text()))

    def onnx_int8(self) -> Path:
        """ONNX Runtime's own dynamic quantisation, of the matrix products."""
        from onnxruntime.quantization import quantize_dynamic

        path = self.folder / "int8.onnx"
        if not path.exists():
            quantize_dynamic(self.onnx, path, op_types_to_quantize=["MatMul", "LSTM"])
        return path


def workload(name: str, *, full_size: bool) -> Workload:
    size = SIZES[name][full_size]
    found = Workload(name, FOLDER / f"{name}-{size}")
    if not (found.folder / "multiply_adds.json").exists():
        # Elsewhere, since the runner cannot share a process with Python's torch.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(_export, found, size).result()
    return found


def _export(target: Workload, size: int) -> None:
    import networks
    import torch
    import transformers as hub
    from exports import MODELS, FirstOutput, save_both

    torch.manual_seed(0)
    makers: dict[str, Callable[[], torch.nn.Module]] = {
        "MobileNetV2": networks.MobileNetV2,
        "Detector": networks.Detector,
        "LSTM": networks.Recurrent,
        "ResNet-50": MODELS["ResNet-50"],
        "MiniLM": MODELS["all-MiniLM-L6-v2"],
    }
    model = makers[target.name]().eval()
    if target.name == "MiniLM":
        tokenizer = hub.AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
        tokens = tokenizer(TEXT, max_length=size, truncation=True, return_tensors="pt")
        inputs = {key: tokens[key] for key in ("input_ids", "attention_mask")}
    elif target.name == "LSTM":
        inputs = {"frames": torch.randn(1, size, 80)}
    else:
        inputs = {"pixel_values": torch.randn(1, 3, size, size)}
        if target.name != "ResNet-50":
            networks.settle_batch_norms(model, size)
    target.folder.mkdir(parents=True, exist_ok=True)
    save_both(model, inputs, target.folder / "model")
    for number, tensor in enumerate(inputs.values()):
        np.save(target.folder / f"input_{number}.npy", tensor.numpy())
    with torch.no_grad(), networks.counting_multiply_adds(model) as counts:
        np.save(target.folder / "answer.npy", FirstOutput(model, list(inputs))(*inputs.values()).numpy())
    (target.folder / "multiply_adds.json").write_text(json.dumps(sum(counts)))
