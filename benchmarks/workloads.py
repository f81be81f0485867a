"""The benchmarks' models, as TorchScript and as ONNX: small for the cycle model, and full-size for the clock."""

import io
import json
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from torchpkg.runner.answers import relative_error
from torchpkg.system.files import write_atomically

if TYPE_CHECKING:
    import torch

FOLDER = Path(__file__).parent.parent / "build" / "models"
# The side of an image, or the length of a sequence: small, then full-size.
SIZES = {
    "MiniLM": (16, 128),
    "ResNet-50": (96, 224),
    "MobileNetV2": (128, 224),
    "Detector": (160, 640),
    "LSTM": (20, 100),
}
# These are only for the clock.
FULL_SIZE_ONLY = {"SegFormer-B0": 512, "ConvNeXt-T": 224, "ViT-B": 224, "U-Net": 256}
# These are only for the cycle model, and need the extra `architectures`.
FROM_TORCHVISION = {
    "resnet18": 128,
    "mobilenet_v3_large": 160,
    "efficientnet_b0": 128,
    "squeezenet1_1": 160,
    "shufflenet_v2_x1_0": 160,
    "densenet121": 96,
}
CALIBRATION_SAMPLES = 8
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

    def error_of(self, answer: Any) -> float:
        """Relative to PyTorch's answer, by norm. Only the order of the elements matters, not their axes."""
        return relative_error(np.ravel(answer), self.expected().ravel())

    @property
    def multiply_adds(self) -> int:
        return int(json.loads((self.folder / "multiply_adds.json").read_text()))

    def calibration(self) -> Path:
        """For a model of images: samples like its input, but not that one, as `torchrun-cpp --dataset` reads them."""
        folder, shape = self.folder / "calibration", np.load(self.inputs[0]).shape
        folder.mkdir(exist_ok=True)
        for seed in range(CALIBRATION_SAMPLES):
            if not (path := folder / f"{seed}.npy").exists():
                sample = io.BytesIO()
                np.save(sample, np.random.default_rng(seed).standard_normal(shape, np.float32))
                write_atomically(path, sample.getvalue())
        return folder

    def samples(self) -> list[Path]:
        return sorted(self.calibration().glob("*.npy"))

    def eager(self) -> "torch.nn.Module":
        """The module that was traced, for a converter that cannot read TorchScript."""
        import torch
        from exports import FirstOutput

        module = FirstOutput(_network(self.name), _input_names(self.name)[: len(self.inputs)]).eval()
        saved = torch.jit.load(self.script).state_dict()
        module.load_state_dict({name: saved[name] for name in module.state_dict()})
        return module


def workload(name: str, *, full_size: bool, masked: bool = True) -> Workload:
    """MiniLM's attention mask hides no token, so leaving it out keeps the answer."""
    size = SIZES[name][full_size] if name in SIZES else (FULL_SIZE_ONLY if full_size else FROM_TORCHVISION)[name]
    masked = masked or name != "MiniLM"
    found = Workload(name, FOLDER / f"{name}-{size}{'' if masked else '-unmasked'}")
    if not (found.folder / "multiply_adds.json").exists():
        # Elsewhere, since the runner cannot share a process with Python's torch.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(_export, found, size, masked).result()
    return found


def _input_names(name: str) -> list[str]:
    return {"MiniLM": ["input_ids", "attention_mask"], "LSTM": ["frames"]}.get(name, ["pixel_values"])


def _network(name: str) -> "torch.nn.Module":
    import networks
    import transformers as hub
    from exports import MODELS

    makers: dict[str, Callable[[], torch.nn.Module]] = {
        "MobileNetV2": networks.MobileNetV2,
        "Detector": networks.Detector,
        "LSTM": networks.Recurrent,
        "U-Net": networks.UNet,
        "ResNet-50": MODELS["ResNet-50"],
        "MiniLM": MODELS["all-MiniLM-L6-v2"],
        "SegFormer-B0": lambda: hub.SegformerForSemanticSegmentation(hub.SegformerConfig(num_labels=150)),
        "ConvNeXt-T": MODELS["ConvNeXt-T"],
        "ViT-B": lambda: hub.ViTForImageClassification(hub.ViTConfig(num_labels=1000)),
        **dict.fromkeys(FROM_TORCHVISION, lambda: networks.FromTorchvision(name)),
    }
    return makers[name]().eval()


def _export(target: Workload, size: int, masked: bool) -> None:
    import networks
    import torch
    import transformers as hub
    from exports import FirstOutput, save_both

    torch.manual_seed(0)
    model, names = _network(target.name), _input_names(target.name)
    if target.name == "ConvNeXt-T":
        networks.open_layer_scales(model)
    if target.name == "MiniLM":
        tokenizer = hub.AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
        tokens = tokenizer(TEXT, max_length=size, truncation=True, return_tensors="pt")
        inputs = {key: tokens[key] for key in (names if masked else names[:1])}
    elif target.name == "LSTM":
        inputs = {names[0]: torch.randn(1, size, 80)}
    else:
        inputs = {names[0]: torch.randn(1, 3, size, size)}
        if target.name in ("MobileNetV2", "Detector", "SegFormer-B0", "U-Net", *FROM_TORCHVISION):
            networks.settle_batch_norms(model, size)
    target.folder.mkdir(parents=True, exist_ok=True)
    save_both(model, inputs, target.folder / "model")
    for number, tensor in enumerate(inputs.values()):
        np.save(target.folder / f"input_{number}.npy", tensor.numpy())
    with torch.no_grad(), networks.counting_multiply_adds(model) as counts:
        np.save(target.folder / "answer.npy", FirstOutput(model, list(inputs))(*inputs.values()).numpy())
    (target.folder / "multiply_adds.json").write_text(json.dumps(sum(counts)))
