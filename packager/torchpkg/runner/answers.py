"""Whether two runs of a model gave the same answer, by the runner's own comparison: cpp/common/comparison.h."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torchpkg import _native

TOLERANCE = _native.USUAL_SHARE


@dataclass(frozen=True)
class Agreement:
    agrees: bool
    max_abs_error: float | None
    detail: str


def leaves(value: Any) -> list[NDArray[Any]]:
    """The arrays and numbers of a result, in order."""
    if isinstance(value, dict):
        return leaves(list(value.values()))
    if isinstance(value, tuple | list):
        return [leaf for item in value for leaf in leaves(item)]
    return [] if value is None else [np.asarray(value)]


def relative_error(actual: Any, expected: Any) -> float:
    """The norm of the error over that of the answer. Infinite where shapes, whole numbers or NaNs differ."""
    comparison = _compare(actual, expected, TOLERANCE)
    return comparison.relative if comparison.same_structure else math.inf


def agreement(actual: Any, expected: Any, tolerance: float = TOLERANCE) -> Agreement:
    comparison = _compare(actual, expected, tolerance)
    return Agreement(comparison.agrees, comparison.max_abs if comparison.same_structure else None, comparison.detail)


def _compare(actual: Any, expected: Any, tolerance: float) -> _native.Comparison:
    return _native.Comparison(
        tuple(map(_comparable, leaves(actual))), tuple(map(_comparable, leaves(expected))), tolerance
    )


def _comparable(leaf: NDArray[Any]) -> object:
    """In a type that a model can return."""
    if leaf.dtype.kind in "USO":
        return repr(leaf.tolist())
    if leaf.dtype.kind == "V":  # ONNX's narrow floats
        return leaf.astype(np.float32)
    return leaf.astype(np.int64) if leaf.dtype.kind == "u" else leaf
