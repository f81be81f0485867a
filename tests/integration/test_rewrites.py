"""Every rewrite gives PyTorch's answers, on shapes other than the first too, natively and on ARM64."""

import numpy as np
import pytest
import torch
from torch import nn

from support import models
from support.layers import Function
from support.served import Served
from torchpkg import Runner

KINDS = {
    "convolutions": (models.Convolutions, [models.image(), models.image(3, 17, 41), models.image(1, 9, 9)]),
    "transformer": (models.Transformer, [models.tokens(), models.tokens(3, 50), models.tokens(1, 1)]),
}
PACKED = ["reuse-buffers", "merge-qkv", "packed-linear", "packed-conv", "winograd", "packed-attention"]
ONEDNN = ["merge-qkv", "onednn-linear", "onednn-conv"]
LEFT_BY_ONEDNN = {"aten::scaled_dot_product_attention", "aten::conv_transpose2d", "aten::_convolution"}
REPLACED = LEFT_BY_ONEDNN | {f"aten::{name}" for name in ("linear", "addmm", "matmul", "conv2d", "batch_norm")}
IDLE = {"convolutions": {"merge-qkv", "packed-attention"}, "transformer": {"packed-conv", "winograd", "onednn-conv"}}


def saved(kind, how, folder):
    torch.manual_seed(0)
    make, examples = KINDS[kind]
    model = make().eval()
    path = (
        models.traced(model, examples[0], folder / "m.pt")
        if how == "traced"
        else models.scripted(model, folder / "m.pt")
    )
    return model, path, examples


def check(served, kind, how, rewrites, folder):
    model, path, examples = saved(kind, how, folder)
    left = LEFT_BY_ONEDNN if rewrites is ONEDNN else set()
    served.open(path, rewrites=",".join(rewrites))
    for example in examples:
        np.testing.assert_allclose(served.run(*models.arrays(example)), models.answer(model, example), atol=2e-5)
        used = served.operators_in(*models.arrays(example))
        assert not used & (REPLACED - left) and any(name.startswith("torchrun::") for name in used)
    optimization = served.optimization()
    assert set(optimization["applied"]) == {"freeze", *rewrites} - IDLE[kind], optimization


@pytest.mark.parametrize("rewrites", [PACKED, ONEDNN], ids=["packed", "onednn"])
@pytest.mark.parametrize("how", ["traced", "scripted"])
@pytest.mark.parametrize("kind", KINDS)
def test_on_the_native_sdk(native, tmp_path, kind, how, rewrites):
    check(native, kind, how, rewrites, tmp_path)


@pytest.mark.parametrize(
    ("rewrites", "cpu"), [(PACKED, "cortex-a53"), (ONEDNN, "neoverse-n1")], ids=["packed", "onednn"]
)
@pytest.mark.parametrize("kind", KINDS)
def test_on_arm64_2_5_1(arm_as, tmp_path, kind, rewrites, cpu):
    check(arm_as(cpu), kind, "traced", rewrites, tmp_path)


@pytest.mark.parametrize("precision", ["int8", "fp16", "bf16"])
def test_a_lower_precision_reports_its_true_error(served, tmp_path, precision):
    model, path, (example, *_) = saved("transformer", "traced", tmp_path)
    served.open(path, precision=precision)
    actual, expected = served.run(*models.arrays(example)), models.answer(model, example)
    optimization = served.optimization()
    error = np.linalg.norm(actual - expected) / np.linalg.norm(expected)
    assert precision in optimization["applied"] and 1e-4 < error < 0.05
    assert optimization["relative_error"] == pytest.approx(error, rel=0.05)


def test_none_is_plain_and_auto_chooses_the_same_each_time(native_sdk, tmp_path):
    _, path, _ = saved("convolutions", "traced", tmp_path)
    assert Runner(path, native_sdk, optimize="none").bench(iterations=1)["optimization"]["applied"] == []
    first, second = (Runner(path, native_sdk).bench(iterations=1)["optimization"] for _ in range(2))
    assert {"packed-conv", "winograd", "packed-linear"} <= set(first["applied"]) and first["dropped"] == []
    assert first["layers"] == second["layers"] and first["layers"][0]["name"] == "stem.0"


def test_the_speed_up_is_the_plain_time_over_ours(native_sdk, tmp_path):
    # Freezing folds these products away, which leaves a thousandth of the work: no noise turns that round.
    folded = Function(lambda x, layer: x + (layer.weight @ layer.weight @ layer.weight)[0], nn.Linear(600, 600))
    path = models.traced(folded.eval(), torch.ones(600), tmp_path / "m.pt")
    optimization = Runner(path, native_sdk, threads=1).bench(iterations=1)["optimization"]
    assert optimization["speedup"] > 10 and optimization["speedup_of"] == "steady calls"


def test_a_rewrite_whose_answers_differ_is_dropped(native_sdk, tmp_path):
    path = models.from_source("def forward(self, x):\n  return x + torch.rand_like(x)", tmp_path / "m.pt")
    optimization = Runner(path, native_sdk).bench(inputs=["100"], iterations=1)["optimization"]
    assert optimization["applied"] == [] and "answers differ" in optimization["dropped"][0]["reason"]


def test_a_wrong_answer_from_onednn_does_not_outvote_the_kernels(arm, tmp_path):
    model, example = nn.Conv1d(8, 8, 3, padding=4, groups=8).eval(), torch.randn(1, 8, 32)
    arm.open(models.traced(model, example, tmp_path / "m.pt"))
    np.testing.assert_allclose(arm.run(example.numpy()), model(example).detach(), atol=1e-5)
    assert arm.optimization()["dropped"] == []


@pytest.mark.parametrize("layer", [nn.Linear, nn.LSTM])
def test_libtorchs_own_dynamic_layers_are_right_after_the_first_shape(arm_sdk, tmp_path, layer):
    """In a process of its own, since it changes the quantised engine."""
    model, served = Function(lambda x, layer: layer(x)[0], layer(33, 16)).eval(), Served(arm_sdk)
    path = models.traced(torch.ao.quantization.quantize_dynamic(model), torch.randn(9, 1, 33), tmp_path / "m.pt")
    served.open(path, optimize="none")
    for example in (torch.randn(9, 1, 33), torch.randn(4, 1, 33)):
        np.testing.assert_allclose(served.run(example.numpy()), model(example).detach(), atol=0.05)


class WritesThroughViews(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.left, self.right = nn.Conv2d(3, 3, 1), nn.Linear(30, 30), nn.Linear(30, 30)

    def forward(self, x):
        early = self.left(x)
        x.mul_(2)  # between two layers that share an input, and between a layer and its sum
        y = self.conv(x)
        y.reshape(-1)[::2] = 0
        return early + y + self.right(x)


def test_writes_in_place_keep_their_meaning(native_sdk, tmp_path):
    model = WritesThroughViews().eval()
    runner = Runner(models.scripted(model, tmp_path / "m.pt"), native_sdk, rewrites=PACKED)
    for _ in range(2):
        example = models.image()
        np.testing.assert_allclose(runner.run(*models.arrays(example)), models.answer(model, example), atol=1e-5)
    assert "packed-linear" in runner.describe()["optimization"]["applied"]
