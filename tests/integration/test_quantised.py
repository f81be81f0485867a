"""Models that were quantised in PyTorch, as .pt2 files and as plans. test_torchao.py has those that need torchao."""

import random
from contextlib import suppress

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from support import plans
from support.exported import Function
from support.models import save
from support.quantised import (
    INT4,
    INT8,
    ROUNDINGS,
    UINT8,
    QuantisedLinear,
    QuantisedWeight,
    StaticConvolutions,
    each_form,
    error_of,
    on_grid,
    operations_in,
    ops,
    per_tensor,
    per_token,
)
from torchpkg import InputError
from torchpkg.runner.answers import agreement


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def every_operator(self, x):
    one, rows, columns = (self.scales[0], self.zeros[1]), (self.scales[:6], self.zeros[:6]), (self.scales, self.zeros)
    tokens, groups = [each[:, None] for each in rows], [each[:12].view(6, 2) for each in columns]
    limits = self.zeros[0] - 100, self.zeros[0] + 90, torch.int8
    wide = 1e-4, 5, -(2**15), 2**15 - 1, torch.int16
    pairs = [
        (ops.quantize_per_tensor.default, ops.dequantize_per_tensor.default, (0.02, 130, *UINT8), ()),
        (ops.quantize_per_tensor.default, ops.dequantize_per_tensor.default, wide, ()),
        (ops.quantize_per_tensor.tensor, ops.dequantize_per_tensor.tensor, (*one, *INT8), ()),
        (ops.quantize_per_tensor.tensor2, ops.dequantize_per_tensor.tensor2, (*one, *limits), ()),
        (ops.quantize_per_channel, ops.dequantize_per_channel, (*rows, 0, *INT8), ()),
        (ops.quantize_per_channel, ops.dequantize_per_channel, (self.scales.double(), self.zeros, 1, *INT4), ()),
        (ops.quantize_per_token, ops.dequantize_per_token, (*tokens, *INT8), (torch.float32,)),
        (ops.quantize_per_channel_group, ops.dequantize_per_channel_group, (*groups, *INT4, 8), (torch.float32,)),
        (ops.quantize_per_channel_group, ops.dequantize_per_channel_group, (*tokens, *INT8, 64), (torch.float32,)),
    ]
    results = []
    for quantise, dequantise, grid, rest in pairs:
        numbers = quantise(x, *grid)
        results += [numbers, dequantise(numbers, *grid, *rest)]
    return [
        *results,
        ops.dequantize_per_channel(results[8], rows[0], None, 0, *INT8, out_dtype=torch.float64),
        *ops.choose_qparams.tensor(x, -128, 127, 1e-7, torch.int8),
        *ops.choose_qparams_symmetric.tensor(x, 0, 255, 0.1, torch.uint8),
        *ops.choose_qparams_per_token(x, torch.int8),
        *ops.choose_qparams_per_token_asymmetric(x, torch.int8),
        *ops._choose_qparams_per_token_asymmetric_impl(x, torch.int8),
        ops.fake_quant_per_channel(x, *columns, 1, -8, 7),
        ops.convert_element_type.no_fuse(x, torch.float64),
        *(rounding(x) for rounding in ROUNDINGS.values()),
    ]


@pytest.fixture(scope="module")
def with_every_operator():
    model = Function(every_operator, scales=torch.linspace(0.01, 0.06, 16), zeros=torch.arange(16) % 5)
    return model, torch.export.export(model, (torch.randn(6, 16),))


def test_every_operator_gives_pytorchs_numbers(served, with_every_operator, tmp_path):
    (model, program), path = with_every_operator, tmp_path / "m.pt2"
    torch.export.save(program, path)
    ties = (torch.arange(96.0).view(6, 16) - 47.5) * 0.02
    inputs = [torch.randn(6, 16) * 3, ties, torch.rand(6, 16), -torch.rand(6, 16), torch.zeros(6, 16)]
    for form in each_form(served, path):
        for x in inputs:
            for number, (actual, expected) in enumerate(zip(served.run(x.numpy()), model(x), strict=True)):
                np.testing.assert_array_equal(actual, expected.numpy(), f"{form}, result {number}", strict=True)


def test_no_operator_is_left_untested(with_every_operator):
    called = {node.target.name() for node in with_every_operator[1].graph.nodes if hasattr(node.target, "name")}
    defined = {name for name in torch._C._dispatch_get_all_op_names() if name.startswith("quantized_decomposed::")}
    assert len(defined) >= 19 and defined <= called


def test_a_static_model_keeps_the_kernels_and_its_bytes(served, tmp_path):
    model, x = StaticConvolutions(), torch.randn(1, 32, 12, 12)
    path = save(model, tmp_path / "m.pt2", x)
    for _ in each_form(served, path):
        assert error_of(served.run(x.numpy()), model(x)) < 0.02
        report = served.optimization()
        assert "packed-quantized" in report["applied"]
        assert sum("conv" in layer["operation"] for layer in report["layers"]) == 4
    assert path.with_suffix(".plan").stat().st_size < 2 * 4 * 32 * 32 * 9 + 2 * x.nbytes


def test_a_grid_takes_what_is_not_finite_as_pytorch_does(served, tmp_path):
    model = Function(lambda _, x: (on_grid(x), on_grid(x, 0.1, 7, UINT8), per_token(x)))
    x = torch.tensor([[np.nan, np.inf, -np.inf, 1e30], [0.1, 0.2, -0.3, 0.4]])
    for _ in each_form(served, save(model, tmp_path / "m.pt2", torch.randn(2, 4))):
        for actual, expected in zip(served.run(x.numpy()), model(x), strict=True):
            np.testing.assert_array_equal(actual, expected.numpy())


class SideBySide(nn.Module):
    """No layer feeds another, so that no rounding can tip."""

    def __init__(self, *layers):
        super().__init__()
        self.layers = nn.ModuleList(layers)

    def forward(self, x):
        return [layer(x) for layer in self.layers]


def any_rows(model, path, *shape):
    return save(model, path, torch.randn(shape), dynamic_shapes=[{0: torch.export.Dim("rows", max=200)}])


def check_rows(served, model, *shape):
    for rows in 1, 2, 29:
        x = torch.randn(rows, *shape)
        for actual, expected in zip(served.run(x.numpy()), model(x), strict=True):
            assert error_of(actual, expected) < 2e-6


def test_dynamic_layers_round_as_the_model_says(served, tmp_path):
    model = SideBySide(
        *(QuantisedLinear(96, 40, rounding) for rounding in ROUNDINGS.values()),
        QuantisedLinear(96, 40, per_token, limits=INT4, group=32),
        QuantisedLinear(96, 40, per_tensor, limits=INT4, group=48, has_zero_points=True),
    )
    for _ in each_form(served, any_rows(model, tmp_path / "m.pt2", 3, 96)):
        check_rows(served, model, 96)
        assert operations_in(served) == ["int8_linear"] * 5 + ["int4_linear"] * 2


def test_weight_only_layers_agree_with_fp32(served, tmp_path):
    model = SideBySide(
        QuantisedLinear(128, 40),
        QuantisedLinear(128, 40, limits=UINT8, has_zero_points=True),
        QuantisedLinear(128, 40, group=64),
        QuantisedLinear(128, 40, limits=INT4),
        QuantisedLinear(128, 40, limits=INT4, group=32),
        QuantisedLinear(128, 40, limits=(0, 15, torch.uint8), group=16, has_zero_points=True),
        QuantisedLinear(128, 40, limits=INT4, group=8),
    )
    for _ in each_form(served, any_rows(model, tmp_path / "m.pt2", 3, 128)):
        check_rows(served, model, 128)
        assert operations_in(served) == ["int8_weight_linear"] * 3 + ["int4_weight_linear"] * 3 + ["packed_linear"]
        assert "packed-quantized" not in served.optimization()["applied"]


class Words(nn.Module):
    """A tied table, layers that share a rounded input, and what is fused behind them."""

    def __init__(self):
        super().__init__()
        self.table = QuantisedWeight(512, 64, limits=INT4, group=32)
        self.gate, self.up = QuantisedLinear(64, 64), QuantisedLinear(64, 64, limits=INT4, group=16)

    def forward(self, ids):
        x = F.embedding(ids, self.table())
        rounded = per_token(x)
        return F.linear(F.silu(self.gate(rounded)) * (self.up(rounded) + x), self.table())


@pytest.mark.parametrize(
    ("cpu", "kernel"), [("cortex-a72", "widening"), ("kunpeng920", "sdot"), ("neoverse-v1", "smmla")]
)
def test_each_arm_core_runs_the_same_plan_on_its_own_kernel(native, arm_as, cpu, kernel, tmp_path):
    model, path = Words(), tmp_path / "m.plan"
    native.open(save(model, tmp_path / "m.pt2", torch.tensor([3, 4]), dynamic_shapes=[{0: torch.export.Dim("n")}]))
    assert native.request("save-plan", plan=path)["standalone"]
    assert sorted(each["bits"] for each in plans.PlanFile.read(path).index["weights"]) == [4, 4, 8]
    assert path.stat().st_size < 48_000  # the table alone has 131,072 bytes in fp32
    served = arm_as(cpu)
    served.open(path)
    for ids in torch.tensor([7]), torch.randint(512, [13]):
        assert agreement(served.run(ids.numpy()), model(ids).numpy()).agrees
    kernels = [layer["kernel"] for layer in served.optimization()["layers"] if "linear" in layer["operation"]]
    assert kernels == [f"neon-{kernel}-{kind}" for kind in ("blocks", "int4", "int4")]


def test_weights_that_the_model_changes_or_returns_stay_right(native, tmp_path):
    def forward(_, x, weight):
        changed, returned = weight(), weight()
        changed[0] += x[0]
        return F.linear(x, changed), F.linear(x, returned), returned, F.linear(x, (weight() * 2 - 1).relu())

    model, x = Function(forward, QuantisedWeight(5, 16)), torch.randn(2, 16)
    for _ in each_form(native, save(model, tmp_path / "m.pt2", x)):
        assert agreement(native.run(x.numpy()), tuple(each.numpy() for each in model(x))).agrees


def test_a_spoilt_plan_is_refused_or_runs(native, tmp_path):
    def forward(_, ids, words, filters):
        return F.conv1d(on_grid(per_tensor(words(ids))), filters(), groups=2)

    native.open(save(Function(forward, Words(), QuantisedWeight(2, 1, 3)), tmp_path / "m.pt2", torch.tensor([3, 4])))
    native.request("save-plan", plan=tmp_path / "m.plan")
    kinds = ["dense", "packed_embedding", "quantised_linear", "quantised_embedding", "on_grid", "on_own_grid"]
    refusals = 0
    for seed in range(120):
        random.seed(seed)
        plan = plans.PlanFile.read(tmp_path / "m.plan")
        with suppress(LookupError, TypeError, ValueError):
            plans.spoil_plan(plan, kinds)
        try:
            native.open(plan.write(tmp_path / "spoilt.plan"))
            native.request("run")
        except InputError as error:
            assert error.next_step, f"seed {seed}: {error}"
            refusals += 1
    assert 30 < refusals < 120
