"""Small ONNX graphs, written by hand."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def save_graph(path, nodes, inputs, weights=(), opset=17):
    """`nodes` are (kind, inputs, output, attributes...), `inputs` and `weights` map a name to a shape or an array.

    An input that is left out is "-".
    """
    made = [
        helper.make_node(
            kind, [name.strip("-") for name in reads.split()], writes.split(), name=writes, **(more[0] if more else {})
        )
        for kind, reads, writes, *more in nodes
    ]
    stored = [
        numpy_helper.from_array(value if isinstance(value, np.ndarray) else np.zeros(value, np.float32), name)
        for name, value in dict(weights).items()
    ]
    graph = helper.make_graph(
        made,
        "graph",
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in inputs.items()],
        [helper.make_tensor_value_info(nodes[-1][2].split()[0], TensorProto.FLOAT, None)],
        stored,
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)]), path)
    return path
