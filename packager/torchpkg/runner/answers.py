"""Whether two runs of a model gave the same answer."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Sums in another order stay well below this share of a tensor's largest value.
TOLERANCE = 1e-4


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
    """The norm of the error over that of the answer, as the runner reports it. Infinite where the shapes differ."""
    ours, theirs = leaves(actual), leaves(expected)
    if [leaf.shape for leaf in ours] != [leaf.shape for leaf in theirs]:
        return math.inf
    error = size = 0.0
    for a, e in zip(ours, theirs, strict=True):
        finite = np.isfinite(a) & np.isfinite(e) if e.dtype.kind in "fc" else np.zeros(e.shape, bool)
        if not np.array_equal(a[~finite], e[~finite], equal_nan=e.dtype.kind in "fc"):
            return math.inf
        error += float(np.square(np.abs(a[finite].astype(complex) - e[finite])).sum())
        size += float(np.square(np.abs(e[finite].astype(complex))).sum())
    return math.sqrt(error / max(size, 1e-300))


def agreement(actual: Any, expected: Any, tolerance: float = TOLERANCE) -> Agreement:
    ours, theirs = leaves(actual), leaves(expected)
    if len(ours) != len(theirs):
        return Agreement(False, None, f"there are {len(ours)} outputs, not {len(theirs)}")
    agrees, worst = True, 0.0
    for number, (a, e) in enumerate(zip(ours, theirs, strict=True)):
        if a.shape != e.shape:
            return Agreement(False, None, f"output {number} has shape {a.shape}, not {e.shape}")
        inexact = a.dtype.kind in "fc" and e.dtype.kind in "fc"
        finite = np.isfinite(a) & np.isfinite(e) if inexact else np.zeros(a.shape, bool)
        if not np.array_equal(a[~finite], e[~finite], equal_nan=inexact):
            return Agreement(False, None, f"output {number} differs in whole numbers, NaNs or infinities")
        if finite.any():
            error = float(np.abs(a[finite].astype(complex) - e[finite]).max())
            precision = max(tolerance, 4 * float(np.finfo(a.dtype).eps))  # fp16 cannot meet fp32's tolerance
            agrees &= error <= precision * float(np.abs(e[finite]).max())
            worst = max(worst, error)
    return Agreement(agrees, worst, f"the largest difference is {worst:.3g}")
