"""The work of each of the runner's kernels, from its sizes. Calibration times these same kernels."""

import math
from dataclasses import replace

from torchpkg.estimation.engine import Work

_FLOAT = 4
_GRAIN = 32768  # libtorch gives no thread fewer elements
# As in cpp/kernels, for NEON.
_PANEL, _TILE_ROWS, _SLICE_DEPTH, _LEAST_WORK_TO_SHARE = 16, 4, 384, 1 << 18
_WINOGRAD_POINTS, _LEAST_PATCHES, _LEAST_CHANNELS = 36, 9, 16


def _up(count: int, step: int) -> int:
    return -(-count // step)


def view() -> Work:
    return Work()


def streaming(kind: str, elements: int, size: int) -> Work:
    """One pass over `size` bytes, read and written."""
    cheap = kind in ("simple", "reduce", "rearrange")
    tasks = _up(elements, _GRAIN if cheap else _GRAIN // 16)
    return Work(elements={kind: elements}, activation_bytes=size, tasks=tasks)


def product(rows: int, depth: int, columns: int, input_elements: int | None = None) -> Work:
    """A linear layer, or a convolution as one, on packed weights."""
    panels = _up(columns, _PANEL)
    shares = rows * depth * columns >= _LEAST_WORK_TO_SHARE
    return Work(
        flops=2 * rows * depth * panels * _PANEL,
        elements={"store": rows * panels * _PANEL * _up(depth, _SLICE_DEPTH)},
        weight_bytes=_FLOAT * depth * columns,
        activation_bytes=_FLOAT * ((input_elements or rows * depth) + rows * columns),
        tasks=panels * _up(rows, _TILE_ROWS) if shares else 1,
    )


def suits_winograd(patches: int, channels: int, filters: int) -> bool:
    return patches >= _LEAST_PATCHES and all(n >= _LEAST_CHANNELS and n % _PANEL == 0 for n in (channels, filters))


def winograd(patches: int, channels: int, filters: int) -> Work:
    """A patch is 4 x 4 output pixels."""
    points = _WINOGRAD_POINTS * patches
    return Work(
        flops=2 * points * channels * filters,
        elements={"winograd": points * (channels + filters)},
        weight_bytes=_FLOAT * _WINOGRAD_POINTS * channels * filters,
        activation_bytes=_FLOAT * 16 * patches * (channels + filters),
        tasks=_WINOGRAD_POINTS,
    )


def grouped_convolution(outputs: int, taps: int, inputs: int, weights: int) -> Work:
    """`taps` is the multiplications for one output."""
    return Work(
        elements={"grouped": outputs * taps},
        weight_bytes=_FLOAT * weights,
        activation_bytes=_FLOAT * (inputs + outputs),
        tasks=_up(outputs * taps, _GRAIN),
    )


def batched_product(batches: int, rows: int, depth: int, columns: int, size: int) -> Work:
    """libtorch's, where neither side is a weight."""
    flops = 2 * batches * rows * depth * columns
    return Work(flops=flops, efficiency="blas_efficiency", activation_bytes=size, tasks=_up(flops, 8 * _GRAIN), calls=3)


def attention(heads: int, queries: int, keys: int, features: int, value_features: int) -> Work:
    return Work(
        flops=2 * heads * queries * keys * (features + value_features),
        elements={"attention": heads * queries * keys},
        activation_bytes=_FLOAT * heads * (queries + keys) * (features + value_features),
        tasks=heads * math.ceil(queries / 32),
    )


def plus(work: Work, kind: str, elements: int, size: int = 0) -> Work:
    """With more done in the same call."""
    counts = {**work.elements, kind: work.elements.get(kind, 0) + elements}
    return replace(work, elements=counts, activation_bytes=work.activation_bytes + size)
