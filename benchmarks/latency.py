"""The runner against Python TorchScript and ONNX Runtime, interleaved: batch 1, 128 tokens, 2 threads.

    pip install '.[benchmarks]' && python benchmarks/latency.py NATIVE_SDK [FOLDER]

The models come from Hugging Face. Their exports are kept in FOLDER, by default build/models.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import torch
import transformers
from exports import save_both

import torchpkg
from torchpkg.comparison.ratios import speedup
from torchpkg.runner.answers import agreement

THREADS = 2
ROUNDS = 21
CALLS = 5
MODELS = {
    "ResNet-50": "microsoft/resnet-50",
    "all-MiniLM-L6-v2": "sentence-transformers/all-MiniLM-L6-v2",
    "DistilBERT": "distilbert/distilbert-base-uncased",
}
TEXT = "People who deploy inference on ARM servers compile the library for hours and copy folders that break. " * 9


def export(repository: str, stem: Path) -> dict[str, torch.Tensor]:
    if "resnet" in repository:
        load = transformers.AutoModelForImageClassification.from_pretrained
        inputs = {"pixel_values": torch.randn(1, 3, 224, 224, generator=torch.Generator().manual_seed(0))}
    else:
        load = transformers.AutoModel.from_pretrained
        tokenizer = transformers.AutoTokenizer.from_pretrained(repository)
        tokens = tokenizer(TEXT, max_length=128, padding="max_length", truncation=True, return_tensors="pt")
        inputs = {name: tokens[name] for name in ("input_ids", "attention_mask")}
    if not stem.with_suffix(".onnx").exists():
        save_both(load(repository), inputs, stem)
    return inputs


def contenders(sdk: str, stem: Path, inputs: dict[str, torch.Tensor]) -> dict[str, Callable[[], object]]:
    arrays = {name: tensor.numpy() for name, tensor in inputs.items()}
    script = torch.jit.load(stem.with_suffix(".pt"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(stem.with_suffix(".onnx"), options)

    def runner(**settings: str) -> Callable[[], object]:
        return partial(torchpkg.Runner(stem.with_suffix(".pt"), sdk, threads=THREADS, **settings).run, *arrays.values())

    found = {
        "Python TorchScript": lambda: script(*inputs.values()).numpy(),
        "ONNX Runtime": lambda: session.run(None, arrays)[0],
        "runner, none": runner(optimize="none"),
        "runner, auto": runner(),
    }
    return found if "pixel_values" in inputs else {**found, "runner, int8": runner(precision="int8")}


def one_turn(call: Callable[[], object]) -> float:
    time.sleep(0.25)  # the previous contender's threads spin for a while
    call()
    times = []
    for _ in range(CALLS):
        started = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[2] if len(sys.argv) > 2 else "build/models")
    folder.mkdir(parents=True, exist_ok=True)
    order = random.Random(0)
    torch.set_num_threads(THREADS)
    torch.set_grad_enabled(False)
    print(f"torch {torch.__version__}, ONNX Runtime {onnxruntime.__version__}\n")
    print("| Model | Run by | ms | Over TorchScript | Over ONNX Runtime | Relative error |\n|---|---|---|---|---|---|")
    for name, repository in MODELS.items():
        calls = contenders(sys.argv[1], folder / name, export(repository, folder / name))
        answers = {who: [call() for _ in range(5)][-1] for who, call in calls.items()}
        expected = answers["Python TorchScript"]
        times: dict[str, list[float]] = {who: [] for who in calls}
        for _ in range(ROUNDS):
            for who in order.sample(list(calls), len(calls)):  # nobody always follows the same contender
                times[who].append(one_turn(calls[who]))
        for who, own in times.items():
            if "int8" not in who and not agreement(answers[who], expected).agrees:
                sys.exit(f"{who} gives another answer on {name}")
            error = np.linalg.norm(answers[who] - expected) / np.linalg.norm(expected)
            ratios = [
                speedup(times[peer], own) if peer != who else "" for peer in ("Python TorchScript", "ONNX Runtime")
            ]
            print(
                f"| {name} | {who} | {statistics.median(own):.1f} | {ratios[0]} | {ratios[1]} | {error:.0e} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
