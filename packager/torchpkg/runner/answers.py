"""Whether two runs of a model gave the same answer, by the runner's own comparison in cpp/session/answers."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torchpkg import _native
from torchpkg.errors import InputError

TOLERANCE = _native.USUAL_SHARE

_GIVE_REAL_INPUT = "Give it inputs on which it finds something, such as a real sample with --input x.npy."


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
    """That of the worst output, by norm. Infinite where shapes, whole numbers or NaNs differ."""
    comparison = _compare(actual, expected, TOLERANCE)
    return comparison.relative if comparison.same_structure else math.inf


def agreement(actual: Any, expected: Any, tolerance: float = TOLERANCE) -> Agreement:
    comparison = _compare(actual, expected, tolerance)
    return Agreement(comparison.agrees, comparison.max_abs if comparison.same_structure else None, comparison.detail)


def strict_agreement(actual: Any, expected: Any, tolerance: float = TOLERANCE) -> Agreement:
    """For two runs of one model, which must also give the same containers, keys and element types."""
    verdict = agreement(actual, expected, tolerance)
    if verdict.agrees and (ours := _outline(actual)) != (theirs := _outline(expected)):
        return Agreement(False, None, f"has {ours:.200}, not {theirs:.200}")
    return verdict


def require_judgeable(reference: Any, who: str, *, needs_scale: bool = False) -> None:
    """Refuses a reference that a wrong run would match too. A relative error `needs_scale`, which zeros lack."""
    outputs = [leaf for leaf in leaves(reference) if leaf.size]
    reals = [leaf for leaf in outputs if leaf.dtype.kind in "fc"]
    if any(np.isnan(leaf).all() for leaf in reals):
        raise InputError(f"An output of {who} is all NaN, so there is nothing to judge it by.", _GIVE_REAL_INPUT)
    if len(reals) == len(outputs) and not any(np.isfinite(leaf).any() for leaf in reals):
        raise InputError(f"The answer of {who} has no finite number, so there is nothing to judge.", _GIVE_REAL_INPUT)
    if needs_scale and len(reals) == len(outputs) and not any(leaf[np.isfinite(leaf)].any() for leaf in reals):
        raise InputError(f"The answer of {who} is all zeros, so it shows no relative error.", _GIVE_REAL_INPUT)


def _outline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_outline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_outline, value))})"
    return value.dtype.name if isinstance(value, np.ndarray) else type(value).__name__


def _compare(actual: Any, expected: Any, tolerance: float) -> _native.Comparison:
    if not math.isfinite(tolerance):
        raise InputError(f"A tolerance of {tolerance} would pass anything.", "Give a share, such as 1e-3.")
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
