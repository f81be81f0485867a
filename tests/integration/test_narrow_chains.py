"""Activations that stay in fp16 or int8 between layers: by a bound, by calibration, or by a model's own grids."""

import numpy as np
import pytest
import torch
from torch import nn

from support import chains, layers, models
from support.commands import torchpkg
from support.plans import PlanFile
from support.quantised import on_grid
from torchpkg import InputError, optimize
from torchpkg.runner.answers import relative_error

EXAMPLE = torch.from_numpy(chains.images(1))
# All but the first. In fp16, the mean and the linear layer follow.
INSIDE_THE_CHAIN = ["max_pool", "conv", "conv", "conv", "conv", "conv", "activation", "average_pool", "conv"]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    return models.traced(chains.chain(), EXAMPLE, tmp_path_factory.mktemp("chain") / "m.pt")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return chains.save_samples(tmp_path_factory.mktemp("chain") / "samples")


@pytest.fixture(scope="module")
def calibrated(native_sdk, traced, samples):
    plan = traced.with_suffix(".plan")
    return plan, optimize(traced, plan, native_sdk, precision="int8", calibrate=samples, cpu="kunpeng920")


def layers_given(served, number_bytes):
    found = [layer for layer in served.optimization()["layers"] if layer["sizes"].get("input_bytes") == number_bytes]
    return ["conv" if "conv" in layer["operation"] else layer["operation"] for layer in found]


def kernel_of(served, name):
    return next(layer["kernel"] for layer in served.optimization()["layers"] if layer["name"] == name)


def errors(served, model, images):
    pairs = zip(served.run(images), model(torch.from_numpy(images)).numpy(), strict=True)
    return [relative_error(actual, expected) for actual, expected in pairs]


def test_fp16_stays_between_layers_at_any_shape(arm, traced):
    arm.open(traced, precision="fp16")
    for images in (chains.images(1), chains.images(3, side=45)):
        assert 1e-5 < max(errors(arm, chains.chain(), images)) < 0.003
    assert layers_given(arm, 2) == [*INSIDE_THE_CHAIN, "average_pool", "fp16_linear"]
    assert kernel_of(arm, "small") == "neon-fp16"


def test_named_rewrites_keep_fp32_between_layers_unless_they_say_so(arm, traced):
    """A configuration was tuned to an error, which must not grow behind its back."""
    arm.open(traced, precision="fp16", rewrites="packed-conv,vector-ops")
    arm.run(chains.images(1))
    assert layers_given(arm, 2) == [] and kernel_of(arm, "expand") == "neon-fp16"


def test_fp16_neither_overflows_nor_loses_a_faint_image(arm, tmp_path):
    """With no bias or ceiling, the answer is as large or as small as the image."""
    sizes = [(3, 32, 3, 2, 1), (32, 32, 3, 1, 1, 1, 32), (32, 320, 1), (320, 16, 1), (16, 16, 1)]
    convolutions = [nn.Conv2d(*each, bias=False) for each in sizes]
    for convolution in convolutions:
        convolution.weight *= 300
    model = nn.Sequential(*(part for each in convolutions for part in (each, nn.ReLU()))).eval()
    arm.open(models.traced(model, EXAMPLE, tmp_path / "m.pt"), precision="fp16")
    for factors in ([1], [1e9], [1e-12], [1e20], [1e-25], [1e6, 1e-6]):
        images = chains.images(len(factors), side=12) * np.float32(factors).reshape(-1, 1, 1, 1)
        assert max(errors(arm, model, images)) < 0.005, factors
    assert len(layers_given(arm, 2)) == 4


def test_a_layer_far_below_its_bound_gives_floats(arm, tmp_path):
    model = nn.Sequential(nn.Conv2d(3, 16, 1), nn.ReLU(), nn.Conv2d(16, 16, 1, bias=False)).eval()
    model[0].bias[0] = -1e8  # ReLU hides this channel, which the bound cannot know
    arm.open(models.traced(model, EXAMPLE, tmp_path / "m.pt"), precision="fp16")
    assert max(errors(arm, model, chains.images(1))) < 0.002


@pytest.mark.parametrize("precision", ["fp16", "int8"])
def test_a_nan_stays_in_its_image(arm, traced, calibrated, precision):
    arm.open(traced, precision="fp16") if precision == "fp16" else arm.open(calibrated[0])
    images = chains.images(2)
    images[0, 1, 5, 5] = np.nan
    answer = arm.run(images)
    assert np.isnan(answer[0]).all()
    assert relative_error(answer[1], chains.chain()(torch.from_numpy(images))[1]) < 0.03


@pytest.mark.parametrize(
    ("cpu", "kernel", "depthwise"),
    [
        ("neoverse-n1", "neon-sdot", "neon-sdot"),
        ("neoverse-v1", "neon-smmla", "neon-smmla"),
        ("cortex-a53", "neon-widening", "neon"),
    ],
)
def test_a_calibrated_plan_keeps_bytes_on_every_arm_cpu(arm_as, calibrated, cpu, kernel, depthwise):
    served = arm_as(cpu)
    served.open(calibrated[0])
    assert served.request("run")["example"]["passed"]
    assert layers_given(served, 1) == INSIDE_THE_CHAIN
    assert (kernel_of(served, "expand"), kernel_of(served, "small")) == (kernel, depthwise)
    assert 1e-4 < max(errors(served, chains.chain(), chains.images(3, side=45))) < 0.05


def test_calibration_reports_the_error_that_the_plan_has_on_its_samples(native, calibrated, samples):
    plan, report = calibrated
    native.open(plan)
    worst = max(errors(native, chains.chain(), np.load(path))[0] for path in samples.iterdir())
    dataset = report["calibration"]["dataset"]
    assert dataset["samples"] == 8 and dataset["max_relative_error"] == pytest.approx(worst, rel=0.02)
    stored = [step for step in PlanFile.read(plan).steps() if step.get("stores") == "bytes"]
    assert report["calibration"]["int8_tensors"] == len(stored) == 9


def test_it_names_the_layer_that_loses_most_and_sparing_that_helps(native_sdk, samples, tmp_path):
    model = nn.Sequential(nn.Conv2d(3, 16, 1), nn.Conv2d(16, 16, 1), nn.Conv2d(16, 16, 1), nn.Conv2d(16, 4, 1)).eval()
    model[0].weight[0], model[0].bias[0] = 0, 0
    model[1].weight[:, 0] = 20  # they multiply zeros, and leave the other weights two or three levels
    path, arguments = models.traced(model, EXAMPLE, tmp_path / "m.pt"), {"precision": "int8", "calibrate": samples}
    whole = optimize(path, tmp_path / "m.plan", native_sdk, **arguments)["calibration"]
    spared = optimize(path, tmp_path / "m.plan", native_sdk, keep_fp32=["1"], **arguments)["calibration"]
    first, second, *_ = whole["layers"]
    assert first["name"] == "1" and first["relative_error"] > 5 * second["relative_error"]
    assert spared["dataset"]["max_relative_error"] < whole["dataset"]["max_relative_error"] / 5


@pytest.mark.parametrize(
    ("make", "shape"),
    [
        (lambda: nn.Conv2d(32, 16, 1, bias=False), (1, 32, 9, 9)),
        (lambda: nn.Conv2d(32, 16, 3, stride=2, padding=6, dilation=6, groups=2), (2, 32, 9, 7)),
        (lambda: nn.Conv2d(32, 32, 3, padding=1, groups=32), (1, 32, 5, 5)),
        (lambda: nn.Sequential(nn.ConstantPad1d((4, 0), 0), nn.Conv1d(32, 16, 5)), (1, 32, 8)),
    ],
    ids=["pointwise", "dilated groups", "depthwise", "causal"],
)
def test_the_bias_takes_back_the_shift_from_rounded_weights(native, tmp_path, make, shape):
    """The samples are bytes already, so all error is from the weights. One large weight makes the rest coarse."""
    model, folder = make().eval(), tmp_path / "samples"
    weight = next(model.parameters())
    weight.view(len(weight), -1)[:, 0] = 3
    levels = torch.randint(64, 128, (1, 32) + (1,) * (len(shape) - 2))
    levels[0, 0] = 255
    sample = levels.expand(shape).float().contiguous()
    folder.mkdir()
    np.save(folder / "0.npy", sample)
    native.open(models.traced(model, sample, tmp_path / "m.pt"), precision="int8")
    native.request("save-plan", plan=tmp_path / "m.plan", calibrate=folder, **{"first-of": folder})
    native.open(tmp_path / "m.plan")
    exact, corrected = model(sample).numpy(), native.run(sample.numpy())
    weight.copy_((weight * 127 / 3).round() * 3 / 127)

    def shift(answer):
        return np.abs((answer - exact).mean((0, *range(2, len(shape))))).max()

    assert shift(corrected) < shift(model(sample).numpy()) / 10


def test_the_grids_follow_the_samples(native, traced, tmp_path):
    scales = []
    for factor in (1, 1000):
        folder = chains.save_samples(tmp_path / str(factor), count=2)
        np.save(folder / "2.npy", chains.images(1) * factor)
        native.open(traced, precision="int8")
        native.request("save-plan", plan=tmp_path / "m.plan", calibrate=folder, **{"first-of": folder})
        scales.append(next(step["scale"] for step in PlanFile.read(tmp_path / "m.plan").steps() if "scale" in step))
    assert 500 < scales[1] / scales[0] < 1100


def test_a_model_in_training_mode_with_half_weights_is_calibrated_as_it_is_saved(native_sdk, samples, tmp_path):
    model = nn.Sequential(nn.Conv2d(3, 16, 1), nn.Dropout(), nn.Conv2d(16, 4, 1)).bfloat16()
    path = models.scripted(model, tmp_path / "m.pt")
    report = optimize(path, tmp_path / "m.plan", native_sdk, precision="int8", calibrate=samples, mode="eval")
    assert report["calibration"]["int8_tensors"] == 1 and report["calibration"]["dataset"]["max_relative_error"] < 0.03


def test_the_command_shows_it(native_sdk, traced, samples, tmp_path):
    options = ["--sdk", native_sdk.path, "--precision", "int8", "--calibrate", samples, "-o", tmp_path / "m.plan"]
    printed = torchpkg("optimize", traced, *options).stdout
    assert "9 tensors stay in int8, by 8 samples" in printed and "Losing most" in printed


def test_bad_calibration_is_refused_and_leaves_the_earlier_plan(native_sdk, traced, samples, tmp_path):
    plan, odd, empty = tmp_path / "m.plan", chains.save_samples(tmp_path / "odd", count=2), tmp_path / "empty"
    plan.write_text("earlier")
    np.save(odd / "5.npy", np.zeros((1, 4, 32, 32), np.float32))
    empty.mkdir()
    for precision, folder, cause in [
        ("fp16", samples, "scales of int8"),
        ("int8", odd, "5.npy"),
        ("int8", empty, "empty"),
    ]:
        with pytest.raises(InputError, match=cause) as caught:
            optimize(traced, plan, native_sdk, precision=precision, calibrate=folder)
        assert caught.value.next_step and plan.read_text() == "earlier"


def test_a_statically_quantised_model_multiplies_its_own_bytes(served, tmp_path):
    model = chains.statically_quantised(chains.chain(), EXAMPLE)
    path = models.save(model, tmp_path / "m.pt2", EXAMPLE)
    served.open(path)
    rounding = relative_error(model(EXAMPLE), chains.chain()(EXAMPLE))
    assert relative_error(served.run(EXAMPLE.numpy()), model(EXAMPLE)) < rounding / 3
    served.open(path)
    assert served.request("save-plan", plan=tmp_path / "m.plan")["standalone"]
    served.open(tmp_path / "m.plan")
    assert served.request("run")["example"]["passed"]
    assert relative_error(served.run(EXAMPLE.numpy()), model(EXAMPLE)) < rounding / 3
    if kernel_of(served, "stem") != "avx2-fp32":  # AVX2 multiplies only 7 bits
        assert layers_given(served, 4) == [] and layers_given(served, 1).count("conv") == 7


def test_bytes_that_would_overflow_16_bits_are_multiplied_in_fp32(arm_as, tmp_path):
    layer = chains.QuantisedLayer(nn.Conv2d(8, 16, 1).requires_grad_(False))
    layer.bytes.fill_(-128)
    model, example = (
        layers.Function(lambda x, layer: layer(on_grid(x, 1 / 64, 0)), layer).eval(),
        torch.full((1, 8, 4, 4), -2.0),
    )
    served = arm_as("cortex-a53")
    served.open(models.save(model, tmp_path / "m.pt2", example))
    assert relative_error(served.run(example.numpy()), model(example)) < 1e-6
    assert served.optimization()["dropped"] == []


@pytest.mark.parametrize(
    ("precision", "channels", "side", "patch", "kernel"),
    [
        ("fp32", 32, 6, 2, "neon-fp32"),
        ("fp16", 32, 16, 4, "neon-fp32"),
        ("fp16", 160, 8, 2, "neon-fp16"),
        ("int8", 32, 16, 0, "neon-sdot"),
    ],
)
def test_a_3x3_layer_takes_the_method_with_the_fewest_instructions(
    arm, tmp_path, precision, channels, side, patch, kernel
):
    model, example = nn.Conv2d(channels, channels, 3, padding=1).eval(), torch.randn(1, channels, side, side)
    arm.open(models.traced(model, example, tmp_path / "m.pt"), precision=precision)
    most_error = {"fp32": 1e-6, "fp16": 0.004, "int8": 0.02}[precision]
    assert relative_error(arm.run(example.numpy()), model(example)) < most_error
    (layer,) = arm.optimization()["layers"]
    assert (layer["sizes"]["patch"], layer["kernel"]) == (patch, kernel)


def test_a_nan_lands_on_the_grid_where_pytorch_puts_it(served, tmp_path):
    model, example = layers.Function(lambda x: on_grid(x, 0.5, 20)), torch.tensor([1.2, np.nan, np.inf, -np.inf] * 9)
    served.open(models.save(model, tmp_path / "m.pt2", example))
    assert served.run(example.numpy()).tolist() == [1, -10, 53.5, -74] * 9 == model(example).tolist()
    assert [layer["operation"] for layer in served.optimization()["layers"]] == ["quantise"]


def test_a_perceptron_keeps_fp16_through_its_gelu(arm, tmp_path):
    model, example = nn.Sequential(nn.Linear(32, 104), nn.GELU(), nn.Linear(104, 8)).eval(), torch.randn(2, 9, 32)
    arm.open(models.traced(model, example, tmp_path / "m.pt"), precision="fp16")
    for factor in (1, 30, 1e7):
        assert relative_error(arm.run(example.numpy() * factor), model(example * factor)) < 0.003
    assert layers_given(arm, 2) == ["fp16_linear"]


class Excited(nn.Module):
    """A block of EfficientNet or MobileNetV3."""

    def __init__(self, activation, gate_is_first):
        super().__init__()
        wide = [nn.Conv2d(8, 24, 1), activation, nn.Conv2d(24, 24, 3, padding=1, groups=24), activation]
        gate = [nn.AdaptiveAvgPool2d(1), nn.Conv2d(24, 8, 1), nn.ReLU(), nn.Conv2d(8, 24, 1), nn.Sigmoid()]
        self.wide, self.gate, self.project = nn.Sequential(*wide), nn.Sequential(*gate), nn.Conv2d(24, 8, 1)
        self.gate_is_first = gate_is_first

    def forward(self, x):
        x = self.wide(x)
        return self.project(self.gate(x) * x if self.gate_is_first else x * self.gate(x))


@pytest.mark.parametrize(("activation", "gate_is_first"), [(nn.SiLU(), True), (nn.Hardswish(), False)])
def test_fp16_stays_through_squeeze_and_excitation(arm, tmp_path, activation, gate_is_first):
    model, example = Excited(activation, gate_is_first).eval(), torch.randn(2, 8, 9, 7)
    arm.open(models.traced(model, example, tmp_path / "m.pt"), precision="fp16")
    for factor in (1, 30):
        assert max(errors(arm, model, example.numpy() * factor)) < 0.003
    assert layers_given(arm, 2) == ["conv", "average_pool", "conv", "conv", "multiply", "conv"]
    assert kernel_of(arm, "wide.2") == "neon-fp16"


@pytest.mark.parametrize("activation", [nn.SiLU(), nn.GELU()])
def test_an_activation_far_down_its_tail_keeps_its_digits_in_fp16(arm, tmp_path, activation):
    model = nn.Sequential(nn.Conv2d(3, 16, 1), activation, nn.Conv2d(16, 16, 1, bias=False)).eval()
    model[0].weight *= 0.1
    model[0].bias[:] = -14 if isinstance(activation, nn.SiLU) else -4
    arm.open(models.traced(model, EXAMPLE, tmp_path / "m.pt"), precision="fp16")
    assert max(errors(arm, model, chains.images(1))) < 0.005
