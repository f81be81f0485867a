"""Infers every shape of an ONNX graph, in one pass.

ONNX's own pass stops at the arithmetic on shapes that exporters write, so that is evaluated on the way.
"""

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper, shape_inference

from torchpkg.errors import InputError
from torchpkg.estimation.graph import Graph, Node, Value
from torchpkg.estimation.onnx_file import (
    EXPORT,
    MOST_FOLDED_ELEMENTS,
    fix_shapes,
    load_model,
    split_inputs,
    static_shape,
)

_MOST_ELEMENTS = 1 << 50
_BRANCHING = (onnx.AttributeProto.GRAPH, onnx.AttributeProto.GRAPHS)


def read_graph(path: Path, input_specs: Sequence[str]) -> Graph:
    """Without the nodes that depend on no input's data, which the runner folds or hardly notices."""
    model = load_model(path)
    inputs, parameters = split_inputs(model.graph)
    fix_shapes(inputs, input_specs)
    inference = _Inference(model, path)
    for tensor in model.graph.initializer:
        inference.add_tensor(tensor.name, tensor)
    for each in (*inputs, *parameters):
        inference.add(each.name, each.type, constant=False)
    for each in parameters:
        inference.values[each.name].constant = True
    nodes = [node for number, proto in enumerate(model.graph.node) if (node := inference.visit(number, proto))]
    return Graph(nodes, [inference.values[each.name] for each in model.graph.output if each.name in inference.values])


class _Inference:
    def __init__(self, model: onnx.ModelProto, path: Path) -> None:
        self._path, self._imports, self._ir_version = path, list(model.opset_import), model.ir_version
        self._versions = {
            each.domain.removeprefix("ai.onnx") if each.domain == "ai.onnx" else each.domain: each.version
            for each in model.opset_import
        }
        self._declared = {each.name: each.type for each in (*model.graph.value_info, *model.graph.output)}
        self._types: dict[str, onnx.TypeProto] = {}
        self._known: dict[str, onnx.TensorProto] = {}  # small constants
        self.values: dict[str, Value] = {}

    def add(self, name: str, kind: onnx.TypeProto | None, *, constant: bool) -> Value:
        shape = static_shape(kind)
        if math.prod(shape or ()) > _MOST_ELEMENTS:
            raise InputError(f"{self._path}: {name} would have over 2^50 elements.", "Check --input, and the file.")
        itemsize = 4
        if kind is not None and kind.tensor_type.elem_type in helper.get_all_tensor_dtypes():
            self._types[name] = kind
            itemsize = helper.tensor_dtype_to_np_dtype(kind.tensor_type.elem_type).itemsize
        self.values[name] = Value(name, shape, itemsize, constant)
        return self.values[name]

    def add_tensor(self, name: str, tensor: onnx.TensorProto) -> None:
        self.add(name, helper.make_tensor_type_proto(tensor.data_type, list(tensor.dims)), constant=True)
        if tensor.data_location != onnx.TensorProto.EXTERNAL:
            self._known[name] = tensor

    def visit(self, number: int, proto: onnx.NodeProto) -> Node | None:
        name, reads, writes = (
            proto.name or f"{proto.op_type}_{number}",
            [*filter(None, proto.input)],
            [*filter(None, proto.output)],
        )
        if (
            not all(isinstance(text, str) for text in (name, proto.op_type, proto.domain, *reads, *writes))
            or not writes
        ):
            raise InputError(
                f"{self._path} is damaged: operator {number} has an unreadable name, or no output.", EXPORT
            )
        if undefined := [each for each in reads if each not in self.values]:
            raise InputError(f"{self._path}: {name} reads {undefined[0]}, which nothing before it writes.", EXPORT)
        is_int8 = (proto.domain, proto.op_type) == ("com.microsoft", "DynamicQuantizeLSTM") and bool(reads)
        if is_int8:  # ONNX Runtime's quantiser writes it. The outputs' shapes follow from the input's alone.
            reads, attributes_given = reads[:1] * 3, proto.attribute
            proto = helper.make_node("LSTM", reads, proto.output)
            proto.attribute.extend(attributes_given)
        inputs, is_onnx = [self.values[each] for each in reads], proto.domain in ("", "ai.onnx")
        if is_onnx and self._took_as_constant(proto, inputs):
            return None
        types, problem = self._infer(proto, inputs) if is_onnx else ({}, "it is not one of ONNX's own operators")
        # A branch or a loop may read any value around it; and what is random is not constant.
        varies = any(each.type in _BRANCHING for each in proto.attribute) or proto.op_type.startswith("Random")
        constant = is_onnx and not varies and all(value.constant for value in inputs)
        outputs = []
        for each in writes:
            declared = self._declared.get(each) if static_shape(types.get(each)) is None else None
            outputs.append(
                self.add(each, declared if static_shape(declared) is not None else types.get(each), constant=constant)
            )
        if constant:
            is_dequantised = proto.op_type == "DequantizeLinear" or any(value.is_dequantised for value in inputs)
            if all(each in self._known for each in reads) and all(
                0 <= v.elements <= MOST_FOLDED_ELEMENTS for v in outputs
            ):
                self._evaluate(proto, reads, writes)
            self.values[writes[0]].is_dequantised = is_dequantised
            return None
        attributes = {
            a.name: list(a.ints) if a.type == a.INTS else a.s if a.type == a.STRING else a.i for a in proto.attribute
        }
        kind = proto.op_type if is_onnx else f"{proto.domain}.{proto.op_type}"
        places = [self.values.get(each) for each in proto.input]
        return Node(name, kind, inputs, outputs, attributes, problem=problem, places=places, is_int8=is_int8)

    def _took_as_constant(self, proto: onnx.NodeProto, inputs: list[Value]) -> bool:
        given = {attribute.name: attribute for attribute in proto.attribute}
        if proto.op_type == "Constant" and "value" in given:
            self.add_tensor(proto.output[0], given["value"].t)
        elif proto.op_type in ("Shape", "Size") and inputs and (shape := inputs[0].shape) is not None:
            start, end = (given[key].i if key in given else None for key in ("start", "end"))
            sizes = shape[start:end] if proto.op_type == "Shape" else math.prod(shape)
            self.add_tensor(proto.output[0], numpy_helper.from_array(np.array(sizes, np.int64)))
        else:
            return False
        return True

    def _infer(self, proto: onnx.NodeProto, inputs: list[Value]) -> tuple[dict[str, onnx.TypeProto], str | None]:
        if unknown := [value.name for value in inputs if value.name not in self._types or value.shape is None]:
            return {}, f"the shape of its input {unknown[0]} is not known"
        try:
            schema = onnx.defs.get_schema(proto.op_type, self._versions.get("", 1))
            known = {value.name: self._known[value.name] for value in inputs if value.name in self._known}
            types = {value.name: self._types[value.name] for value in inputs}
            return shape_inference.infer_node_outputs(
                schema, proto, types, known, None, self._imports, self._ir_version
            ), None
        except Exception as error:  # ONNX's errors share no base class
            return {}, " ".join(str(error).split())[:200]

    def _evaluate(self, proto: onnx.NodeProto, reads: list[str], writes: list[str]) -> None:
        if proto.op_type == "Identity":
            self._known[writes[0]] = self._known[reads[0]]
            return
        if any(self.values[name].shape is None for name in writes) and proto.op_type != "NonZero":
            return
        from onnx.reference import ReferenceEvaluator  # slow to import, and a CNN does without it

        try:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.simplefilter("ignore")
                arrays: dict[str, Any] = {name: numpy_helper.to_array(self._known[name]) for name in reads}
                results = ReferenceEvaluator(proto, opsets=self._versions).run(None, arrays)
                for name, result in zip(writes, results, strict=True):
                    self.add_tensor(name, numpy_helper.from_array(np.asarray(result)))
        except Exception:  # what depends on this value is then reported as not costed
            return
