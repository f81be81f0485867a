"""Real models, as TorchScript and as ONNX. `python benchmarks/exports.py FOLDER` exports them ahead of a benchmark."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
import transformers as hub

_RESNET_18 = {"depths": [2, 2, 2, 2], "layer_type": "basic", "hidden_sizes": [64, 128, 256, 512], "num_labels": 1000}
# Those made from a configuration have random weights, on which no time depends.
MODELS: dict[str, Callable[[], torch.nn.Module]] = {
    "ResNet-50": partial(hub.AutoModelForImageClassification.from_pretrained, "microsoft/resnet-50"),
    "ResNet-18": lambda: hub.ResNetForImageClassification(hub.ResNetConfig(**_RESNET_18)),
    "ConvNeXt-T": lambda: hub.ConvNextForImageClassification(hub.ConvNextConfig(num_labels=1000)),
    "DINOv2-small": partial(hub.AutoModel.from_pretrained, "facebook/dinov2-small"),
    "all-MiniLM-L6-v2": partial(hub.AutoModel.from_pretrained, "sentence-transformers/all-MiniLM-L6-v2"),
    "DistilBERT": partial(hub.AutoModel.from_pretrained, "distilbert/distilbert-base-uncased"),
}
BATCHES = (1, 8)


class FirstOutput(torch.nn.Module):
    def __init__(self, model: torch.nn.Module, names: list[str]) -> None:
        super().__init__()
        self.model, self.names = model, names

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.model(**dict(zip(self.names, inputs, strict=True)))[0]


def save_both(model: torch.nn.Module, inputs: dict[str, torch.Tensor], stem: Path, **options: object) -> None:
    wrapped, example = FirstOutput(model, list(inputs)).eval(), tuple(inputs.values())
    with torch.no_grad():
        torch.jit.trace(wrapped, example, check_trace=False).save(stem.with_suffix(".pt"))
        torch.onnx.export(
            wrapped, example, stem.with_suffix(".onnx"), input_names=list(inputs), dynamo=False, **options
        )


def exported(name: str, folder: Path) -> tuple[Path, dict[str, str]]:
    """The files' stem, and each input's shape after its batch axis, which is dynamic."""
    is_text = "BERT" in name or "MiniLM" in name
    shapes = dict.fromkeys(("input_ids", "attention_mask"), "128:int64") if is_text else {"pixel_values": "3x224x224"}
    stem = folder / f"{name}-dynamic"
    if not stem.with_suffix(".onnx").exists():
        folder.mkdir(parents=True, exist_ok=True)
        example = torch.ones(2, 128, dtype=torch.long).tril(99) if is_text else torch.randn(2, 3, 224, 224)
        inputs = {key: example.clone() for key in shapes}
        save_both(MODELS[name](), inputs, stem, dynamic_axes={key: {0: "batch"} for key in shapes})
    return stem, shapes


if __name__ == "__main__":
    for each in MODELS:
        exported(each, Path(sys.argv[1]))
