"""What torchao's quantize_() and PT2E really export."""

import importlib

import numpy as np
import pytest
import torch
from torch import nn

from support.exported import Function
from support.quantised import each_form, error_of, operations_in
from torchpkg import InputError

pytestmark = pytest.mark.extended
ROWS = [{1: torch.export.Dim("rows", max=200)}]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.fixture(scope="module")
def ao():
    return importlib.import_module("torchao.quantization")


def unwrapped(model):
    return importlib.import_module("torchao.utils").unwrap_tensor_subclass(model)


def saved(program, folder):
    torch.export.save(program, folder / "m.pt2")
    return folder / "m.pt2"


def two_layers():
    return nn.Sequential(nn.Linear(128, 256), nn.GELU(), nn.Linear(256, 40, bias=False)).eval()


def int4(config, group, **options):
    return lambda q: getattr(q, config)(torch.int4, q.PerGroup(group) if group else q.PerAxis(0), **options)


CONFIGS = {
    "w8": ("int8_weight_linear", lambda q: q.Int8WeightOnlyConfig()),
    "w8-groups": ("int8_weight_linear", lambda q: q.Int8WeightOnlyConfig(granularity=q.PerGroup(32))),
    "w8-tensor": ("int8_weight_linear", lambda q: q.Int8WeightOnlyConfig(granularity=q.PerTensor())),
    "a8w8": ("int8_linear", lambda q: q.Int8DynamicActivationInt8WeightConfig()),
    "a8w8-tensor": ("int8_linear", lambda q: q.Int8DynamicActivationInt8WeightConfig(granularity=q.PerTensor())),
    "a8w8-affine": (
        "int8_linear",
        lambda q: q.Int8DynamicActivationInt8WeightConfig(act_mapping_type=q.MappingType.ASYMMETRIC),
    ),
    "w4-affine": (
        "int4_weight_linear",
        lambda q: q.IntxWeightOnlyConfig(torch.int4, q.PerGroup(32), q.MappingType.ASYMMETRIC),
    ),
    "w2": ("int4_weight_linear", lambda q: q.IntxWeightOnlyConfig(torch.int2, q.PerGroup(64))),
    **{f"w4-{group}": ("int4_weight_linear", int4("IntxWeightOnlyConfig", group)) for group in (0, 32, 64, 128)},
    **{
        f"a8w4-{group}": ("int4_linear", int4("Int8DynamicActivationIntxWeightConfig", group))
        for group in (0, 32, 64, 128)
    },
    "float8": ("packed_linear", lambda q: q.Float8WeightOnlyConfig()),
}


@pytest.mark.parametrize("form", ["unwrapped", "decomposed"])
@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_runs_on_the_kernels(served, ao, name, form, tmp_path):
    model, (operation, config) = two_layers(), CONFIGS[name]
    ao.quantize_(model, config(ao))
    inputs = [torch.randn(2, rows, 128) for rows in (5, 2, 40)]
    answers = [model(x) for x in inputs]
    program = torch.export.export(unwrapped(model) if form == "unwrapped" else model, (inputs[0],), dynamic_shapes=ROWS)
    path = saved(program if form == "unwrapped" else program.run_decompositions(), tmp_path)
    for _ in each_form(served, path):
        for x, expected in zip(inputs, answers, strict=True):
            assert error_of(served.run(x.numpy()), expected) < (2e-3 if name.startswith("a8") else 2e-6)
        assert name == "float8" or operations_in(served) == [operation] * 2
        assert operations_in(served).count(operation) == 2


def test_a_file_with_subclasses_is_told_both_cures(native, ao, tmp_path):
    model = two_layers()
    ao.quantize_(model, ao.Int8WeightOnlyConfig())
    with pytest.raises(InputError) as caught:
        native.open(saved(torch.export.export(model, (torch.randn(2, 128),)), tmp_path))
    assert "unwrap_tensor_subclass" in caught.value.next_step and "run_decompositions" in caught.value.next_step


def every_operator(_, x):
    ao, results = torch.ops.torchao, []
    for block in [1, 1, 16], [2, 6, 16], [1, 1, 4], [1, 3, 8], [2, 1, 16], [1, 6, 1]:
        for mapping, dtype, limits, keeps in [
            ("SYMMETRIC", torch.int8, (None, None), True),
            ("ASYMMETRIC", torch.uint8, (0, 15), False),
            ("SYMMETRIC_NO_CLIPPING_ERR", torch.int16, (-500, 400), False),
        ]:
            grid = ao.choose_qparams_affine(x, mapping, block, dtype, *limits, keepdim=keeps)
            numbers = ao.quantize_affine(x, block, *grid, dtype, *limits)
            results += [*grid, numbers, ao.dequantize_affine(numbers, block, *grid, dtype, *limits)]
        results.append(ao.dequantize_affine(numbers, block, grid[0], None, dtype))
    return results


def float8_operators(_, x):
    ao, results = torch.ops.torchao, []
    for block, dtype in ([1, 1, 16], torch.float8_e4m3fn), ([1, 3, 4], torch.float8_e5m2):
        scale = ao.choose_scale_float8(x, block, dtype, hp_value_lb=0.5, hp_value_ub=2.0)
        numbers = ao.quantize_affine_float8_non_decomposed(x, scale, dtype)
        results += [scale, ao.dequantize_affine_float8_non_decomposed(numbers, scale)]
    return results


@pytest.mark.parametrize("decomposes", [False, True])
@pytest.mark.parametrize("forward", [every_operator, float8_operators])
def test_every_operator_gives_torchaos_numbers(served, ao, forward, decomposes, tmp_path):
    model = Function(forward)
    program = torch.export.export(model, (torch.randn(2, 6, 16),))
    path = saved(program.run_decompositions() if decomposes else program, tmp_path)
    for form in each_form(served, path) if forward is every_operator else [served.open(path)]:
        for x in torch.randn(2, 6, 16), torch.rand(2, 6, 16), torch.zeros(2, 6, 16):
            for number, (actual, expected) in enumerate(zip(served.run(x.numpy()), model(x), strict=True)):
                np.testing.assert_array_equal(actual, expected.numpy(), f"{form}, result {number}", strict=True)


def xnnpack(**options):
    module = importlib.import_module("torchao.testing.pt2e._xnnpack_quantizer")
    return module.XNNPACKQuantizer().set_global(module.get_symmetric_quantization_config(**options))


def x86(**options):
    module = importlib.import_module("torchao.quantization.pt2e.quantizer.x86_inductor_quantizer")
    return module.X86InductorQuantizer().set_global(module.get_default_x86_inductor_quantization_config(**options))


def converted(model, quantizer, x, **options):
    pt2e = importlib.import_module("torchao.quantization.pt2e.quantize_pt2e")
    prepared = pt2e.prepare_pt2e(torch.export.export(model, (x,)).module(), quantizer)
    prepared(x)
    return pt2e.convert_pt2e(prepared, **options)


@pytest.mark.parametrize("decomposes", [False, True])
@pytest.mark.parametrize(
    "quantizer",
    [
        lambda: xnnpack(is_dynamic=True),
        lambda: xnnpack(is_dynamic=True, is_per_channel=True),
        lambda: x86(is_dynamic=True),
    ],
    ids=["xnnpack-tensor", "xnnpack-channel", "x86"],
)
def test_dynamic_pt2e_runs_on_int8(served, quantizer, decomposes, tmp_path):
    x = torch.randn(2, 5, 128)
    model = converted(two_layers(), quantizer(), x)
    program = torch.export.export(model, (x,))
    for _ in each_form(served, saved(program.run_decompositions() if decomposes else program, tmp_path)):
        assert error_of(served.run(x.numpy()), model(x)) < 2e-3
        assert operations_in(served) == ["int8_linear"] * 2


@pytest.mark.parametrize(("decomposes", "folds"), [(False, True), (True, True), (False, False)])
@pytest.mark.parametrize(
    "quantizer", [xnnpack, lambda: xnnpack(is_per_channel=True), x86], ids=["xnnpack-tensor", "xnnpack-channel", "x86"]
)
def test_static_pt2e_keeps_its_weights_in_bytes(served, quantizer, decomposes, folds, tmp_path):
    layers = [nn.Conv2d(3, 32, 3), nn.BatchNorm2d(32), nn.ReLU(), nn.MaxPool2d(2), nn.Conv2d(32, 32, 3, groups=32)]
    layers += [nn.Conv2d(32, 128, 3), nn.ReLU6(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(128, 256)]
    original, x = nn.Sequential(*layers).eval(), torch.randn(1, 3, 16, 16)
    model = converted(original, quantizer(), x, fold_quantize=folds)
    program = torch.export.export(model, (x,))
    path = saved(program.run_decompositions() if decomposes else program, tmp_path)
    for _ in each_form(served, path):
        assert error_of(served.run(x.numpy()), model(x)) < 0.02
        assert not any(name.startswith(("aten::conv", "aten::linear", "aten::addmm")) for name in operations_in(served))
    assert path.with_suffix(".plan").stat().st_size < 1.6 * sum(each.numel() for each in original.parameters())
