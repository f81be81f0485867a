"""Trains a small CNN on scikit-learn's handwritten digits, and writes the files of this folder.

    pip install torch scikit-learn onnx && python train.py

The data is the "Optical Recognition of Handwritten Digits" set of E. Alpaydin and C. Kaynak
(UCI Machine Learning Repository, CC BY 4.0): 1,797 images of 8x8 pixels, from 0 to 16.
"""

import io
import zipfile
from pathlib import Path

import numpy as np
import torch
from network import network
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

HERE = Path(__file__).parent
EPOCHS = 30
BATCH = 32


def as_input(images: np.ndarray) -> torch.Tensor:
    return torch.tensor(images / 16, dtype=torch.float32).unsqueeze(1)


def train(images: torch.Tensor, labels: torch.Tensor) -> nn.Module:
    model = network()
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-3)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(images)).split(BATCH):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(images[batch]), labels[batch]).backward()
            optimizer.step()
    return model.eval()


def export(model: nn.Module, example: torch.Tensor) -> None:
    saved = io.BytesIO()
    torch.jit.save(torch.jit.trace(model, example), saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(HERE / "digit.pt", "w") as archive:
        for entry in source.infolist():
            if not entry.filename.endswith(".debug_pkl"):  # these hold paths of the training machine
                archive.writestr(entry, source.read(entry))
    torch.onnx.export(
        model,
        (example,),
        HERE / "digit.onnx",
        input_names=["image"],
        output_names=["logits"],
        dynamic_axes={"image": {0: "batch"}, "logits": {0: "batch"}},
        dynamo=False,
    )


def main() -> None:
    torch.manual_seed(0)
    digits = load_digits()
    train_images, test_images, train_labels, test_labels = train_test_split(
        digits.images.astype(np.uint8), digits.target, test_size=0.2, random_state=0, stratify=digits.target
    )
    model = train(as_input(train_images), torch.tensor(train_labels))
    with torch.no_grad():
        predictions = model(as_input(test_images)).argmax(1).numpy()
    print(f"Held out: {(predictions == test_labels).sum()} of {len(test_labels)} right")

    export(model, as_input(test_images[:1]))
    np.savez_compressed(HERE / "held_out.npz", images=test_images, labels=test_labels, predictions=predictions)
    rows = [" ".join(f"{pixel:2}" for pixel in row) for row in test_images[test_labels == 7][0]]
    (HERE / "seven.pgm").write_text("\n".join(["P2", "8 8", "16", *rows, ""]))


if __name__ == "__main__":
    main()
