"""The sizes of ONNX's Attention, recurrent layers and Einsum, which each have several spellings."""

import math

from torchpkg.estimation import kernels
from torchpkg.estimation.engine import Work
from torchpkg.estimation.graph import Node, Shape

GATES = {"LSTM": 4, "GRU": 3, "RNN": 1}
_PAST_KEY, _PAST_VALUE = 4, 5


def attention(node: Node) -> Work:
    def by_head(shape: Shape, heads: str) -> Shape:
        if len(shape) == 4:
            return shape
        batch, length, width = shape
        return batch, node.attributes[heads], length, width // node.attributes[heads]

    batch, heads, queries, features = by_head(node.inputs[0].sizes, "q_num_heads")
    _, value_heads, keys, value_features = by_head(node.inputs[2].sizes, "kv_num_heads")
    past = [value for place, value in enumerate(node.places) if place in (_PAST_KEY, _PAST_VALUE) and value]
    keys += past[0].sizes[2] if past else 0
    work = kernels.attention(batch * heads, queries, keys, features, value_features, heads // value_heads)
    joined = [*past, *node.inputs[1:3]] if past else []  # the cache is copied, with the new keys and values behind it
    return kernels.plus(work, "simple", sum(value.elements for value in joined), 2 * sum(v.size for v in joined))


def recurrent_layer(node: Node, by: kernels.Multiplier) -> Work:
    steps, batch, inputs = node.inputs[0].sizes
    if node.attributes.get("layout"):
        steps, batch = batch, steps
    gates = GATES[node.kind]
    size = node.attributes.get("hidden_size") or node.inputs[2].sizes[-1]
    directions = 2 if node.attributes.get("direction") == b"bidirectional" else 1
    return kernels.repeated(kernels.recurrence(by, steps, batch, inputs, size, gates), directions)


def einsum(node: Node) -> Work:
    """libtorch takes the operands from the left, a pair at a time."""
    given, arrow, result = node.attributes["equation"].decode().replace(" ", "").partition("->")
    sizes: dict[str, int] = {}
    operands = []
    for term, value in zip(given.split(","), node.inputs, strict=True):
        before, dots, after = term.partition("...")
        unnamed = [f".{n}" for n in range(len(value.sizes) - len(before + after), 0, -1)] if dots else []
        operands.append([*before, *unnamed, *after])
        for axis, size in zip(operands[-1], value.sizes, strict=True):
            sizes[axis] = max(size, sizes.get(axis, 1))
    moved = sum(value.size for value in (*node.inputs, node.outputs[0]))
    if len(operands) == 1:
        return kernels.streaming("rearrange", node.inputs[0].elements, moved)
    kept = {axis for axis in sizes if axis[0] == "." or (axis in result if arrow else given.count(axis) == 1)}
    axes, multiply_adds = set(operands[0]), 0
    for place in range(1, len(operands)):
        axes.update(operands[place])
        multiply_adds += math.prod(sizes[axis] for axis in axes)
        axes &= kept.union(*operands[place + 1 :])
    return kernels.batched_product(1, multiply_adds, 1, 1, moved)
