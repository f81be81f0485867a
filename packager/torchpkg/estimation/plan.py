"""The work of the steps of the runner's own plan, from its report of one call."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torchpkg import _native
from torchpkg.errors import InputError
from torchpkg.estimation import kernels
from torchpkg.estimation.chip import ChipModel
from torchpkg.estimation.engine import Work
from torchpkg.estimation.workload import Costed, Multipliers, NotCosted, Uncosted
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for

Row = dict[str, Any]

_INT8_KERNELS = {kernel.name for kernel in _native.product_kernels() if kernel.precision == "int8"}
_GATES = {"lstm": 4, "gru": 3, "rnn": 1}
_PASSES = {
    "layer_norm": "normalise",
    "rms_norm": "normalise",
    "softmax": "softmax",
    "upsample": "rearrange",
    "interpolate": "rearrange",
    "quantise": "encode",
}
_LEFT_TO_LIBTORCH = {
    "simple": "__and__ __or__ abs add addcmul arange bitwise_and bitwise_not cat ceil clamp constant_pad_nd copy div "
    "embedding eq fill floor full full_like ge gt le logical_not lt maximum minimum mul ne neg ones ones_like pad pow "
    "prelu reciprocal relu repeat round rsqrt rsub scalar_tensor sign sqrt stack sub to _to_copy type_as zero zeros "
    "zeros_like new_ones new_zeros dequantize",
    "encode": "quantize_per_tensor",
    "rearrange": "clone contiguous cumsum flatten flip gather index index_copy index_select masked_fill pixel_shuffle "
    "reshape roll tril triu upsample_bilinear2d upsample_nearest2d where",
    "transcendental": "atan2 cos erf exp gelu log log1p sigmoid silu sin softplus tanh",
    "softmax": "log_softmax softmax",
    "normalise": "group_norm instance_norm layer_norm rms_norm",
    "reduce": "adaptive_avg_pool2d all amax any argmax linalg_vector_norm max mean min norm sum",
}
_KERNEL_OF = {name: kernel for kernel, names in _LEFT_TO_LIBTORCH.items() for name in names.split()}
_OF_SIZES = {"empty", "empty_like", "is_nonzero", "item", "lift_fresh", "numel", "size", "_assert_tensor_metadata"}


@dataclass(frozen=True)
class PlanWorkload:
    name: str
    layers: list[Row]
    left_to_libtorch: list[Row]

    def operators_on(self, chip: ChipModel, precision: str) -> Iterator[Costed | Uncosted]:
        multipliers = Multipliers(chip, precision)
        for layer in self.layers:
            try:
                for work in _works_of(layer, multipliers):
                    yield Costed(layer["name"], layer["operation"], work, layer["calls"])
            except NotCosted as reason:
                yield Uncosted(layer["name"], layer["operation"], str(reason))
        yield from map(_libtorchs, self.left_to_libtorch)


def read_plan(path: Path, input_specs: Sequence[str], sdk: Sdk) -> PlanWorkload:
    with RunnerProcess(sdk, launcher_for(sdk)) as runner:
        runner.open({"model": path})
        # What an ARM64 CPU gets, on any SDK.
        rewrites = [name for name in runner.request("describe").report["known_rewrites"] if "onednn" not in name]
        runner.open({"model": path, "rewrites": ",".join(rewrites)})
        optimization = runner.request("run", {"input": list(input_specs)}).report["optimization"]
    if not optimization["applied"]:
        raise InputError(
            f"{path} has no plan to count: {optimization['dropped'][0]['reason']}.",
            "Export it to ONNX, and estimate that.",
        )
    return PlanWorkload(path.name, optimization["layers"], optimization["left_to_libtorch"])


def _works_of(layer: Row, multipliers: Multipliers) -> list[Work]:
    operation, sizes, shape = layer["operation"], layer["sizes"], layer["shape"]
    count = sizes.get("written", math.prod(shape))
    if count == 0:
        return [kernels.view()]
    if operation in _GATES:
        return _recurrent(layer, _multiplier_of(layer, multipliers))
    if operation.endswith(("_linear", "_conv", "_conv3x3")):
        return [_with_epilogue(_dense(layer, multipliers), sizes, count)]
    heads = math.prod(shape[:-2])
    others: dict[str, Callable[[], Work]] = {
        "packed_attention": lambda: kernels.attention(heads, shape[-2], sizes["keys"], sizes["features"], shape[-1]),
        "packed_matmul": lambda: kernels.activation_products(heads, shape[-2], sizes["depth"], shape[-1]),
        **dict.fromkeys(
            ("max_pool", "average_pool"),
            lambda: kernels.streaming("pool", count * sizes["taps"], kernels.FLOAT_BYTES * (sizes["inputs"] + count)),
        ),
    }
    if operation in others:
        return [others[operation]()]
    tensors = 3 if operation in ("add", "multiply", "gate") else 2
    work = kernels.streaming(_PASSES.get(operation, "simple"), count, kernels.FLOAT_BYTES * tensors * count)
    return [_with_epilogue(work, sizes, count)]


def _multiplier_of(layer: Row, multipliers: Multipliers) -> kernels.Multiplier:
    multiplies_bytes = layer["kernel"] in _INT8_KERNELS or layer["operation"] in ("int8_linear", "int4_linear")
    return multipliers.for_layer(was_saved_int8=multiplies_bytes)


def _dense(layer: Row, multipliers: Multipliers) -> Work:
    operation, sizes, count = layer["operation"], layer["sizes"], math.prod(layer["shape"])
    inputs, depth, columns, groups = sizes["inputs"], sizes["depth"], sizes["columns"], sizes.get("groups", 1)
    if operation == "depthwise_conv":
        work = kernels.depthwise_convolution(count, depth, inputs, depth * columns)
    elif "phases" in sizes:
        by, wide = _multiplier_of(layer, multipliers), columns * sizes["phases"]
        work = kernels.plus(
            kernels.product(by, -(-count // wide), depth, wide, inputs), "simple", count, kernels.FLOAT_BYTES * count
        )
    else:
        is_narrow = groups > 1 and depth // sizes["taps"] < _native.LEAST_NARROW_GROUP
        by, rows = multipliers.fp32 if is_narrow else _multiplier_of(layer, multipliers), count // columns
        output, channels = layer["shape"], depth // sizes["taps"]
        if sizes["may_transform"] and (fewer := kernels.winograd_if_chosen(by, multipliers.fp32, output, channels)):
            work = fewer
        else:
            work = kernels.product(by, rows, depth, columns, min(inputs, rows * depth * groups))
            if sizes["padded"] and by.kernel.precision == "fp32":  # otherwise encoding pads it
                work = kernels.plus(work, "simple", 2 * inputs, 3 * kernels.FLOAT_BYTES * inputs)
    return (
        kernels.plus(work, "rearrange", inputs, 2 * kernels.FLOAT_BYTES * inputs) if sizes.get("rearranged") else work
    )


def _with_epilogue(work: Work, sizes: Row, count: int) -> Work:
    if sizes.get("residual"):
        work = kernels.plus(work, "simple", count, kernels.FLOAT_BYTES * count)
    return kernels.plus(work, "activation", count) if sizes.get("activation") else work


def _recurrent(layer: Row, by: kernels.Multiplier) -> list[Work]:
    sizes, gates = layer["sizes"], _GATES[layer["operation"]]
    widths = [sizes["features"], *[layer["shape"][-1]] * (sizes["layers"] - 1)]
    directions = (
        kernels.recurrence(by, sizes["length"], sizes["batch"], each, sizes["units"], gates) for each in widths
    )
    return [kernels.repeated(each, sizes["directions"]) for each in directions]


def _libtorchs(row: Row) -> Costed | Uncosted:
    """All the calls of one operator, as so many of their mean size."""
    name, calls = row["name"].removeprefix("aten::"), row["calls"]
    if name in _OF_SIZES:
        return Costed(row["name"], row["name"], kernels.view(), calls)
    kernel = _KERNEL_OF.get(name) or _KERNEL_OF.get(name.removesuffix("_"))
    if not kernel:
        return Uncosted(row["name"], row["name"], "it is left to libtorch, and has no cost model")
    read, written = row["items_read"] // calls, row["items_written"] // calls
    if name == "embedding" or "index" in name:  # they touch only part of their largest tensor
        read = written = min(written, abs(read - written))
    work = kernels.streaming(kernel, read if kernel == "reduce" else written, kernels.FLOAT_BYTES * (read + written))
    return Costed(row["name"], row["name"], work, calls)
