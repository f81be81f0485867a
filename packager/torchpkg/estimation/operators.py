"""The work of each operator of a fused graph, on the kernel that the runner would give it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from torchpkg.estimation import kernels
from torchpkg.estimation.engine import Work
from torchpkg.estimation.graph import Node, Shape, Value

_VIEWS = "Dropout Expand Flatten Identity Reshape Slice Split Squeeze Transpose Unsqueeze"
_ELEMENTWISE = {
    "simple": "Abs Add And BatchNormalization Cast CastLike Ceil Clip Concat Div Equal Floor Greater GreaterOrEqual "
    "HardSigmoid HardSwish IsInf IsNaN LeakyRelu Less LessOrEqual Max Mean Min Mul Neg Not Or Pad Pow PRelu Reciprocal "
    "Relu Round Sign Sqrt Sub Sum Tile Xor",
    "rearrange": "CumSum DepthToSpace GatherElements GatherND Mod Resize ScatterElements ScatterND "
    "SpaceToDepth Trilu Where",
    "transcendental": "Celu Cos Elu Erf Exp Gelu Log Mish Selu Sigmoid Silu Sin Softplus Tanh",
    "softmax": "LogSoftmax Softmax",
    "normalise": "GroupNormalization InstanceNormalization LayerNormalization LpNormalization RMSNormalization",
    "reduce": "ArgMax ArgMin GlobalAveragePool GlobalMaxPool ReduceL1 ReduceL2 ReduceMax ReduceMean ReduceMin "
    "ReduceProd ReduceSum ReduceSumSquare",
}
_KERNEL_OF = {kind: kernel for kernel, kinds in _ELEMENTWISE.items() for kind in kinds.split()}

# "last" is channels-last, which the runner's convolutions give. A "strided" tensor is copied before it is reshaped.
Layout = Literal["dense", "last", "strided", "heads"]


class NotCosted(Exception):
    pass


class WorkFinder:
    """Takes the nodes in order, since an operator's work depends on the layout of its input."""

    def __init__(self) -> None:
        self._layouts: dict[Value, Layout] = {}
        self._by_kind: dict[str, Callable[[Node], Work]] = {
            **dict.fromkeys(_VIEWS.split(), self._view),
            **dict.fromkeys(_KERNEL_OF, self._elementwise),
            **dict.fromkeys(("MatMul", "Gemm"), _two_activations),
            **dict.fromkeys(("MaxPool", "AveragePool"), self._pool),
            **dict.fromkeys(("FusedAttention", "Attention"), self._attention),
            "Conv": self._convolution,
            "ConvTranspose": _transposed_convolution,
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
        columns = _shape(result)[-1]
        work = kernels.product(result.elements // columns, weight.elements // columns, columns)
        return _with_epilogue(work if self._layout(source) == "dense" else self._copy(work, source), node)

    def _convolution(self, node: Node) -> Work:
        source, weight, result = *node.inputs[:2], node.outputs[0]
        (images, filters, *sides), taps = _shape(result), math.prod(_shape(weight)[1:])
        self._layouts[result] = "last" if len(sides) == 2 else "dense"
        patches = images * math.prod(-(-side // 4) for side in sides)
        is_plain = set(node.attributes.get("strides", [1]) + node.attributes.get("dilations", [1])) == {1}
        if node.attributes.get("group", 1) > 1 and _shape(weight)[1] < 16:
            work = kernels.grouped_convolution(result.elements, taps, source.elements, weight.elements)
        elif (
            is_plain
            and _shape(weight)[2:] == (3, 3)
            and kernels.suits_winograd(patches, _shape(source)[1], filters)
            and node.attributes.get("group", 1) == 1
        ):
            work = kernels.winograd(patches, _shape(source)[1], filters)
        else:
            rows = result.elements // filters
            work = kernels.product(rows, taps, filters, min(source.elements, rows * taps))
            if any(node.attributes.get("pads", ())):
                work = kernels.plus(work, "simple", 2 * source.elements, 3 * source.size)
        if len(sides) == 2 and self._layout(source) != "last" and math.prod(_shape(source)[2:]) > 1:
            work = self._copy(work, source)
        return _with_epilogue(work, node)

    def _attention(self, node: Node) -> Work:
        query, values = _shape(node.inputs[0]), _shape(node.inputs[2])
        self._layouts[node.outputs[0]] = "heads"
        return kernels.attention(math.prod(query[:-2]), query[-2], values[-2], query[-1], values[-1])


def _shape(value: Value) -> Shape:
    return value.shape or ()


def _with_epilogue(work: Work, node: Node) -> Work:
    result = node.outputs[0]
    if "Add" in node.fused:
        work = kernels.plus(work, "simple", result.elements, result.size)
    return kernels.plus(work, "activation", result.elements) if {"Gelu", "Silu"} & set(node.fused) else work


def _two_activations(node: Node) -> Work:
    left, result = node.inputs[0], node.outputs[0]
    depth = _shape(left)[0 if node.attributes.get("transA") else -1]
    return kernels.batched_product(1, result.elements, depth, 1, sum(value.size for value in (*node.inputs, result)))


def _transposed_convolution(node: Node) -> Work:
    source, weight, result = *node.inputs[:2], node.outputs[0]
    work = kernels.batched_product(1, source.elements, math.prod(_shape(weight)[1:]), 1, source.size + result.size)
    return replace(work, weight_bytes=weight.size)


def _gather(node: Node) -> Work:
    table, indices, result = *node.inputs, node.outputs[0]
    if indices.constant and indices.shape == ():
        return kernels.view()
    work = kernels.streaming("simple", result.elements, result.size + indices.size)
    return replace(work, weight_bytes=result.size) if table.constant else kernels.plus(work, "simple", 0, result.size)
