"""What no step covers costs only itself, and a model's weights are in memory once."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F
from torch.utils._pytree import tree_map_only

from support import layers, models
from torchpkg import InputError, Runner
from torchpkg.runner.answers import agreement


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def follows(served, model, *calls):
    """Gives the operations that ran on kernels, and the operators that were left to libtorch."""
    for arguments in calls:
        given, expected = tree_map_only(torch.Tensor, torch.Tensor.numpy, (arguments, model(*arguments)))
        verdict = agreement(served.run(*given), expected)
        assert verdict.agrees, verdict.detail
    optimization = served.optimization()
    assert optimization["dropped"] == []
    left = {row["name"] for row in optimization["left_to_libtorch"]}
    return [layer["operation"] for layer in optimization["layers"]], left


def scripted(served, model, folder, **options):
    served.open(models.scripted(model.eval(), folder / "m.pt"), **options)
    return model


@pytest.mark.parametrize(
    ("last", "shape", "operations", "left"),
    [
        (nn.ConvTranspose2d(8, 4, 2), (3, 6, 6), ["packed_conv"] * 2, set()),
        (nn.Upsample(scale_factor=41), (1, 3, 3, 3), ["packed_conv"], {"aten::upsample_nearest2d"}),
        (nn.Upsample(scale_factor=40), (1, 3, 3, 3), ["packed_conv", "upsample"], set()),
        (nn.AdaptiveAvgPool2d(4), (1, 3, 6, 6), ["packed_conv"], {"aten::adaptive_avg_pool2d"}),
    ],
    ids=["unbatched", "by 41", "by 40", "uneven"],
)
def test_one_odd_layer_costs_only_itself(served, tmp_path, last, shape, operations, left):
    model = scripted(served, nn.Sequential(nn.Conv2d(3, 8, 1), last), tmp_path)
    assert follows(served, model, [torch.randn(shape)], [torch.randn(shape)]) == (operations, left)


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Linear(6, 6), nn.Linear(6, 6)

    def forward(self, x, other):
        return self.second((self.first(x) + other).relu().float()).tanh() + other


def test_a_later_call_that_leaves_a_sum_to_libtorch_keeps_its_layer_and_is_reported(served, tmp_path):
    model, x = scripted(served, Residual(), tmp_path), torch.randn(4, 6)
    assert follows(served, model, [x, x]) == (["packed_linear"] * 2, set())
    others = [x[0], x.long(), x.double(), torch.randn(3, 4, 6)]
    assert follows(served, model, *([x, other] for other in others))[1] == {"aten::add", "aten::relu"}
    used = served.operators_in(x.numpy(), x[0].numpy())
    assert "torchrun::packed_linear" in used and "aten::linear" not in used


class Controlled(nn.Module):
    def __init__(self):
        super().__init__()
        self.step, self.rare = nn.Linear(6, 6), nn.Linear(6, 6)

    def forward(self, x, rounds: int):
        earlier, seen = x, []
        with torch.no_grad():
            while len(seen) < rounds:
                x, earlier = self.step(x).tanh() + earlier, x
                if len(seen) == 3:
                    x = self.rare(x).cumsum(1)
                    if x.size(0) > 2:
                        break
                seen.append(x)
        if rounds < 0:
            raise ValueError("too few rounds")
        return x, seen


def test_layers_inside_loops_branches_and_contexts_keep_their_kernels(served, tmp_path):
    model, x = scripted(served, Controlled(), tmp_path), torch.randn(3, 6)
    operations, left = follows(served, model, [x, 2], [x, 0], [x, 9], [x[:1], 9], [x, 2])
    assert operations == ["packed_linear"] and left == {"aten::cumsum"}
    assert served.optimization()["layers"][0]["calls"] == 2
    assert "aten::linear" not in served.operators_in(x.numpy(), 9)
    with pytest.raises(InputError, match="too few rounds"):
        served.run(x.numpy(), -1)
    follows(served, model, [x, 5])


def odd_layouts(x, norm):
    turned = x.permute(3, 1, 0, 2).sigmoid()
    return (
        turned * x[:, :, :1, :1].permute(3, 1, 0, 2),
        x[..., :1].tanh() + x[:1, :1, :1],
        norm(x[:, :, ::2, ::3]).relu(),
        torch.cat([x.transpose(2, 3), x.transpose(2, 3)[:, :, :1]], 2),
        F.adaptive_avg_pool2d(x, 1),
        F.interpolate(x[..., ::2], scale_factor=2),
        x[:, :1].expand(-1, 3, -1, -1).softmax(1),
    )


def test_steps_take_any_layout(served, tmp_path):
    model, x = layers.Function(odd_layouts, layers.used_norm(nn.BatchNorm2d(5))).eval(), torch.randn(2, 5, 7, 9)
    served.open(models.traced(model, x, tmp_path / "m.pt"))
    assert follows(served, model, [x], [torch.randn(3, 5, 40, 50)])[1] == set()


def causal(x):
    return F.scaled_dot_product_attention(x[0], x[1], x[2], is_causal=True)


ODD_VALUES = {
    "transposed": (lambda: nn.ConvTranspose2d(4, 5, (3, 1), 2), (1, 4, 5, 5), "fp32"),
    "transposed in int8": (lambda: nn.ConvTranspose2d(4, 5, 3, 2, 1), (1, 4, 5, 5), "int8"),
    "int8": (lambda: nn.Sequential(nn.Conv2d(4, 300, 3), nn.Sigmoid()), (1, 4, 5, 5), "int8"),
    "fp16": (lambda: nn.Sequential(nn.Linear(5, 30), nn.Sigmoid()), (1, 4, 5, 5), "fp16"),
    "attention": (lambda: layers.Function(causal), (3, 2, 60, 8), "fp32"),
}


@pytest.mark.parametrize("case", ODD_VALUES)
def test_steps_take_nans_and_infinities_from_the_first_call_on(served, tmp_path, case):
    make, shape, precision = ODD_VALUES[case]
    model = make().eval()
    served.open(models.traced(model, torch.randn(shape), tmp_path / "m.pt"), precision=precision)
    for value, place in ((np.nan, 1700), (np.inf, 62), (-np.inf, 13), (np.nan, 2870)):
        x = torch.randn(shape)
        x.view(-1)[place % x.numel()] = value
        with torch.backends.mkldnn.flags(enabled=False):
            np.testing.assert_allclose(served.run(x.numpy()), model(x), atol=1e-5 if precision == "fp32" else 0.02)
    optimization = served.optimization()
    assert optimization["layers"] and not optimization["dropped"] and not optimization["left_to_libtorch"]


class Wrapped(nn.Sequential):
    """As torchvision's, its forward calls another of its methods."""

    def forward(self, x):
        return self.layers(x)

    def layers(self, x):
        for layer in self:
            x = layer(x)
        return x


def test_opening_holds_the_weights_once_and_a_helper_method_shares_them(native_sdk, tmp_path):
    stages = ((nn.Conv1d(1024, 1024, 1), layers.used_norm(nn.BatchNorm1d(1024))) for _ in range(40))
    model, x = Wrapped(*(part for stage in stages for part in stage)).eval(), torch.randn(1, 1024, 2)
    path, peaks = models.scripted(model, tmp_path / "m.pt"), {}
    for optimize in ("none", "auto"):
        with Runner(path, native_sdk, optimize=optimize, threads=1, isolate=True) as runner:
            for method in ("forward", "layers"):
                assert agreement(runner.run(x.numpy(), method=method), model(x)).agrees
            report = runner.bench(x.numpy(), method="layers", iterations=1)
        peaks[optimize] = report["peak_memory_mb"]
    assert len(report["optimization"]["layers"]) == 40
    assert peaks["auto"] - peaks["none"] < 80  # of 168 MB of weights


class Cached(nn.Module):
    def __init__(self):
        super().__init__()
        self.kept = torch.zeros(8)

    def forward(self, read, kept, written):
        earlier, self.kept = self.kept, kept
        return earlier + read + written.add_(1)


def test_only_the_arguments_that_a_method_keeps_or_writes_are_copied(native_sdk, tmp_path):
    runner = Runner(models.scripted(Cached(), tmp_path / "m.pt"), native_sdk)
    arguments = [np.ones(8, np.float32) for _ in range(3)]
    assert runner.run(*arguments)[0] == 3
    arguments[1][:] = 5
    assert runner.run(*arguments)[0] == 4 and arguments[2][0] == 1
    calls = {row["name"]: row["calls"] for row in runner.profile(*arguments, iterations=1)["operators"]}
    assert calls["aten::clone"] == 2
