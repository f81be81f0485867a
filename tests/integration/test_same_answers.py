"""Models and inputs on which a rewrite could go wrong after passing its check on the first call."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from random_models.worker import Worker
from support import layers, models
from torchpkg import Runner


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.fixture(scope="module", params=["native_sdk", "arm_sdk"])
def worker(request):
    """It also checks that the arguments and the earlier results are unchanged."""
    with Worker(request.getfixturevalue(request.param).path) as started:
        yield started


def answers(worker, path, inputs, **options):
    ran = worker.run({"model": path, **options}, [[x.numpy()] for x in inputs])
    assert ran.fault is None
    return [outputs[0] for outputs in ran.answers], ran.report


def with_convolution(body, path):
    module = torch.jit.script(type("WithConvolution", (nn.Module,), {"__init__": add_convolution})().eval())
    module.define("def forward(self, x):\n  " + body.replace("; ", "\n  ") + "\n")
    module.save(path)
    return module


def add_convolution(self):
    nn.Module.__init__(self)
    self.weight = nn.Parameter(torch.randn(16, 16, 3, 3) / 12)


CONVOLVED = "torch.conv2d(x, self.weight, None, [1, 1], [1, 1])"
WRITES = {
    "dropout returns its input": f"y = torch.dropout(x, 0.5, False).relu_(); return (y + {CONVOLVED},)",
    "through a list": f"xs = [x + 1]; xs.append(x); xs[1].add_(1); return ({CONVOLVED},)",
    "through a dict": f"d = {{'a': x + 1}}; d['x'] = x; d['x'].add_(1); return ({CONVOLVED},)",
    "through type_as": f"y = x.type_as(x).mul_(2); return (y + {CONVOLVED},)",
    "a view stays one": f"y = {CONVOLVED}.sigmoid(); f = y.flatten(1); f[f > 0.9] = 0.9; return (y,)",
    "a copy stays one": f"y = {CONVOLVED}; y.permute(0, 2, 3, 1).contiguous().clamp_(-1, 1); return (y,)",
    "behind a convolution that is left to libtorch": (
        f"y = torch.conv_transpose2d({CONVOLVED}, self.weight, None, [1, 1], [0, 0], [0, 0], 2).sigmoid(); "
        "y.flatten(1).clamp_(0.1, 0.9); return (y,)"
    ),
    "between siblings": f"y = {CONVOLVED}; x.clamp_(-1, 1); return (y + {CONVOLVED},)",
    "into an einsum": f"y = torch.einsum('nchw,nchw->nchw', [{CONVOLVED}, x]); y[:, 0] += 1; return (y,)",
    "a sum with integers": f"y = {CONVOLVED}; y += (x > 0).long(); return (y.relu(),)",
}


@pytest.mark.parametrize("case", WRITES)
def test_a_write_that_the_first_input_does_not_show(worker, tmp_path, case):
    model = with_convolution(WRITES[case], tmp_path / "m.pt")
    inputs = [torch.randn(1, 16, 12, 12) * scale for scale in (0.01, 5, 5)]
    actual, report = answers(worker, tmp_path / "m.pt", inputs)
    with torch.jit.optimized_execution(False):
        for ours, x in zip(actual, inputs, strict=True):
            np.testing.assert_allclose(ours, model(x.clone())[0], atol=2e-3)
    assert "winograd" in report["optimization"]["applied"]


def test_a_write_that_libtorch_cannot_see_leaves_the_model_plain(worker, tmp_path):
    with_convolution(f"y = torch.atleast_2d(x).add_(1); return (y + {CONVOLVED},)", tmp_path / "m.pt")
    report = answers(worker, tmp_path / "m.pt", [torch.randn(1, 16, 5, 5)])[1]
    assert "aten::atleast_2d" in report["optimization"]["dropped"][0]["reason"]


def test_trial_calls_leave_no_trace_in_state_that_is_written_through_an_alias(worker, tmp_path):
    class Counter(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("calls", torch.zeros(1))

        def forward(self, x):
            return (x + F.dropout(self.calls, 0.5, False).add_(1),)

    actual, _ = answers(worker, models.scripted(Counter(), tmp_path / "m.pt"), [torch.zeros(1)] * 3)
    assert np.concatenate(actual).tolist() == [1, 2, 3]


def test_a_traced_number_widens_nothing(worker, tmp_path):
    model = layers.Function(lambda x, layer: (layer(x + (1 - (x > 0).long()) * -2.5),), nn.Linear(4, 4))
    x = torch.randn(3, 4)
    (ours,), report = answers(worker, models.traced(model, x, tmp_path / "m.pt"), [x])
    np.testing.assert_allclose(ours, model(x)[0].numpy(), atol=1e-5, strict=True)
    assert "packed-linear" in report["optimization"]["applied"]


def test_a_traced_number_in_place_keeps_its_value(worker, tmp_path):
    def forward(x, layer):
        y = layer(x).half()
        y[0].mul_(7e4)
        return (y.float().add_(True),)

    model, x = layers.Function(forward, nn.Linear(4, 4, bias=False)), torch.randn(3, 4) / 100
    (_, ours), report = answers(worker, models.traced(model, x, tmp_path / "m.pt"), [x * 0, x])
    np.testing.assert_allclose(ours, model(x)[0], rtol=2e-3)
    assert "packed-linear" in report["optimization"]["applied"]


@pytest.mark.parametrize("activation", [F.relu, F.relu6, F.silu], ids=["relu", "relu6", "silu"])
@pytest.mark.parametrize("rewrite", ["winograd", "packed-conv", "onednn-conv", "packed-linear", "onednn-linear"])
def test_an_unusual_value_neither_vanishes_nor_spreads(worker, tmp_path, rewrite, activation):
    layer = nn.Linear(16, 16) if "linear" in rewrite else nn.Conv2d(16, 16, 3, padding=1)
    model = layers.Function(lambda x, layer: (activation(layer(x)),), layer)
    inputs = torch.randn(1, 16, 16, 16).repeat(5, 1, 1, 1, 1)
    inputs[1:, 0, 0, 5, 5] = torch.tensor([np.nan, np.inf, -9999, torch.finfo(torch.float32).min])
    actual, report = answers(worker, models.traced(model, inputs[0], tmp_path / "m.pt"), inputs, rewrites=rewrite)
    for ours, x in zip(actual, inputs, strict=True):
        np.testing.assert_allclose(ours, model(x)[0], rtol=1e-4, atol=3e-5)
    assert rewrite in report["optimization"]["applied"]


@pytest.mark.parametrize("layer", [nn.LayerNorm(64), nn.Hardswish()], ids=["layer norm", "hard swish"])
def test_what_overflows_in_libtorch_does_so_here(worker, tmp_path, layer):
    inputs = torch.randn(2, 3, 64)
    inputs[1, :2, 5] = torch.tensor([3e38, 1e30])
    path = models.traced(layers.Function(lambda x, layer: (layer(x),), layer), inputs[0], tmp_path / "m.pt")
    (_, ours), report = answers(worker, path, inputs)
    plain = answers(worker, path, inputs, optimize="none")[0][1]
    # Where a row's variance overflows, libtorch gives zeros or NaN, by where in its vectors the large number lies.
    np.testing.assert_allclose(ours, np.where(np.isnan(plain), 0, plain), rtol=1e-5, atol=1e-5)
    assert "vector-ops" in report["optimization"]["applied"]


def test_a_nan_reaches_every_channel_on_onednn(worker, tmp_path):
    model = layers.Function(lambda x, layer: (x + layer(x),), nn.Conv2d(20, 20, 3, padding=1))
    inputs = torch.randn(2, 1, 20, 16, 10)
    inputs[1, 0, 3, 5, 5] = np.nan
    path = models.traced(model, inputs[0], tmp_path / "m.pt")
    actual, report = answers(worker, path, inputs, rewrites="onednn-conv")
    np.testing.assert_allclose(actual[1], model(inputs[1])[0], atol=1e-4)
    assert "onednn-conv" in report["optimization"]["applied"]


@pytest.mark.parametrize("precision", ["fp16", "bf16", "int8"])
def test_a_nan_stays_in_its_row_at_a_lower_precision(worker, tmp_path, precision):
    model = layers.Function(lambda x, layer: (layer(x).relu(),), nn.Linear(32, 32))
    inputs = torch.randn(2, 4, 32)
    inputs[1, 2, 7] = np.nan
    actual, _ = answers(worker, models.traced(model, inputs[0], tmp_path / "m.pt"), inputs, precision=precision)
    np.testing.assert_allclose(actual[1], model(inputs[1])[0], atol=0.05)


def test_in_int8_what_sees_only_padding_is_exactly_zero(worker, tmp_path):
    model = layers.Function(lambda x, layer: (layer(x),), nn.Conv2d(16, 32, 1, padding=1, bias=False))
    x = torch.randn(1, 16, 5, 5)
    (ours,), _ = answers(worker, models.traced(model, x, tmp_path / "m.pt"), [x], precision="int8")
    assert not ours[:, :, 0].any()
    np.testing.assert_allclose(ours, model(x)[0].detach(), atol=0.05)


def thresholded(weight, finish=lambda y: y, *parts):
    def forward(x, convolution, *parts):
        y = convolution(x)
        return (finish(y, *parts),)

    convolution = nn.Conv2d(16, 16, 3, padding=1, bias=False)
    convolution.weight.copy_(weight)
    return layers.Function(forward, convolution, *parts).eval()


EACH_CHANNEL = torch.eye(16)[:, :, None, None]
EXACT = {
    "binarised": lambda: thresholded(torch.randn(16, 16, 3, 3).sign(), torch.sign),
    "eighths": lambda: thresholded(torch.randint(1, 4, (16, 16, 3, 3)) / 8, lambda y: y.frac() == 0),
    "blurred masks": lambda: thresholded(EACH_CHANNEL * torch.rand(3, 3), lambda y: y > 0),
    "scaled afterwards": lambda: thresholded(torch.randn(16, 16, 3, 3).sign(), lambda y: (y * 0.37).sign()),
    "normalised afterwards": lambda: thresholded(
        torch.randn(16, 16, 3, 3).sign(), lambda y, norm: norm(y).sign(), nn.BatchNorm2d(16, eps=0.3)
    ),
    "eroded": lambda: thresholded(EACH_CHANNEL.expand(16, 16, 3, 3), lambda y: y / 9 >= 1),
    "averaged": lambda: layers.Function(lambda x: (F.avg_pool2d(x.amax(1, True).expand_as(x), (1, 41), 1) == 1,)),
}


@pytest.mark.parametrize("case", EXACT)
def test_what_is_exact_stays_so_after_a_blank_first_input(worker, tmp_path, case):
    labels = F.interpolate(torch.randint(16, (1, 1, 4, 9)).float(), scale_factor=5)[:, 0].long()
    model, masks = EXACT[case](), F.one_hot(labels, 16).permute(0, 3, 1, 2).float().contiguous()
    x = torch.randn(masks.shape).sign() if "afterwards" in case or case == "binarised" else masks
    (_, ours), report = answers(worker, models.traced(model, x, tmp_path / "m.pt"), [x * 0, x])
    np.testing.assert_array_equal(ours, model(x)[0])
    assert report["optimization"]["layers"] and not report["optimization"]["dropped"]


def test_a_window_of_zeros_gives_zero_beside_tiny_numbers(worker, tmp_path):
    model, x = thresholded(torch.randn(16, 16, 3, 3)), torch.zeros(1, 16, 16, 16)
    x[:, :, ::5, ::5] = 1e-25
    (_, ours), report = answers(worker, models.traced(model, x, tmp_path / "m.pt"), [x * 0, x])
    np.testing.assert_array_equal(ours == 0, model(x)[0] == 0)
    assert "winograd" in report["optimization"]["applied"]


def pairs(x):
    return torch.stack([x, torch.zeros_like(x)], -1)


SATURATING = {
    "softmax": lambda x: pairs(x).softmax(-1)[..., 0],
    "softmax of columns": lambda x: torch.stack([x, torch.zeros_like(x)]).softmax(0)[0],
    "attention": lambda x: ((pairs(x) @ torch.eye(2)[None]).softmax(-1) @ torch.eye(2)[None])[..., 0],
    "gelu by tanh": lambda x: F.gelu(x, approximate="tanh"),
    **{f.__name__: f for f in (torch.sigmoid, torch.tanh, F.silu, F.mish, F.gelu, F.elu, F.hardswish, F.hardsigmoid)},
}


@pytest.mark.parametrize("name", SATURATING)
def test_a_function_is_zero_one_or_its_argument_where_libtorchs_is(worker, tmp_path, name):
    far = torch.cat([torch.arange(20, 102.5, 1 / 128), torch.arange(105.0, 300)])  # between, e^-x has one bit left
    x = torch.cat([far, -far, torch.tensor([0, 1e-30, 3, -3, 7, -7, 12, -12, 1e30, -1e30])])[None]
    path = models.traced(layers.Function(lambda x: (SATURATING[name](x),)), x, tmp_path / "m.pt")
    (_, ours), report = answers(worker, path, [x * 0, x])
    (plain,), _ = answers(worker, path, [x], optimize="none")
    for landmark in (0, 1, -1, 0.5, x.numpy()):
        np.testing.assert_array_equal(x[np.sign(ours - landmark) != np.sign(plain - landmark)], [])
    assert report["optimization"]["layers"]


@pytest.mark.parametrize("save", [models.traced, lambda model, _, path: models.scripted(model, path)])
def test_a_frozen_model_gets_the_same_kernels(native_sdk, tmp_path, save):
    (x,) = models.image()
    path = save(models.Convolutions().eval(), x, tmp_path / "m.pt")
    torch.jit.freeze(torch.jit.load(path)).save(tmp_path / "frozen.pt")
    served = []
    for each in (path, tmp_path / "frozen.pt"):
        report = Runner(each, native_sdk).bench(x.numpy(), iterations=1)["optimization"]
        served.append((report["applied"], [layer["operation"] for layer in report["layers"]]))
    assert served[0] == served[1] and "packed_conv3x3" in served[1][1]


def test_fast_math_in_the_environment_does_not_cost_the_exact_kernels(arm_sdk, tmp_path, monkeypatch):
    monkeypatch.setenv("DNNL_DEFAULT_FPMATH_MODE", "BF16")
    model, x = nn.Sequential(nn.Conv2d(32, 32, 3), nn.Flatten(2), nn.Linear(100, 128)), torch.randn(1, 32, 12, 12)
    with Runner(models.traced(model, x, tmp_path / "m.pt"), arm_sdk, emulate="graviton4") as runner:
        np.testing.assert_allclose(runner.run(x.numpy()), model(x), atol=1e-5)
        report = runner.describe()
    assert "packed-linear" in report["optimization"]["applied"] and report["warnings"][-1]["code"] == "fast_math"


def test_rounding_passes_the_default_expect_and_not_a_tight_one(torchrun, tmp_path):
    stage = lambda: (nn.Conv2d(64, 64, 3, padding=1), nn.BatchNorm2d(64, momentum=1.0), nn.SiLU())  # noqa: E731
    model, x = nn.Sequential(*(part for _ in range(8) for part in stage())), torch.randn(1, 64, 32, 32)
    model(x)
    np.save("x.npy", x)
    np.save("y.npy", model.eval()(x))
    arguments = (models.traced(model, x, tmp_path / "m.pt"), "--input=x.npy", "--expect=y.npy")
    assert torchrun(*arguments)["expect"]["passed"]
    assert not torchrun(*arguments, "--rtol=1e-6", "--atol=1e-7", status=1)["expect"]["passed"]


def test_a_masked_logit_does_not_blind_the_check(torchrun, tmp_path):
    source = "def forward(self, x):\n  y = x + torch.rand_like(x)\n  y[0] = -1e30\n  return y"
    report = torchrun(models.from_source(source, tmp_path / "m.pt"), "--input=100")
    assert "answers differ" in report["optimization"]["dropped"][0]["reason"]
