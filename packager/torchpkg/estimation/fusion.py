"""Puts together again what the exporter took apart, then fuses as the runner does. docs/rewrites.md has its rules."""

from torchpkg.estimation.graph import Graph, Node, Value
from torchpkg.estimation.quantised import recognise_quantised

ACTIVATIONS = (
    "Relu",
    "Clip",
    "Gelu",
    "Silu",
    "Swish",
    "LeakyRelu",
    "Elu",
    "Mish",
    "Sigmoid",
    "Tanh",
    "HardSwish",
    "HardSigmoid",
)
_MOST_SCALES_AND_MASKS = 4
_LAYOUT = ("Transpose", "Reshape")


def fuse(graph: Graph) -> None:
    recognise_quantised(graph)
    for anchor, recognise in (("Erf", _gelu), ("Sigmoid", _silu), ("Sub", _layer_norm), ("Softmax", _attention)):
        for node in graph.nodes(anchor):
            if node in graph and node.inputs:
                recognise(graph, node)
    for node in graph.nodes("MatMul", "Gemm"):
        if len(node.inputs) > 1 and node.inputs[1].constant and len(node.inputs[1].shape or ()) == 2:
            node.kind = "Linear"
    sums: set[Node] = set()
    for node in graph.nodes("Conv", "Linear"):
        if node.problem is None and node.inputs[1].constant:
            _layer(graph, node, sums)


def _follow(graph: Graph, node: Node, *kinds: str) -> list[Node] | None:
    chain = [node]
    for kind in kinds:
        if (user := graph.only_user(chain[-1], kind)) is None:
            return None
        chain.append(user)
    return chain


def _scaling(graph: Graph, value: Value) -> Node | None:
    """The product or quotient by a constant that made this value, and serves nothing else."""
    node = graph.producer(value, "Mul", "Div")
    return node if node and len(node.variables) == 1 and len(graph.users(node)) == 1 else None


def _gelu(graph: Graph, erf: Node) -> None:
    """x / sqrt(2), erf, + 1, and products with x and 0.5 in either order."""
    scaled, chain = _scaling(graph, erf.inputs[0]), _follow(graph, erf, "Add", "Mul")
    if scaled and chain:
        halved = [node for value in chain[-1].inputs if (node := _scaling(graph, value))]
        last = None if halved else graph.only_user(chain[-1], "Mul")
        graph.merge([scaled, *halved, *chain, *filter(None, [last])], "Gelu", scaled.variables)


def _silu(graph: Graph, sigmoid: Node) -> None:
    if (product := graph.only_user(sigmoid, "Mul")) and sigmoid.inputs[0] in product.inputs:
        graph.merge([sigmoid, product], "Silu", sigmoid.inputs)


def _layer_norm(graph: Graph, centred: Node) -> None:
    """As written before opset 17."""
    mean = graph.producer(centred.inputs[-1], "ReduceMean")
    square = next((user for user in graph.users(centred) if user.kind == "Pow"), None)
    chain = _follow(graph, square, "ReduceMean", "Add", "Sqrt", "Div", "Mul", "Add") if square else None
    if mean and chain:
        graph.merge([mean, centred, *chain], "LayerNormalization", centred.inputs[:1])


def _feeder(graph: Graph, node: Node, *kinds: str) -> Node | None:
    """The first that makes an input of this node, and serves nothing else."""
    producers = (graph.producer(value, *kinds) for value in node.inputs)
    return next((each for each in producers if each and graph.users(each) == [node]), None)


def _attention(graph: Graph, softmax: Node) -> None:
    """Two products around a softmax, with any scales and masks. The exporter scales both the queries and the keys."""
    before: list[Node] = []
    while not (scores := _feeder(graph, before[-1] if before else softmax, "MatMul")):
        between = _feeder(graph, before[-1] if before else softmax, "Add", "Where", "Mul", "Div")
        if between is None or len(before) == _MOST_SCALES_AND_MASKS:
            return
        before.append(between)
    if len(scores.variables) != 2 or softmax.attributes.get("axis", -1) not in (-1, len(softmax.inputs[0].sizes) - 1):
        return
    after = [softmax]
    users = graph.users(softmax)
    if sorted(user.kind for user in users) == ["IsNaN", "Where"]:
        after += sorted(users, key=lambda user: user.kind)
    while user := graph.only_user(after[-1], "Cast", "Dropout", "Identity"):
        after.append(user)
    if (result := graph.only_user(after[-1], "MatMul")) is None:
        return
    if result.inputs[0] is not after[-1].outputs[0] or len(result.variables) != 2:
        return
    scales = [_scaling(graph, value) for value in scores.inputs]
    parts = [node for node in scales if node]
    # The keys' transposition is part of the operator.
    turned, keys = [], scales[1].variables[0] if scales[1] else scores.inputs[1]
    while (layout := graph.producer(keys, *_LAYOUT)) and len(graph.users(layout)) == 1:
        turned.append(layout)
        keys = layout.inputs[0]
    query, transposed_keys, values = scores.inputs[0], scores.inputs[1], result.inputs[1]
    merged = [scores, *parts, *turned, *before, *after, result]
    graph.merge(merged, "FusedAttention", [query, transposed_keys, values])


def _layer(graph: Graph, layer: Node, sums: set[Node]) -> None:
    parts, fused, inputs = [layer], [], list(layer.inputs[:2])
    foldable = ("BatchNormalization", "Add", "Sub", "Mul", "Div") if layer.kind == "Conv" else ("Add",)
    while (user := graph.only_user(parts[-1], *foldable)) and len(user.variables) == 1 and _keeps_shape(user, layer):
        parts.append(user)

    def take_residual() -> bool:
        user = graph.only_user(parts[-1], "Add")
        if user is None or user in sums or not _keeps_shape(user, layer):
            return False
        parts.append(user)
        fused.append("Add")
        return True

    has_residual = take_residual()
    if user := graph.only_user(parts[-1], *ACTIVATIONS):
        parts.append(user)
        fused.append(user.kind)
    if not has_residual:
        take_residual()
    sums.update(parts)
    graph.merge(parts, layer.kind, inputs).fused = fused


def _keeps_shape(node: Node, layer: Node) -> bool:
    return node.outputs[0].shape == layer.outputs[0].shape
