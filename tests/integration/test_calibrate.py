"""The estimator against the runner that it describes."""

from collections import Counter

import pytest
import torch

from support import models
from support.commands import torchpkg_json
from support.onnx_models import save_graph
from torchpkg import Runner
from torchpkg.estimation.chip import load_chip
from torchpkg.estimation.estimate import estimate, read_workload


def test_a_calibrated_chip_predicts_a_layer_that_calibration_did_not_time(native_sdk, torchrun, tmp_path):
    figures = torchpkg_json("calibrate", "--sdk", native_sdk, "-o", "这台.toml", "--budget", "1")["figures"]
    assert {"gemm_efficiency", "core_memory_gbps", "call_us", "winograd_cycles"} <= set(figures)
    save_graph(tmp_path / "m.onnx", [("MatMul", "x w", "y")], {"x": [300, 700]}, {"w": [700, 640]})
    result = torchpkg_json("estimate", "m.onnx", "--chip", "这台.toml", "--threads=1")
    assert (result["chip"], result["basis"]) == ("这台", "calibrated")
    path = models.traced(torch.nn.Linear(700, 640), torch.ones(300, 700), tmp_path / "m.pt")
    measured = torchrun(path, "--bench", "--threads=1", "--duration=0.5")["latency_ms"]["p50"]
    # Wide enough for a busy machine. It catches a wrong unit or a figure that was not solved, and judges no speed.
    assert 0.2 < result["latency_ms"] / measured < 5


FAMILIES = {
    "layer": ("Conv", "ConvTranspose", "Linear", "packed_conv", "packed_conv3x3", "depthwise_conv", "packed_linear"),
    "attention": ("FusedAttention", "packed_attention"),
    "norm": ("LayerNormalization", "layer_norm", "BatchNormalization", "batch_norm"),
    "activation": ("Relu", "Clip", "Gelu", "Silu", "Sigmoid", "Erf", "activation"),
}


def families(names):
    return Counter(family for name in names for family, members in FAMILIES.items() if name.split("+")[0] in members)


@pytest.mark.parametrize(
    ("make", "example"), [(models.Convolutions, models.image), (models.Transformer, models.tokens)]
)
def test_the_estimator_fuses_as_the_runner_does(native_sdk, tmp_path, make, example):
    model, example = make().eval(), example()
    torch.onnx.export(model, example, tmp_path / "m.onnx", dynamo=False, opset_version=20)
    events = estimate(read_workload(tmp_path / "m.onnx", ()), load_chip("pi5"), 1).timeline.events
    rewrites = ["packed-conv", "packed-linear", "packed-attention", "vector-ops"]
    runner = Runner(models.traced(model, example, tmp_path / "m.pt"), native_sdk, rewrites=rewrites)
    served = runner.bench(*models.arrays(example), iterations=1)["optimization"]["layers"]
    assert families(event.kind for event in events) == families(layer["operation"] for layer in served) != {}


@pytest.mark.parametrize("chip", ["pi4", "graviton4"])
def test_the_estimator_names_the_kernels_that_run_on_that_cpu(arm_sdk, tmp_path, chip):
    model, example = models.Convolutions().eval(), models.image()
    torch.onnx.export(model, example, tmp_path / "m.onnx", dynamo=False)
    events = estimate(read_workload(tmp_path / "m.onnx"), load_chip(chip), 1, "int8").timeline.events
    runner = Runner(models.traced(model, example, tmp_path / "m.pt"), arm_sdk, precision="int8", emulate=chip)
    runner.run(*models.arrays(example))
    served = [layer["kernel"] for layer in runner.describe()["optimization"]["layers"] if layer["kernel"] != "neon"]
    assert [event.kernel for event in events if event.kernel] == served != []
