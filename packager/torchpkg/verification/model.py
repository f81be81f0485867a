"""Runs the user's model on the SDK, and holds its answers against ONNX's reference evaluator."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
from onnx.reference import ReferenceEvaluator

from torchpkg.errors import BoardError, InputError, TorchpkgError
from torchpkg.runner.answers import agreement, leaves, require_judgeable
from torchpkg.runner.plans import is_plan
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import Launcher
from torchpkg.verification.report import Check, Failure

_EXPORT = "Export the same model with torch.onnx.export(model.eval(), example, 'model.onnx')."


def check_model(
    sdk: Sdk,
    launcher: Launcher,
    model: Path,
    onnx_file: Path | None,
    inputs: Sequence[str],
    mode: str | None = None,
) -> list[Check]:
    graph = _load(onnx_file) if onnx_file else None
    try:
        # Plain libtorch: it is the SDK that is being checked, not the runner's rewrites.
        with RunnerProcess(sdk, launcher) as runner:
            runner.open({"model": model, "optimize": None if is_plan(model) else "none", "mode": mode})
            example = _try_example(runner, model) if is_plan(model) else []
            arguments = _arguments(runner, inputs, graph)
            answer = runner.run(arguments)
    except (InputError, BoardError):
        raise
    except TorchpkgError as error:
        return [Check("model", (Failure(str(model), error.cause, error.next_step),))]
    checks = [Check("model", detail=f"{model.name} ran"), *example]
    if graph is not None and onnx_file is not None:
        expected = _evaluate(graph, onnx_file, arguments)
        require_judgeable(expected, onnx_file.name)
        outcome = agreement(answer, expected)
        cure = "Check that both files hold the same weights. If they do, try another BLAS."
        failures = () if outcome.agrees else (Failure(str(model), f"differs from {onnx_file.name}", cure),)
        checks.append(Check("onnx", failures, outcome.detail))
    return checks


def _try_example(runner: RunnerProcess, plan: Path) -> list[Check]:
    """It leaves the plan open in its first state."""
    with_example = runner.request("operators").report["methods_with_example"]
    example = runner.request("run").report.get("example") if "forward" in with_example else None
    runner.open({"model": plan})
    if example is None:
        return []
    cure = "Copy the plan again. If it still differs, report this to torchpkg."
    failures = () if example["passed"] else (Failure(str(plan), "differs from its example's answer", cure),)
    return [Check("example", failures, example["detail"])]


def _load(path: Path) -> onnx.ModelProto:
    try:
        graph = onnx.load(path, format="protobuf")
    except Exception as error:  # protobuf's, ONNX's own, or a missing file of weights
        raise InputError(f"{path} is not a whole ONNX model: {error}", _EXPORT) from error
    if not graph.graph.output:
        raise InputError(f"{path} holds no ONNX graph.", _EXPORT)
    return graph


def _graph_inputs(graph: onnx.ModelProto) -> list[onnx.ValueInfoProto]:
    weights = {weight.name for weight in graph.graph.initializer}
    return [each for each in graph.graph.input if each.name not in weights]


def _arguments(runner: RunnerProcess, inputs: Sequence[str], graph: onnx.ModelProto | None) -> Any:
    try:
        return runner.request("inputs", {"input": inputs}).value
    except InputError:
        if inputs or graph is None:
            raise
    # A scripted model records no shapes, but its ONNX twin does. An open dimension becomes 1.
    tensors = [each.type.tensor_type for each in _graph_inputs(graph)]
    shapes = ["x".join(str(dim.dim_value or 1) for dim in tensor.shape.dim) or "scalar" for tensor in tensors]
    types = [onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type or onnx.TensorProto.FLOAT) for tensor in tensors]
    specs = [f"{shape}:{dtype}" for shape, dtype in zip(shapes, types, strict=True)]
    return runner.request("inputs", {"input": specs}).value


def _evaluate(graph: onnx.ModelProto, path: Path, arguments: tuple[Any, ...]) -> Any:
    names, arrays = [each.name for each in _graph_inputs(graph)], leaves(arguments)
    if len(names) != len(arrays):
        raise InputError(f"{path} takes {len(names)} inputs, and the model {len(arrays)}.", _EXPORT)
    try:
        return ReferenceEvaluator(graph).run(None, dict(zip(names, arrays, strict=True)))
    except Exception as error:  # it raises whatever NumPy does
        cause = str(error).partition("\n")[0][:300]
        raise InputError(
            f"ONNX's reference evaluator cannot run {path}: {cause}",
            f"Give --input the shapes that it takes. {_EXPORT}",
        ) from error
