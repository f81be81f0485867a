"""The work of each operator of a fused graph, on the kernel that the runner would give it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from torchpkg import _native
from torchpkg.estimation import kernels, sequence_operators
from torchpkg.estimation.chip import ChipModel
from torchpkg.estimation.engine import Work
from torchpkg.estimation.graph import Node, Value
from torchpkg.estimation.workload import Costed, Multipliers, NotCosted, Uncosted

_VIEWS = "Dropout Expand Flatten Identity Reshape Slice Split Squeeze Transpose Unsqueeze"
_ELEMENTWISE = {
    "simple": "Abs Add And BatchNormalization Cast CastLike Ceil Clip Concat Div Equal Floor Greater GreaterOrEqual "
    "HardSigmoid HardSwish IsInf IsNaN LeakyRelu Less LessOrEqual Max Mean Min Mul Neg Not Or Pad Pow PRelu Reciprocal "
    "Relu Round Sign Sqrt Sub Sum Tile Xor DequantizeLinear",
    "encode": "DynamicQuantizeLinear QuantizeLinear",
    "rearrange": "CumSum DepthToSpace GatherElements GatherND Mod Resize ScatterElements ScatterND "
    "RotaryEmbedding SpaceToDepth Trilu Where",
    "transcendental": "Celu Cos Elu Erf Exp Gelu Log Mish Selu Sigmoid Silu Sin Softplus Swish Tanh",
    "softmax": "LogSoftmax Softmax",
    "normalise": "GroupNormalization InstanceNormalization LayerNormalization LpNormalization RMSNormalization",
    "reduce": "ArgMax ArgMin GlobalAveragePool GlobalMaxPool ReduceL1 ReduceL2 ReduceMax ReduceMean ReduceMin "
    "ReduceProd ReduceSum ReduceSumSquare",
}
_KERNEL_OF = {kind: kernel for kernel, kinds in _ELEMENTWISE.items() for kind in kinds.split()}

_CHEAP_TO_FUSE = {"Add", "Relu", "Clip", "LeakyRelu", "HardSwish", "HardSigmoid"}

# "last" is channels-last, which the runner's convolutions give. A "strided" tensor is copied before it is reshaped.
Layout = Literal["dense", "last", "strided", "heads"]


@dataclass(frozen=True)
class GraphWorkload:
    name: str
    nodes: list[Node]

    def operators_on(self, chip: ChipModel, precision: str) -> Iterator[Costed | Uncosted]:
        finder = WorkFinder(chip, precision)
        for node in self.nodes:
            try:
                yield Costed(node.name, "+".join([node.kind, *node.fused]), finder.work_of(node))
            except NotCosted as reason:
                yield Uncosted(node.name, node.kind, str(reason))


class WorkFinder:
    """Takes the nodes in order, since an operator's work depends on the layout of its input."""

    def __init__(self, chip: ChipModel, precision: str) -> None:
        self._multipliers = Multipliers(chip, precision)
        self._layouts: dict[Value, Layout] = {}
        self._by_kind: dict[str, Callable[[Node], Work]] = {
            **dict.fromkeys(_VIEWS.split(), self._view),
            **dict.fromkeys(_KERNEL_OF, self._elementwise),
            **dict.fromkeys(("MatMul", "Gemm"), _two_activations),
            **dict.fromkeys(("MaxPool", "AveragePool"), self._pool),
            **dict.fromkeys(sequence_operators.GATES, self._recurrent_layer),
            "Attention": sequence_operators.attention,
            "Einsum": sequence_operators.einsum,
            "FusedAttention": self._attention,
            "TopK": _top_k,
            "Conv": self._convolution,
            "ConvTranspose": self._transposed_convolution,
            "Gather": _gather,
            "Linear": self._linear,
        }

    def work_of(self, node: Node) -> Work:
        if node.kind not in self._by_kind:
            raise NotCosted("there is no cost model for this operator")
        if node.problem or any(value.shape is None for value in (*node.inputs, node.outputs[0])):
            raise NotCosted(node.problem or "its shapes depend on the data")
        try:
            return self._by_kind[node.kind](node)
        except (IndexError, KeyError, TypeError, ValueError, ZeroDivisionError) as error:
            raise NotCosted("its shapes or attributes do not fit one another") from error

    def _multiplier(self, node: Node) -> kernels.Multiplier:
        return self._multipliers.for_layer(was_saved_int8=node.is_int8)

    def _layout(self, value: Value) -> Layout:
        return self._layouts.get(value, "dense")

    def _view(self, node: Node) -> Work:
        source, layout, order = node.inputs[0], self._layout(node.inputs[0]), node.attributes.get("perm")
        if node.kind == "Transpose":
            undoing = {"last": ([0, 2, 3, 1], [0, 2, 1]), "heads": ([0, 2, 1, 3],)}.get(layout, ())
            becomes_last = layout == "dense" and order == [0, 3, 1, 2]
            layout = "dense" if order in undoing else "last" if becomes_last else "strided"
        elif (
            node.kind in ("Reshape", "Flatten")
            and layout in ("strided", "heads")
            and source.shape != node.outputs[0].shape
        ):
            return self._copy(kernels.view(), source)
        self._layouts.update(dict.fromkeys(node.outputs, layout))
        return kernels.view()

    def _copy(self, work: Work, value: Value) -> Work:
        copy = kernels.streaming("rearrange", value.elements, 2 * value.size)
        return replace(
            kernels.plus(work, "rearrange", value.elements, 2 * value.size), tasks=max(work.tasks, copy.tasks)
        )

    def _elementwise(self, node: Node) -> Work:
        kernel, result = _KERNEL_OF[node.kind], node.outputs[0]
        largest = max(node.inputs, key=lambda value: value.elements)
        size = sum(value.size for value in set(node.inputs)) + result.size
        work = kernels.streaming(kernel, largest.elements if kernel == "reduce" else result.elements, size)
        if kernel in ("normalise", "softmax"):
            return work if self._layout(largest) == "dense" else self._copy(work, largest)
        if kernel != "reduce":
            self._layouts[result] = self._layout(largest)
        return work

    def _pool(self, node: Node) -> Work:
        source, result = node.inputs[0], node.outputs[0]
        self._layouts[result] = self._layout(source)
        return kernels.streaming(
            "pool", result.elements * math.prod(node.attributes["kernel_shape"]), source.size + result.size
        )

    def _linear(self, node: Node) -> Work:
        source, weight, result = *node.inputs[:2], node.outputs[0]
        columns = result.sizes[-1]
        work = kernels.product(self._multiplier(node), result.elements // columns, weight.elements // columns, columns)
        return _with_epilogue(work if self._layout(source) == "dense" else self._copy(work, source), node)

    def _convolution(self, node: Node) -> Work:
        source, weight, result = *node.inputs[:2], node.outputs[0]
        (_, filters, *sides), (_, group_inputs, *window) = result.sizes, weight.sizes
        groups, taps = node.attributes.get("group", 1), group_inputs * math.prod(window)
        rows = result.elements // filters
        if len(sides) > 2 or not weight.constant:  # libtorch's
            return kernels.batched_product(1, rows, taps, filters, source.size + weight.size + result.size)
        self._layouts[result] = "last"
        is_narrow = groups > 1 and group_inputs < _native.LEAST_NARROW_GROUP
        by = self._multipliers.fp32 if is_narrow else self._multiplier(node)
        is_plain = {groups, *node.attributes.get("strides", ()), *node.attributes.get("dilations", ())} == {1}
        may_transform = is_plain and window == [3, 3]
        if groups == filters > 1 and group_inputs == 1:
            work = kernels.depthwise_convolution(result.elements, taps, source.elements, weight.elements)
        elif may_transform and (
            fewer := kernels.winograd_if_chosen(by, self._multipliers.fp32, result.sizes, group_inputs)
        ):
            work = fewer
        else:
            work = kernels.product(by, rows, taps, filters, min(source.elements, rows * taps * groups))
            if any(node.attributes.get("pads", ())) and by.kernel.precision == "fp32":  # otherwise encoding pads it
                work = kernels.plus(work, "simple", 2 * source.elements, 3 * source.size)
        if self._layout(source) != "last" and math.prod(source.sizes[2:]) > 1:
            work = self._copy(work, source)
        return _with_epilogue(work, node)

    def _transposed_convolution(self, node: Node) -> Work:
        source, weight, result = *node.inputs[:2], node.outputs[0]
        self._layouts[result] = "last"
        channels = source.sizes[1]
        work = kernels.product(
            self._multiplier(node), source.elements // channels, channels, weight.elements // channels
        )
        return kernels.plus(work, "simple", result.elements, result.size)

    def _recurrent_layer(self, node: Node) -> Work:
        return sequence_operators.recurrent_layer(node, self._multiplier(node))

    def _attention(self, node: Node) -> Work:
        query, values = node.inputs[0].sizes, node.inputs[2].sizes
        self._layouts[node.outputs[0]] = "heads"
        return kernels.attention(math.prod(query[:-2]), query[-2], values[-2], query[-1], values[-1])


def _with_epilogue(work: Work, node: Node) -> Work:
    result = node.outputs[0]
    if "Add" in node.fused:
        work = kernels.plus(work, "simple", result.elements, result.size)
    return kernels.plus(work, "activation", result.elements) if set(node.fused) - _CHEAP_TO_FUSE else work


def _two_activations(node: Node) -> Work:
    left, result = node.inputs[0], node.outputs[0]
    depth = left.sizes[0 if node.attributes.get("transA") else -1]
    return kernels.batched_product(1, result.elements, depth, 1, sum(value.size for value in (*node.inputs, result)))


def _top_k(node: Node) -> Work:
    """A partial sort: each element is compared once, and those that are kept are sorted."""
    source, kept = node.inputs[0], node.outputs[0]
    sorting = kept.elements * kept.sizes[node.attributes.get("axis", -1)].bit_length()
    return kernels.streaming("rearrange", source.elements + sorting, source.size + 3 * kept.size)


def _gather(node: Node) -> Work:
    table, indices, result = *node.inputs, node.outputs[0]
    if indices.constant and indices.shape == ():
        return kernels.view()
    work = kernels.streaming("simple", result.elements, result.size + indices.size)
    return replace(work, weight_bytes=result.size) if table.constant else kernels.plus(work, "simple", 0, result.size)
