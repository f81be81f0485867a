"""One model as a trace, as torch.export saves it, and after run_decompositions(): batch 1, 2 threads, interleaved.

pip install '.[benchmarks]' && python benchmarks/formats.py SDK [MODEL...]

An emulated SDK has its answers and kernels checked, and is not timed.
"""

import multiprocessing
import random
import statistics
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from workloads import FOLDER, TEXT

import torchpkg
from torchpkg.comparison.ratios import speedup
from torchpkg.runner.answers import agreement, relative_error

DECODERS = {"DistilGPT2": "distilbert/distilgpt2", "SmolLM2-135M": "HuggingFaceTB/SmolLM2-135M-Instruct"}
MODELS = ("ResNet-50", "all-MiniLM-L6-v2", *DECODERS)
FILES = {"traced": "traced.pt", "exported": "exported.pt2", "decomposed": "decomposed.pt2"}
THREADS, ROUNDS, CALLS, TOKENS = 2, 31, 5, 64


def export(name: str, folder: Path) -> None:
    import exports
    import torch
    import transformers as hub

    torch.manual_seed(0)
    if name in DECODERS:
        model = hub.AutoModelForCausalLM.from_pretrained(DECODERS[name], use_cache=False, dtype=torch.float32)
    else:
        model = exports.MODELS[name]()
    if name == "ResNet-50":
        inputs, varying = {"pixel_values": torch.randn(1, 3, 224, 224)}, None
    else:
        tokenizer = hub.AutoTokenizer.from_pretrained(model.name_or_path)
        tokens = tokenizer(TEXT, max_length=TOKENS, truncation=True, return_tensors="pt")
        inputs, varying = {key: tokens[key] for key in ("input_ids", "attention_mask")}, {1: torch.export.Dim.AUTO}
    wrapped, example = exports.FirstOutput(model, list(inputs)).eval(), tuple(inputs.values())
    folder.mkdir(parents=True, exist_ok=True)
    with torch.no_grad():
        torch.jit.trace(wrapped, example, check_trace=False).save(folder / FILES["traced"])
        program = torch.export.export(wrapped, example, dynamic_shapes=[(varying,) * len(example)])
        torch.export.save(program, folder / FILES["exported"])
        torch.export.save(program.run_decompositions(), folder / FILES["decomposed"])
        np.savez(folder / "call.npz", *(tensor.numpy() for tensor in (*example, wrapped(*example))))


def measure(sdk: str, name: str) -> None:
    folder = FOLDER / f"{name}-formats"
    if not (folder / "call.npz").exists():
        # Elsewhere, since the runner cannot share a process with Python's torch.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(export, name, folder).result()
    *arrays, expected = np.load(folder / "call.npz").values()
    runners = {who: torchpkg.Runner(folder / file, sdk, threads=THREADS) for who, file in FILES.items()}
    answers = {who: runner.run(*arrays) for who, runner in runners.items()}
    reports = {who: runner.describe() for who, runner in runners.items()}
    times: dict[str, list[float]] = {who: [] for who in runners}
    order = random.Random(0)
    for _ in range(0 if reports["traced"]["emulated"] else ROUNDS):
        for who in order.sample(list(runners), len(runners)):
            times[who].append(runners[who].bench(*arrays, warmup=1, iterations=CALLS)["latency_ms"]["p50"])
    for who, report in reports.items():
        if not agreement(answers[who], expected).agrees:
            sys.exit(f"The {who} {name} gives another answer than Python's PyTorch")
        speed = f"{statistics.median(times[who]):.1f} | {speedup(times['traced'], times[who])}" if times[who] else " | "
        kernels = Counter(layer["kernel"] for layer in report["optimization"]["layers"])
        served = ", ".join(f"{count} {kernel}" for kernel, count in sorted(kernels.items()))
        print(f"| {name} | {who} | {speed} | {relative_error(answers[who], expected):.1g} | {served} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("| Model | File | ms | Speed over the trace | Relative error | Layers on each kernel |\n" + "|---" * 6 + "|")
    for each in sys.argv[2:] or MODELS:
        measure(sys.argv[1], each)
