"""Opens an ONNX file without its weights, and fixes the shapes of its inputs."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import onnx
import onnx.inliner
from google.protobuf.message import DecodeError

from torchpkg.errors import InputError

MAX_NODES = 1_000_000
MOST_FOLDED_ELEMENTS = 1024
EXPORT = 'Export one with torch.onnx.export(model, inputs, "model.onnx").'

# The places where a graph input is a parameter, as all are after export_params=False.
_PARAMETER_PLACES = {
    **dict.fromkeys(("Conv", "ConvTranspose", "Gemm", "LayerNormalization", "InstanceNormalization"), (1, 2)),
    **{"BatchNormalization": (1, 2, 3, 4), "MatMul": (1,), "PRelu": (1,), "Gather": (0,)},
}


def load_model(path: Path) -> onnx.ModelProto:
    with path.open("rb") as file:
        start = file.read(64)
    if start.startswith(b"PK"):
        raise InputError(f"{path} is a zip archive, such as a TorchScript model, that is cut short.", "Copy it again.")
    if start.startswith(b"version https://git-lfs"):
        raise InputError(f"{path} is a Git LFS pointer, and not the model.", "Run `git lfs pull`.")
    if path.stat().st_size >= 2 << 30:
        raise InputError(f"{path} is over 2 GiB, which no ONNX file is.", "Export it with external data.")
    try:
        model = onnx.load_model(path, format="protobuf", load_external_data=False)
    except DecodeError as error:
        raise InputError(f"{path} is cut short, is damaged, or is not ONNX.", f"Copy it again. {EXPORT}") from error
    if not model.graph.node or not model.opset_import:
        raise InputError(f"{path} has no operators, or does not say of which ONNX version they are.", EXPORT)
    constants = (each.t for node in model.graph.node if node.op_type == "Constant" for each in node.attribute)
    for tensor in (*model.graph.initializer, *constants):
        if math.prod(tensor.dims) > MOST_FOLDED_ELEMENTS:
            tensor.ClearField("raw_data")
            tensor.ClearField("float_data")
            tensor.data_location = onnx.TensorProto.EXTERNAL
    if model.functions:
        try:
            model = onnx.inliner.inline_local_functions(model)
        except (RuntimeError, ValueError, onnx.checker.ValidationError) as error:
            raise InputError(f"{path} has functions that cannot be expanded: {error}", EXPORT) from error
    if len(model.graph.node) > MAX_NODES:
        raise InputError(f"{path} has more than {MAX_NODES:,} operators.", "Estimate a part of it.")
    return model


def split_inputs(graph: onnx.GraphProto) -> tuple[list[onnx.ValueInfoProto], list[onnx.ValueInfoProto]]:
    """The model's real inputs, and its parameters that have no stored value."""
    stored = {tensor.name for tensor in graph.initializer}
    inputs = [each for each in graph.input if each.name not in stored]
    vectors = {each.name for each in inputs if len(each.type.tensor_type.shape.dim) == 1}
    data = {each.name for each in graph.output}  # whatever is used somewhere as data
    for node in reversed(graph.node):
        passes_on = node.op_type in ("Identity", "Transpose") and not data.intersection(node.output)
        for place, name in enumerate(node.input):
            is_bias = node.op_type in ("Add", "Mul") and name in vectors
            if not (passes_on or is_bias or place in _PARAMETER_PLACES.get(node.op_type, ())):
                data.add(name)
    # With stored weights, every input is a real one. Otherwise the first is, whatever its uses.
    has_weights = any(len(tensor.dims) > 1 for tensor in graph.initializer)
    is_real = [has_weights or place == 0 or each.name in data for place, each in enumerate(inputs)]
    pairs = list(zip(inputs, is_real, strict=True))
    return [each for each, real in pairs if real], [each for each, real in pairs if not real]


def fix_shapes(inputs: Sequence[onnx.ValueInfoProto], specs: Sequence[str]) -> None:
    """A spec is SHAPE or NAME=SHAPE. Those without a name go to the inputs in order."""
    by_name = {each.name: each for each in inputs}
    listed = f"Its inputs are: {', '.join(f'{each.name} ({_shape_text(each)})' for each in inputs[:10])}."
    named = {spec.rpartition("=")[0] for spec in specs}
    unnamed = iter(each for each in inputs if each.name not in named)
    symbols: dict[str, int] = {}
    for spec in specs:
        name, _, text = spec.rpartition("=")
        match = re.fullmatch(r"([0-9]{1,9}(?:x[0-9]{1,9}){0,63})(:\w+)?", text)
        if match is None:
            raise InputError(f"--input {spec} is not a shape.", "Write it as 1x3x224x224, or NAME=1x128.")
        target = by_name.get(name) if name else next(unnamed, None)
        if target is None:
            raise InputError(f"The model has no input for --input {spec}.", listed)
        sizes, shape = [int(size) for size in match[1].split("x")], target.type.tensor_type.shape
        if not target.type.tensor_type.HasField("shape"):
            shape.dim.extend(onnx.TensorShapeProto.Dimension() for _ in sizes)
        if len(sizes) != len(shape.dim) or any(
            d.dim_value > 0 and d.dim_value != n for d, n in zip(shape.dim, sizes, strict=True)
        ):
            raise InputError(
                f"--input {spec} does not fit {target.name}, which is {_shape_text(target)}.",
                "Only dynamic axes can be chosen. Export the model with this shape, or with dynamic axes.",
            )
        for dimension, size in zip(shape.dim, sizes, strict=True):
            if dimension.dim_param:
                symbols[dimension.dim_param] = size
            dimension.dim_value = size
    for each in inputs:
        for dimension in each.type.tensor_type.shape.dim:
            if dimension.dim_param in symbols:
                dimension.dim_value = symbols[dimension.dim_param]
        if each.type.HasField("tensor_type") and static_shape(each.type) is None:
            raise InputError(
                f"The input {each.name} has dynamic axes: {_shape_text(each)}.",
                f"Fix them with --input {each.name}=SHAPE.",
            )


def static_shape(kind: onnx.TypeProto | None) -> tuple[int, ...] | None:
    if kind is None or not kind.tensor_type.HasField("shape"):
        return None
    sizes = [d.dim_value if d.HasField("dim_value") else -1 for d in kind.tensor_type.shape.dim]
    return tuple(sizes) if min(sizes, default=0) >= 0 else None


def _shape_text(value: onnx.ValueInfoProto) -> str:
    return (
        " x ".join(
            d.dim_param or (str(d.dim_value) if d.dim_value > 0 else "?") for d in value.type.tensor_type.shape.dim
        )
        or "?"
    )
