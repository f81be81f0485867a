"""The benchmarks' models that come from no hub. Their weights are random, on which no time depends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn


def _unit(
    inputs: int, outputs: int, side: int = 1, stride: int = 1, groups: int = 1, activation: type[nn.Module] = nn.SiLU
) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), activation(inplace=True))


class _Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class MobileNetV2(nn.Module):
    """Table 2 of Sandler et al., "MobileNetV2: Inverted Residuals and Linear Bottlenecks", 2018."""

    def __init__(self) -> None:
        super().__init__()
        layers, width = [_unit(3, 32, 3, 2, activation=nn.ReLU6)], 32
        stages = [(16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]
        for outputs, blocks, first_stride in stages:
            for stride in [first_stride] + [1] * (blocks - 1):
                wide = width if outputs == 16 else 6 * width
                parts = [_unit(width, wide, activation=nn.ReLU6)] if wide != width else []
                parts += [_unit(wide, wide, 3, stride, wide, nn.ReLU6), _unit(wide, outputs, activation=nn.Identity)]
                layers.append((_Residual if width == outputs else nn.Sequential)(*parts))
                width = outputs
        self.features = nn.Sequential(*layers, _unit(width, 1280, activation=nn.ReLU6), nn.AdaptiveAvgPool2d(1))
        self.head = nn.Linear(1280, 1000)

    def forward(self, pixel_values: Tensor) -> tuple[Tensor]:
        return (self.head(self.features(pixel_values).flatten(1)),)


class _SplitStage(nn.Module):
    def __init__(self, inputs: int, outputs: int, depth: int = 1, kind: type[nn.Sequential] = nn.Sequential) -> None:
        super().__init__()
        half = outputs // 2
        self.first, self.last = _unit(inputs, outputs), _unit((2 + depth) * half, outputs)
        self.blocks = nn.ModuleList(kind(_unit(half, half, 3), _unit(half, half, 3)) for _ in range(depth))

    def forward(self, x: Tensor) -> Tensor:
        parts = list(self.first(x).chunk(2, 1))
        for block in self.blocks:
            parts.append(block(parts[-1]))
        return self.last(torch.cat(parts, 1))


class Detector(nn.Module):
    """Of the shape of YOLOv8n: split stages, a pooling pyramid, a neck that goes up and down, and three heads."""

    def __init__(self) -> None:
        super().__init__()

        def stage(width: int, depth: int) -> nn.Sequential:
            return nn.Sequential(_unit(width // 2, width, 3, 2), _SplitStage(width, width, depth, _Residual))

        def head(inputs: int, width: int) -> nn.Sequential:
            return nn.Sequential(_unit(inputs, width, 3), _unit(width, width, 3), nn.Conv2d(width, width, 1))

        self.fine = nn.Sequential(_unit(3, 16, 3, 2), stage(32, 1), stage(64, 2))
        self.middle, self.coarse = stage(128, 2), nn.Sequential(stage(256, 1), _unit(256, 128))
        self.pool, self.pooled, self.up = nn.MaxPool2d(5, 1, 2), _unit(512, 256), nn.Upsample(scale_factor=2)
        self.neck = nn.ModuleList(_SplitStage(*sizes) for sizes in [(384, 128), (192, 64), (192, 128), (384, 256)])
        self.down = nn.ModuleList(_unit(width, width, 3, 2) for width in (64, 128))
        self.heads = nn.ModuleList(nn.ModuleList([head(width, 64), head(width, 80)]) for width in (64, 128, 256))
        self.register_buffer("bins", torch.arange(16.0).view(16, 1))

    def forward(self, pixel_values: Tensor) -> tuple[Tensor]:
        fine = self.fine(pixel_values)
        middle = self.middle(fine)
        pyramid = [self.coarse(middle)]
        for _ in range(3):
            pyramid.append(self.pool(pyramid[-1]))
        coarse = self.pooled(torch.cat(pyramid, 1))
        middle = self.neck[0](torch.cat([self.up(coarse), middle], 1))
        fine = self.neck[1](torch.cat([self.up(middle), fine], 1))
        middle = self.neck[2](torch.cat([self.down[0](fine), middle], 1))
        coarse = self.neck[3](torch.cat([self.down[1](middle), coarse], 1))
        levels = zip(self.heads, (fine, middle, coarse), strict=True)
        found = torch.cat([torch.cat([box(x), kind(x)], 1).flatten(2) for (box, kind), x in levels], 2)
        boxes, kinds = found.split([64, 80], 1)
        distances = (boxes.unflatten(1, (4, 16)).softmax(2) * self.bins).sum(2)
        return (torch.cat([distances, kinds.sigmoid()], 1),)


class UNet(nn.Module):
    """After Ronneberger et al., 2015, with padding, batch norms and a quarter of the width."""

    def __init__(self, widths: tuple[int, ...] = (16, 32, 64, 128, 256)) -> None:
        super().__init__()

        def pair(inputs: int, width: int) -> nn.Sequential:
            return nn.Sequential(
                _unit(inputs, width, 3, activation=nn.ReLU), _unit(width, width, 3, activation=nn.ReLU)
            )

        self.down = nn.ModuleList(map(pair, (3, *widths), widths))
        self.grow = nn.ModuleList(nn.ConvTranspose2d(2 * width, width, 2, 2) for width in widths[-2::-1])
        self.up = nn.ModuleList(pair(2 * width, width) for width in widths[-2::-1])
        self.pool, self.head = nn.MaxPool2d(2), nn.Conv2d(widths[0], 2, 1)

    def forward(self, pixel_values: Tensor) -> tuple[Tensor]:
        levels = [self.down[0](pixel_values)]
        for block in self.down[1:]:
            levels.append(block(self.pool(levels[-1])))
        x = levels.pop()
        for grow, block in zip(self.grow, self.up, strict=True):
            x = block(torch.cat([levels.pop(), grow(x)], 1))
        return (self.head(x),)


class Recurrent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lstm, self.head = nn.LSTM(80, 256, 2, batch_first=True), nn.Linear(256, 32)

    def forward(self, frames: Tensor) -> tuple[Tensor]:
        return (self.head(self.lstm(frames)[0]),)


class FromTorchvision(nn.Module):
    def __init__(self, name: str) -> None:
        import torchvision

        super().__init__()
        self.network = torchvision.models.get_model(name)

    def forward(self, pixel_values: Tensor) -> tuple[Tensor]:
        return (self.network(pixel_values),)


def settle_batch_norms(model: nn.Module, side: int) -> None:
    """Without statistics, the signal would fade from layer to layer, and any answer would pass for right."""
    for norm in model.modules():
        if isinstance(norm, nn.BatchNorm2d):
            norm.momentum = None
            nn.init.constant_(norm.weight, 0.5)
            nn.init.constant_(norm.bias, 0.25)
    with torch.no_grad():
        model.train()(torch.randn(4, 3, side, side))
    model.eval()


def open_layer_scales(model: nn.Module) -> None:
    """ConvNeXt's start at 1e-6, which would hide a wrong answer from any of its blocks."""
    for name, parameter in model.named_parameters():
        if "layer_scale" in name:
            nn.init.constant_(parameter, 0.5)


@contextmanager
def counting_multiply_adds(model: nn.Module) -> Iterator[list[int]]:
    """Of the layers that have weights, computed directly."""
    counts: list[int] = []

    def count(layer: nn.Module, _: object, output: Tensor) -> None:
        weights = sum(weight.numel() for weight in layer.parameters() if weight.dim() > 1)
        output = output[0] if isinstance(layer, nn.LSTM) else output
        counts.append(weights * output.numel() // output.shape[1 if isinstance(layer, nn.Conv2d) else -1])

    with ExitStack() as hooks:
        for layer in model.modules():
            if isinstance(layer, nn.Linear | nn.Conv2d | nn.LSTM):
                hooks.enter_context(layer.register_forward_hook(count))
        yield counts
