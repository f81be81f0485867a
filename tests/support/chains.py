"""A network with every layer that can take and give fp16 or int8, and the same as PT2E leaves it."""

import copy
import itertools

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from support.quantised import INT8, on_grid, ops


class Chain(nn.Module):
    """The committed samples were made from it. So it must not change."""

    def __init__(self):
        super().__init__()
        self.stem, self.expand = nn.Conv2d(3, 16, 3, 2, 1), nn.Conv2d(16, 32, 1)
        self.small, self.project = nn.Conv2d(32, 32, 3, 1, 1, groups=32), nn.Conv2d(32, 16, 1)
        self.large, self.strided = nn.Conv2d(16, 16, 5, 2, 2, groups=16), nn.Conv2d(16, 16, 3, 2, 1)
        self.last, self.head = nn.Conv2d(16, 20, 1), nn.Linear(20, 10)

    def rounded(self, x):
        return x

    def forward(self, image):
        r = self.rounded
        x = r(F.max_pool2d(r(F.relu(self.stem(r(image)))), 3, 2, 1))
        wide = r(F.relu6(self.small(r(F.relu6(self.expand(x))))))
        x = r(r(self.project(wide)) + x)
        x = r(F.relu(r(F.hardswish(self.large(x))) + r(F.relu(self.strided(x)))))
        x = r(F.silu(self.last(r(F.avg_pool2d(x, 2, 1)))))
        return self.head(r(x.mean((2, 3))))


def chain():
    """Its weights come from NumPy, whose numbers for a seed do not change."""
    model, numbers = Chain().eval().requires_grad_(False), np.random.RandomState(0)
    for parameter in model.parameters():
        spread = (6 / parameter[0].numel()) ** 0.5 if parameter.dim() > 1 else 0.2
        parameter.data = torch.from_numpy(numbers.uniform(-spread, spread, parameter.shape)).float()
    return model


def images(count, side=32, seed=0):
    return np.random.RandomState(seed).randn(count, 3, side, side).astype(np.float32)


def save_samples(folder, count=8):
    folder.mkdir()
    for number, image in enumerate(images(count, seed=1)):
        np.save(folder / f"{number}.npy", image[None])
    return folder


class QuantisedLayer(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.layer = layer
        self.register_buffer("scales", layer.weight.flatten(1).abs().amax(1) / 127)
        self.register_buffer("zeros", torch.zeros(len(self.scales), dtype=torch.int64))
        self.register_buffer("bytes", ops.quantize_per_channel(layer.weight, *self.grid()))

    def grid(self):
        return self.scales, self.zeros, 0, *INT8

    def forward(self, x):
        weight = ops.dequantize_per_channel(self.bytes, *self.grid())
        if isinstance(self.layer, nn.Linear):
            return F.linear(x, weight, self.layer.bias)
        return self.layer._conv_forward(x, weight, self.layer.bias)


def statically_quantised(model, example):
    """Each of its `rounded` gets the grid that the example fills."""
    model, grids, uses = copy.deepcopy(model), [], itertools.count()

    def observe(x):
        low, high = min(x.min().item(), 0), max(x.max().item(), 0)
        scale = float(np.float32((high - low) / 255))
        grids.append((scale, round(-low / scale) - 128))
        return x

    def apply(x):
        return on_grid(x, *grids[next(uses) % len(grids)])

    model.rounded = observe
    model(example)
    model.rounded = apply
    for name, layer in list(model.named_children()):
        setattr(model, name, QuantisedLayer(layer))
    return model
