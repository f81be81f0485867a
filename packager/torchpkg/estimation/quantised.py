"""ONNX's three spellings of a quantised layer, each turned into the one int8 layer that the runner would run."""

from torchpkg.estimation.graph import Graph, Node

# The plain operator, and the place of the weight.
_PLAIN = {
    "MatMulInteger": ("MatMul", 1),
    "ConvInteger": ("Conv", 1),
    "QLinearMatMul": ("MatMul", 3),
    "QLinearConv": ("Conv", 3),
}


def recognise_quantised(graph: Graph) -> None:
    for node in graph.nodes("MatMul", "Gemm", "Conv"):
        if len(node.inputs) > 1 and graph.producer(node.inputs[0], "DequantizeLinear"):
            node.is_int8 = node.inputs[1].is_dequantised
    for node in graph.nodes(*_PLAIN):
        kind, place = _PLAIN[node.kind]
        if node.problem is None and len(node.inputs) > place:
            inputs = [node.inputs[0], node.inputs[place]]
            graph.merge([node, *_rescaling(graph, node)], kind, inputs).is_int8 = True


def _rescaling(graph: Graph, product: Node) -> list[Node]:
    """The cast and the product by a scale that turn whole sums into reals. Our kernel stores them that way."""
    cast = graph.only_user(product, "Cast")
    scaled = graph.only_user(cast, "Mul") if cast else None
    return [cast, scaled] if cast and scaled and scaled.outputs[0].shape == product.outputs[0].shape else []
