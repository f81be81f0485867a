"""The estimator against the runner that it describes."""

import json
import os
from collections import Counter
from pathlib import Path

import pytest
import torch
from click.testing import CliRunner

from support import layers, models
from support.commands import torchpkg_json
from support.onnx_models import save_graph
from torchpkg import Runner
from torchpkg.cli.calibrate import command as calibrate
from torchpkg.estimation import calibrate as calibration
from torchpkg.estimation.chip import load_chip
from torchpkg.estimation.engine import Machine
from torchpkg.estimation.estimate import estimate, read_workload
from torchpkg.runner.process import RunnerProcess


def test_a_calibrated_chip_predicts_a_layer_that_calibration_did_not_time(native_sdk, tmp_path, monkeypatch):
    """The runner runs each benchmark once, and a known chip's time for it then takes the place of the real one."""
    cores, real_request = len(os.sched_getaffinity(0)), RunnerProcess.request
    known = calibration.chip_as_reported("known", cores, Path("/"), native_sdk.manifest.arch)
    known = known.having("gemm_efficiency", 0.37).having("core_memory_gbps", 7).having("call_us", 3)
    planned, times = calibration.micro_benchmarks, []

    def plan(*arguments):
        benchmarks = planned(*arguments)
        times.extend(Machine(known, cores if b.parallel else 1).cost(b.work)[0] * b.steps for b in benchmarks)
        return benchmarks

    def request(runner, command, options=None):
        if command != "bench":
            return real_request(runner, command, options)
        reply = real_request(runner, command, {**options, "warmup": 0, "duration": 0.001})
        assert reply.report["latency_ms"]["p50"] > 0
        reply.report["latency_ms"]["p50"] = 1000 * times.pop(0)
        return reply

    monkeypatch.setattr(calibration, "micro_benchmarks", plan)
    monkeypatch.setattr(RunnerProcess, "request", request)
    monkeypatch.chdir(tmp_path)
    arguments = ["--sdk", native_sdk.path, "-o", "这台.toml", "--budget", "0.001", "--json"]
    figures = json.loads(CliRunner().invoke(calibrate, map(str, arguments), catch_exceptions=False).stdout)["figures"]
    assert {"gemm_efficiency", "core_memory_gbps", "call_us", "winograd_cycles"} <= set(figures)
    save_graph(tmp_path / "m.onnx", [("MatMul", "x w", "y")], {"x": [300, 700]}, {"w": [700, 640]})
    result = torchpkg_json("estimate", "m.onnx", "--chip", "这台.toml", "--threads=1")
    assert (result["chip"], result["basis"]) == ("这台", "calibrated")
    truth = estimate(read_workload(tmp_path / "m.onnx"), known, 1)
    assert result["latency_ms"] == pytest.approx(truth.latency_ms, rel=0.02)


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
def test_the_estimator_names_the_kernels_that_run_on_that_cpu(arm_as, tmp_path, chip):
    model, example = models.Convolutions().eval(), models.image()
    torch.onnx.export(model, example, tmp_path / "m.onnx", dynamo=False)
    events = estimate(read_workload(tmp_path / "m.onnx"), load_chip(chip), 1, "int8").timeline.events
    runner = arm_as(chip)
    runner.open(models.traced(model, example, tmp_path / "m.pt"), precision="int8")
    runner.run(*models.arrays(example))
    served = [layer["kernel"] for layer in runner.optimization()["layers"] if layer["kernel"] != "neon"]
    assert [event.kernel for event in events if event.kernel] == served != []


@pytest.mark.parametrize("precision", ["fp32", "int8"])
@pytest.mark.parametrize(
    ("make", "example"),
    [(models.Convolutions, models.image), (models.Transformer, models.tokens), (layers.mixed, models.image)],
)
def test_a_plan_is_counted_step_by_step_and_costs_what_its_onnx_does(native_sdk, tmp_path, make, example, precision):
    model, example = make().eval(), example()
    torch.onnx.export(model, example, tmp_path / "m.onnx", dynamo=False, opset_version=20)
    plan = read_workload(models.traced(model, example, tmp_path / "m.pt"), (), native_sdk.path)
    ours, theirs = (
        estimate(each, load_chip("pi5"), 1, precision) for each in (plan, read_workload(tmp_path / "m.onnx"))
    )
    assert not ours.uncosted and ours.latency_ms == pytest.approx(theirs.latency_ms, rel=0.3)
    kernels = [[event.kernel for event in each.timeline.events if event.kernel] for each in (ours, theirs)]
    assert set(kernels[0]) == set(kernels[1]) and len(kernels[0]) <= len(kernels[1])


def test_an_estimate_of_a_plan_counts_each_round_and_names_what_it_cannot_cost(native_sdk, tmp_path):
    source = "def forward(self, x, rounds: int):\n  for _ in range(rounds):\n    x = x.softmax(1)\n  return x.inverse()"
    options = [models.from_source(source, tmp_path / "m.pt"), "--sdk", native_sdk, "--chip=pi5", "-o", tmp_path / "out"]
    once, twice = (torchpkg_json("estimate", *options, "--input=2x2", f"--input={rounds}") for rounds in (1, 2))
    assert twice["latency_ms"] == pytest.approx(2 * once["latency_ms"])
    assert [each["name"] for each in once["uncosted"]] == ["aten::linalg_inv"] and not once["complete"]
