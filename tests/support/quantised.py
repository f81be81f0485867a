"""Models as PT2E and torchao leave them, made with PyTorch's own operators, so that they need no torchao."""

import importlib

import torch
from torch import nn
from torch.nn import functional as F

importlib.import_module("torch.ao.quantization.fx._decomposed")  # defines them
ops = torch.ops.quantized_decomposed
INT8, UINT8, INT4 = (-128, 127, torch.int8), (0, 255, torch.uint8), (-8, 7, torch.int8)


def on_grid(x, scale=0.03, zero_point=3, limits=INT8):
    return ops.dequantize_per_tensor(ops.quantize_per_tensor(x, scale, zero_point, *limits), scale, zero_point, *limits)


def per_tensor(x, choose=ops.choose_qparams, limits=INT8):
    grid = (*choose.tensor(x, *limits[:2], 1e-7, limits[2]), *limits)
    return ops.dequantize_per_tensor.tensor(ops.quantize_per_tensor.tensor(x, *grid), *grid)


def per_token(x, choose=ops.choose_qparams_per_token_asymmetric):
    grid = (*choose(x, torch.int8), *INT8)
    return ops.dequantize_per_token(ops.quantize_per_token(x, *grid), *grid, torch.float32)


ROUNDINGS = {
    "affine tensor": per_tensor,
    "unsigned tensor": lambda x: per_tensor(x, limits=UINT8),
    "symmetric tensor": lambda x: per_tensor(x, ops.choose_qparams_symmetric),
    "affine tokens": per_token,
    "symmetric tokens": lambda x: per_token(x, ops.choose_qparams_per_token),
}


class QuantisedWeight(nn.Module):
    """With a scale for each filter, or for each `group` of one."""

    def __init__(self, *shape, limits=INT8, group=None, has_zero_points=False):
        super().__init__()
        self.limits, self.group = limits, group
        low, high, dtype = limits
        each = (shape[0], shape[1] // group) if group else shape[:1]
        self.register_buffer("numbers", torch.randint(low + 1, high + 1, shape, dtype=dtype))
        self.numbers[:, 0] = low  # as with real weights, only a peak has it
        self.register_buffer("scales", (torch.rand(each) + 1) * 2 / (high - low) / self.numbers[0].numel() ** 0.5)
        self.register_buffer("zero_points", torch.randint(-3, 4, each) * has_zero_points + (low + high + 1) // 2)

    def forward(self):
        parts = self.numbers, self.scales, self.zero_points
        if self.group:
            return ops.dequantize_per_channel_group(*parts, *self.limits, self.group, torch.float32)
        return ops.dequantize_per_channel(*parts, 0, *self.limits)


class QuantisedLinear(nn.Module):
    def __init__(self, inputs, outputs, rounding=None, **weight):
        super().__init__()
        self.rounding, self.weight = rounding, QuantisedWeight(outputs, inputs, **weight)
        self.bias = nn.Parameter(torch.randn(outputs))

    def forward(self, x):
        return F.linear(self.rounding(x) if self.rounding else x, self.weight(), self.bias)


class StaticConvolutions(nn.Module):
    def __init__(self, channels=32, depth=4):
        super().__init__()
        self.weights = nn.ModuleList(QuantisedWeight(channels, channels, 3, 3) for _ in range(depth))
        self.register_buffer("bias", torch.randint(-999, 999, [channels], dtype=torch.int32))

    def forward(self, x):
        bias = ops.dequantize_per_tensor(self.bias, 1e-4, 0, -(2**31), 2**31 - 1, torch.int32)
        for weight in self.weights:
            x = F.conv2d(on_grid(on_grid(x)), weight(), bias, padding=1).relu() + on_grid(x)
        return x


def each_form(served, path):
    """Opens the .pt2, and then a standalone plan of it."""
    served.open(path)
    yield "pt2"
    assert served.optimization()["dropped"] == []
    served.open(path)  # the first call has freed its weights
    report = served.request("save-plan", plan=path.with_suffix(".plan"))
    assert report["standalone"], report["obstacles"]
    served.open(path.with_suffix(".plan"))
    yield "plan"


def operations_in(served):
    """Those of the layers and of libtorch that compute anything."""
    report = served.optimization()
    others = [each["name"] for each in report["left_to_libtorch"] if each["name"] != "aten::size"]
    return [layer["operation"] for layer in report["layers"]] + others


def error_of(actual, expected):
    assert actual.shape == expected.shape
    return float((torch.tensor(actual) - expected).norm() / expected.norm())
