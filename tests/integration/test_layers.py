"""Each kind of layer runs on our kernels with no flag, and gives PyTorch's answers on other shapes too."""

import numpy as np
import pytest
import torch
from torch import nn

from support import layers, models
from torchpkg import InputError, Runner
from torchpkg.runner.answers import agreement, relative_error

COPIES = {
    f"aten::{name}" for name in ("zeros", "zeros_like", "empty_like", "contiguous", "reshape", "to", "item", "numel")
}
VIEWS = {f"aten::{name}" for name in ("chunk", "expand", "flatten", "permute", "select", "size", "slice", "split")}
VIEWS |= {f"aten::{name}" for name in ("narrow", "squeeze", "transpose", "unflatten", "unsqueeze", "view")}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def saved(model, example, folder, scripted=False):
    path = folder / "m.pt"
    return models.scripted(model, path) if scripted else models.traced(model, example, path)


def ran(optimization, key):
    return {layer[key] for layer in optimization["layers"]}


def codes(report):
    return {warning["code"] for warning in report["warnings"]}


def check_kind(kind, served, folder):
    model, examples = kind.make().eval(), [torch.randn(shape) for shape in kind.shapes]
    served.open(saved(model, examples[0], folder, kind.scripted))
    for example in examples:
        verdict = agreement(served.run(example.numpy()), model(example), tolerance=2e-5)
        assert verdict.agrees, verdict.detail
        # Any layer that left this call to libtorch would show its operator here.
        used = served.operators_in(example.numpy())
        assert {f"torchrun::{operation}" for operation in kind.served} <= used
        assert {name for name in used if not name.startswith("torchrun::")} <= COPIES | VIEWS | kind.left
    optimization = served.optimization()
    assert optimization["dropped"] == [] and kind.served <= ran(optimization, "operation")
    assert {row["name"] for row in optimization["left_to_libtorch"]} <= COPIES | kind.left
    return ran(optimization, "kernel")


@pytest.mark.parametrize("kind", layers.KINDS)
def test_on_the_native_sdk(native, tmp_path, kind):
    check_kind(layers.KINDS[kind], native, tmp_path)


@pytest.mark.parametrize("kind", layers.KINDS)
def test_on_a_cortex_a53(arm_as, tmp_path, kind):
    assert check_kind(layers.KINDS[kind], arm_as("cortex-a53"), tmp_path) <= {"neon", "neon-fp32"}


@pytest.mark.parametrize(
    ("cpu", "precision", "kernel", "most_error"),
    [
        ("cortex-a72", "int8", "neon-widening", 0.02),
        ("kunpeng920", "int8", "neon-sdot", 0.02),
        ("neoverse-v1", "int8", "neon-smmla", 0.02),
        ("neoverse-n1", "fp16", "neon-fp16", 0.002),
        ("neoverse-v2", "bf16", "neon-bfmmla", 0.005),
        ("cortex-a72", "fp16", "neon-rounded-fp16", 0.002),
        ("kunpeng920", "bf16", "neon-rounded-bf16", 0.005),
    ],
)
def test_a_precision_covers_all_three_kinds_and_reports_its_error(arm_as, tmp_path, cpu, precision, kernel, most_error):
    model, (example,), served = layers.mixed(), models.image(), arm_as(cpu)
    served.open(saved(model, example, tmp_path), precision=precision)
    error = relative_error(served.run(example.numpy()), model(example))
    assert 1e-5 < error < most_error
    optimization = served.optimization()
    assert optimization["relative_error"] == pytest.approx(error, rel=0.05)
    assert ran(optimization, "operation") == {f"{precision}_conv", f"{precision}_linear", "lstm", "gru"}
    assert ran(optimization, "kernel") == {kernel}
    assert ("slow_precision" in codes(served.request("describe"))) == ("rounded" in kernel)


def test_named_rewrites_keep_convolutions_out_of_int8_unless_they_say_so(native_sdk, tmp_path):
    """A configuration was tuned to an error, which must not grow behind its back."""
    (example,) = models.image()
    path = saved(layers.mixed(), example, tmp_path)
    for rewrite, operation in (("packed-conv", "packed_conv"), ("int8-conv", "int8_conv")):
        runner = Runner(path, native_sdk, precision="int8", rewrites=[rewrite])
        runner.run(example.numpy())
        assert ran(runner.describe()["optimization"], "operation") == {operation, "int8_linear"}


def test_a_precision_that_no_layer_takes_is_said_to_be_so(native_sdk, tmp_path):
    (example,) = models.image()
    runner = Runner(saved(nn.Conv2d(3, 3, 3, groups=3), example, tmp_path), native_sdk, precision="bf16")
    runner.run(example.numpy())
    assert "unused_precision" in codes(runner.describe())
    with pytest.raises(InputError, match="no layer"):
        Runner(saved(nn.ReLU(), example, tmp_path), native_sdk, precision="int8").run(example.numpy())


@pytest.mark.parametrize(("cpu", "kernel"), [("cortex-a53", "neon-widening"), ("kunpeng920", "neon-sdot")])
@pytest.mark.parametrize(
    ("quantise", "operations"),
    [
        (layers.statically_quantised, {"int8_conv", "int8_linear"}),
        (layers.dynamically_quantised, {"lstm", "gru", "int8_linear"}),
    ],
    ids=["static", "dynamic"],
)
def test_a_model_that_was_saved_quantised(arm_as, tmp_path, quantise, operations, cpu, kernel):
    (example,) = models.image()
    model = quantise(example)
    served = arm_as(cpu)
    served.open(saved(model, example, tmp_path))
    for each in (example, *models.image(2, 20, 24)):
        assert relative_error(served.run(each.numpy()), model(each)) < 0.005
    optimization = served.optimization()
    assert {layer["operation"] for layer in optimization["layers"] if layer["kernel"] == kernel} == operations
    assert not [row for row in optimization["left_to_libtorch"] if row["name"].startswith("quantized::")]


@pytest.mark.parametrize(
    ("make", "shape"),
    [
        (lambda: nn.Linear(384, 384), (16, 384)),
        (lambda: nn.Linear(4096, 512), (1, 4096)),
        (lambda: nn.Conv2d(512, 512, 3, padding=1), (1, 512, 7, 7)),
        (lambda: nn.Conv2d(128, 128, 3, padding=1), (1, 128, 28, 28)),
        (lambda: nn.Conv2d(3, 32, 3, 2), (1, 3, 224, 224)),
        (lambda: nn.Conv2d(960, 960, 3, padding=1, groups=960), (1, 960, 7, 7)),
        (lambda: nn.Conv1d(64, 64, 9, groups=64), (1, 64, 4000)),
        (lambda: layers.Function(lambda x: nn.functional.scaled_dot_product_attention(x, x, x)), (1, 2, 256, 64)),
    ],
    ids=["few rows", "one row", "small image", "winograd", "stem", "depthwise", "1-D", "two heads"],
)
def test_a_large_layer_has_a_task_for_each_of_64_cores(native_sdk, tmp_path, make, shape):
    model, example = make(), torch.randn(shape)
    with Runner(saved(model, example, tmp_path), native_sdk, threads=64, isolate=True) as runner:
        assert agreement(runner.run(example.numpy()), model(example)).agrees
        (layer,) = runner.describe()["optimization"]["layers"]
    assert layer["tasks"] >= 64 and layer["balance"] > 0.7


def test_a_small_layer_wakes_no_thread(native_sdk, tmp_path):
    example = torch.randn(1, 3, 8, 8)
    model = nn.Sequential(nn.Conv2d(3, 16, 3), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(144, 64), nn.LayerNorm(64))
    with Runner(saved(model, example, tmp_path), native_sdk, threads=64, isolate=True) as runner:
        runner.run(example.numpy())
        assert [layer["tasks"] for layer in runner.describe()["optimization"]["layers"]] == [1] * 4


def test_unusual_inputs_get_the_plain_answer_after_the_file_is_gone(native_sdk, tmp_path):
    model = nn.Sequential(nn.ConvTranspose2d(3, 4, 2, 2), nn.Conv2d(4, 5, 3), nn.ReLU()).eval()
    path = models.scripted(model, tmp_path / "m.pt")
    runner = Runner(path, native_sdk)
    runner.run(*models.arrays(models.image()))
    path.unlink()
    for shape in ((3, 5, 5), (0, 3, 5, 5)):
        example = torch.randn(shape)
        np.testing.assert_allclose(runner.run(example.numpy()), model(example), atol=1e-6)
    with pytest.raises(InputError, match="to have 3 channels"):
        runner.run(np.zeros((1, 2, 5, 5), np.float32))


def test_a_file_that_was_written_over_is_not_read_again(native_sdk, tmp_path):
    model, example = nn.Linear(3, 4), torch.randn(2, 3)
    runner = Runner(saved(model, example, tmp_path), native_sdk)
    runner.run(example.numpy())
    saved(nn.Linear(500, 4), torch.randn(500), tmp_path)
    with pytest.raises(InputError, match=r"does not take \(500"):
        runner.run(np.zeros(500, np.float32))
    np.testing.assert_allclose(runner.run(example.numpy()), model(example), atol=1e-6)
