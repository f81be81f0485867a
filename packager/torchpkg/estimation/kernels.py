"""The work of each of the runner's kernels, from its sizes. Calibration times these same kernels.

Which kernel a CPU gets, how it cuts a matrix and when it shares work come from the runner's own table and rules.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from torchpkg import _native
from torchpkg.estimation.engine import Work

PRECISIONS = tuple(dict.fromkeys(kernel.precision for kernel in _native.product_kernels()))
FEATURES = tuple(dict.fromkeys(name for kernel in _native.product_kernels() for name in kernel.needs))

FLOAT_BYTES = 4
_BLAS_GRAIN = 1 << 18  # operations, for each thread of libtorch's product
_QUERY_TASK = 32


@dataclass(frozen=True)
class Multiplier:
    """The kernel that a CPU's products get in one precision."""

    kernel: _native.Kernel
    over_fp32: float  # its multiply-adds for each instruction


def multiplier_for(features: Collection[str] | None, precision: str = "fp32") -> Multiplier:
    """A chip whose features are not known is taken to have plain NEON."""

    def best(wanted: str) -> _native.Kernel:
        usable = (each for each in _native.product_kernels() if set(each.needs) <= set(features or ["asimd"]))
        return next(each for each in usable if each.precision == wanted)

    return Multiplier(best(precision), best(precision).multiply_adds / best("fp32").multiply_adds)


def _up(count: int, step: int) -> int:
    return -(-count // step)


def _shared(work: Work, multiply_adds: int, most_tasks: int | None = None) -> Work:
    tasks = max(1, multiply_adds // _native.LEAST_TASK_WORK)
    return replace(work, tasks=min(tasks, most_tasks or tasks), shareable=multiply_adds)


def view() -> Work:
    return Work()


def streaming(kind: str, elements: int, size: int) -> Work:
    """One pass over `size` bytes, read and written."""
    return _shared(Work(elements={kind: elements}, activation_bytes=size), elements * _native.WORK_PER_NUMBER)


def product(by: Multiplier, rows: int, depth: int, columns: int, input_elements: int | None = None) -> Work:
    """A linear layer, or a convolution as one, on packed weights."""
    kernel, inputs = by.kernel, input_elements or rows * depth
    encoding = {} if kernel.precision == "fp32" else {"encode": inputs}
    work = Work(
        flops=2 * rows * depth * columns,
        kernel=kernel.name,
        over_fp32=by.over_fp32,
        elements={"store": rows * columns * _up(depth, kernel.slice_depth), **encoding},
        weight_bytes=kernel.number_bytes * depth * columns,
        activation_bytes=FLOAT_BYTES * (inputs + rows * columns),
    )
    # With few rows the time goes to loading the weights, and the runner counts it so.
    multiply_adds = max(rows, _native.ROWS_PER_WEIGHT_LOAD) * depth * columns
    return _shared(work, multiply_adds, _up(columns, kernel.panel_columns) * _up(rows, kernel.tile_rows))


def winograd(by: Multiplier, side: int, output: Sequence[int], channels: int) -> Work:
    """A patch is `side` by `side` pixels of the output, whose sizes are [images,] filters, height and width."""
    *images, filters, height, width = output
    patches = math.prod(images) * -(-height // side) * -(-width // side)
    points = (side + 2) ** 2 * patches
    work = Work(
        flops=2 * points * channels * filters,
        kernel=by.kernel.name,
        elements={"winograd": points * (channels + filters)},
        weight_bytes=by.kernel.number_bytes * (side + 2) ** 2 * channels * filters,
        activation_bytes=FLOAT_BYTES * side**2 * patches * (channels + filters),
    )
    return _shared(work, points * channels * filters)


def winograd_if_chosen(by: Multiplier, fp32: Multiplier, output: Sequence[int], channels: int) -> Work | None:
    """For a 3x3 convolution of stride 1, by the runner's rule."""
    *images, filters, height, width = output
    side, is_narrow = _native.winograd_method(
        by.kernel, fp32.kernel, channels, filters, math.prod(images), height, width
    )
    return winograd(by if is_narrow else fp32, side, output, channels) if side else None


def depthwise_convolution(outputs: int, taps: int, inputs: int, weights: int) -> Work:
    """`taps` is the multiplications for one output."""
    work = Work(
        elements={"grouped": outputs * taps},
        weight_bytes=FLOAT_BYTES * weights,
        activation_bytes=FLOAT_BYTES * (inputs + outputs),
    )
    return _shared(work, outputs * (taps + _native.WORK_PER_NUMBER))


def batched_product(batches: int, rows: int, depth: int, columns: int, size: int) -> Work:
    """libtorch's, where neither side is a weight."""
    flops = 2 * batches * rows * depth * columns
    return Work(
        flops=flops, efficiency="blas_efficiency", activation_bytes=size, tasks=_up(flops, _BLAS_GRAIN), calls=3
    )


def activation_products(heads: int, rows: int, depth: int, columns: int) -> Work:
    """The runner's, which packs each right side first."""
    work = Work(
        flops=2 * heads * rows * depth * columns,
        elements={"simple": heads * depth * columns},
        activation_bytes=FLOAT_BYTES * heads * (rows * depth + depth * columns + rows * columns),
    )
    return _shared(work, heads * rows * depth * columns, heads * _up(rows, _QUERY_TASK))


def attention(heads: int, queries: int, keys: int, features: int, value_features: int, sharing: int = 1) -> Work:
    """`sharing` heads read the same keys and values."""
    width = features + value_features
    work = Work(
        flops=2 * heads * queries * keys * width,
        elements={"attention": heads * queries * keys, "simple": heads * keys * width},  # each head packs its keys
        activation_bytes=FLOAT_BYTES * (heads * queries + heads // sharing * keys) * width,
    )
    return _shared(work, heads * queries * keys * width, heads * _up(queries, _QUERY_TASK))


def recurrence(by: Multiplier, steps: int, batch: int, inputs: int, size: int, gates: int) -> Work:
    """One direction. The inputs of all steps are one product; the state's must wait for the step before."""
    step = product(by, batch, size, gates * size)
    activations = gates + (gates == 4)  # an LSTM's cell passes through one too
    step = plus(plus(step, "activation", batch * size * activations), "simple", batch * size * 2 * gates)
    return replace(product(by, steps * batch, inputs, gates * size), steps=steps, step=replace(step, calls=0))


def repeated(work: Work, times: int) -> Work:
    """In one call, each time with other weights and data."""
    return replace(
        work,
        flops=times * work.flops,
        elements={kind: times * count for kind, count in work.elements.items()},
        weight_bytes=times * work.weight_bytes,
        activation_bytes=times * work.activation_bytes,
        steps=times * work.steps,
    )


def plus(work: Work, kind: str, elements: int, size: int = 0) -> Work:
    """With more done in the same call."""
    counts = {**work.elements, kind: work.elements.get(kind, 0) + elements}
    return replace(work, elements=counts, activation_bytes=work.activation_bytes + size)
