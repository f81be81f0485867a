"""What int8, fp16 and bf16 cost on real data, by `torchrun-cpp --dataset`.

    pip install '.[benchmarks]' && python benchmarks/accuracy.py SDK [SENTENCES]

The digits are the example's test set. The sentences are from the language reference that comes with Python, and the
output is MiniLM's sentence embedding. An arm64 SDK runs under QEMU here, as a CPU that has each precision.
"""

import re
import sys
import tempfile
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import torch
import transformers as hub

from torchpkg import Arch, Sdk
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.launch import launcher_for, runs_natively

DIGIT = Path(__file__).parent.parent / "examples/digit"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
EMULATED = {"int8": "kunpeng920", "fp16": "kunpeng920", "bf16": "graviton4"}


class Embedding(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = hub.AutoModel.from_pretrained(MINILM)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0].mean(1)


def save_digits(folder: Path) -> Path:
    folder.mkdir()
    for number, image in enumerate(np.load(DIGIT / "held_out.npz")["images"]):
        np.save(folder / f"{number:03}.npy", image[None, None].astype(np.float32) / 16)
    return DIGIT / "digit.pt"


def save_sentences(folder: Path, count: int) -> Path:
    prose = " ".join(" ".join(topics.values()).split())
    sentences = list(dict.fromkeys(re.findall(r"(?<=\. )[A-Z][a-z]*(?: [A-Za-z,-]+){7,30}\.", prose)))
    tokenizer = hub.AutoTokenizer.from_pretrained(MINILM)
    folder.mkdir()
    for number, sentence in enumerate(sentences[:: max(1, len(sentences) // count)][:count]):
        tokens = tokenizer(sentence, return_tensors="np", return_token_type_ids=False)
        np.savez(folder / f"{number:04}.npz", **tokens)
    example = tuple(torch.from_numpy(tokens[name]) for name in ("input_ids", "attention_mask"))
    with torch.no_grad():
        torch.jit.trace(Embedding().eval(), example, check_trace=False).save(folder.with_suffix(".pt"))
    return folder.with_suffix(".pt")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sdk = Sdk.open(sys.argv[1])
    is_emulated = sdk.manifest.arch is Arch.ARM64 and not runs_natively(sdk)
    print(
        "| Data | Samples | Precision | Kernel | Metric | Worst sample | Largest relative error |\n" + "|---" * 7 + "|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        digits, sentences = Path(scratch, "Digits"), Path(scratch, "Sentences")
        count = int(sys.argv[2]) if sys.argv[2:] else 300
        sets = [(digits, save_digits(digits), "top1"), (sentences, save_sentences(sentences, count), "cosine")]
        for folder, model, metric in sets:
            for precision, cpu in EMULATED.items():
                options = {"model": model, "dataset": folder, "metric": metric, "precision": precision, "threads": 1}
                with RunnerProcess(sdk, launcher_for(sdk, cpu=cpu if is_emulated else None)) as runner:
                    found = runner.open(options).request("dataset").report
                    report = runner.request("run").report
                kernels = {layer["kernel"] for layer in report["optimization"]["layers"] if "-" in layer["kernel"]}
                print(
                    f"| {folder.name} | {found['samples']} | {precision} | `{', '.join(sorted(kernels))}`",
                    f"| {metric} {found['value']:.6f} | {found['worst'][0]['value']:.6f}",
                    f"| {found['max_relative_error']:.2g} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
