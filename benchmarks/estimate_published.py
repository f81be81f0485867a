"""Estimates from Graviton3's data sheet against published measurements, and how long an estimate takes.

    pip install '.[benchmarks]' && python benchmarks/estimate_published.py [FOLDER]

The measurements are of eager PyTorch, not of the runner, and no figure of the chip was fitted to them:
A. pytorch/tutorials, recipes_source/inference_tuning_on_aws_graviton.rst; 4 vCPUs, fp32.
B. ArmDeveloperEcosystem/arm-learning-paths, servers-and-cloud-computing/torchbench; 16 threads, bf16 fast math.
"""

import subprocess
import sys
import time
from pathlib import Path

import onnx
import torch
import transformers
from exports import FirstOutput, exported
from onnx import helper

from torchpkg.estimation.chip import load_chip
from torchpkg.estimation.estimate import estimate, read_workload

PUBLISHED = (
    ("A: MLP, batch 256", "mlp", "256x4096", 4, 162.0),
    ("A: MLP, batch 32, oneDNN", "mlp", "32x4096", 4, 60.9),
    ("A: MLP, batch 32, OpenBLAS", "mlp", "32x4096", 4, 20.3),
    ("A: MLP, batch 10, OpenBLAS", "mlp", "10x4096", 4, 12.7),
    ("B: ResNet-50, batch 32, eager", "resnet", "32x3x224x224", 16, 469.6),
    ("B: ResNet-50, batch 32, torch.compile", "resnet", "32x3x224x224", 16, 245.2),
    ("B: BERT base, 512 tokens, eager", "bert", "1x512", 16, 118.3),
    ("B: BERT base, 512 tokens, torch.compile", "bert", "1x512", 16, 102.1),
)


def perceptron(path: Path, widths: list[int]) -> Path:
    """Its weights are declared, and not stored."""

    def declared(name: str, shape: list[int | str]) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

    nodes, inputs = [], [declared("x0", ["batch", widths[0]])]
    for n in range(len(widths) - 1):
        inputs.append(declared(f"w{n}", [widths[n], widths[n + 1]]))
        nodes += [
            helper.make_node("MatMul", [f"x{n}", f"w{n}"], [f"y{n}"]),
            helper.make_node("Relu", [f"y{n}"], [f"x{n + 1}"]),
        ]
    onnx.save(helper.make_model(helper.make_graph(nodes, "mlp", inputs, [declared(nodes[-1].output[0], [])])), path)
    return path


def seconds_for(*arguments: object) -> float:
    times = []
    for _ in range(3):
        started = time.monotonic()
        subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
        times.append(time.monotonic() - started)
    return sorted(times)[1]


def main() -> None:
    folder = Path(sys.argv[1] if sys.argv[1:] else "build/models")
    files = {"resnet": exported("ResNet-50", folder)[0].with_suffix(".onnx"), "bert": folder / "bert-512.onnx"}
    files["mlp"] = perceptron(folder / "mlp.onnx", [4096, 4096, 11008, 10])
    if not files["bert"].exists():
        bert = FirstOutput(transformers.BertForMaskedLM(transformers.BertConfig()), ["input_ids"]).eval()
        torch.onnx.export(bert, (torch.ones(1, 512, dtype=torch.long),), files["bert"], dynamo=False)
    print("| Published on Graviton3 | ms | Estimate, ms | Error |\n|---|---|---|---|")
    for title, model, shape, threads, published in PUBLISHED:
        result = estimate(read_workload(files[model], [shape]), load_chip("graviton3"), threads)
        figures = f"{result.latency_ms:.1f} ({result.low_ms:.0f} to {result.high_ms:.0f})"
        print(f"| {title} | {published} | {figures} | {result.latency_ms / published - 1:+.0%} |")

    command = ["-m", "torchpkg", "estimate", "--chip", "graviton3", "-o", folder / "estimate"]
    ours = seconds_for(*command, files["resnet"], "--input", "1x3x224x224")
    peer = seconds_for(
        "-c", "import onnx, sys; onnx.shape_inference.infer_shapes(onnx.load(sys.argv[1]))", files["resnet"]
    )
    print(f"\nResNet-50: {ours:.2f} s, {ours / peer:.1f}x ONNX's own loading and shape inference.")
    for layers in (2_000, 20_000):
        seconds = seconds_for(*command, perceptron(folder / "deep.onnx", [64] * (layers + 1)), "--input", "1x64")
        print(f"{2 * layers:,} operators: {seconds:.1f} s")


if __name__ == "__main__":
    main()
