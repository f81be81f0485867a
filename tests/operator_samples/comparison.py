"""How an answer differs from PyTorch's, beyond rounding."""

import numpy as np
import torch

from operator_samples.calls import Stored, is_elementwise

TOLERANCES = {torch.float16: 4e-3, torch.bfloat16: 3e-2, torch.float32: 1e-4, torch.float64: 1e-9}


def as_array(stored):
    tensor = stored.tensor()
    if stored.dtype == torch.complex32:
        return tensor.cfloat().numpy()
    return (tensor.float() if stored.dtype == torch.bfloat16 or "float8" in str(stored.dtype) else tensor).numpy()


def leaves_of(answer):
    return [leaf for item in answer for leaf in leaves_of(item)] if isinstance(answer, (list, tuple)) else [answer]


def difference(operator, got, dtype, expected):
    """Of one result, an array of PyTorch's type `dtype` or a number. None if there is none."""
    if not isinstance(expected, Stored):
        return None if got == expected or (got != got and expected != expected) else "value"
    if dtype != expected.dtype:
        return "type"
    if got.shape != expected.sizes:
        return "shape"
    wanted = as_array(expected)
    if got.tobytes() == wanted.tobytes():
        return None
    if wanted.dtype.kind not in "fc":
        return "value"
    with np.errstate(all="ignore"):
        return real_difference(operator, got, wanted, dtype.to_real())


def real_difference(operator, got, wanted, dtype):
    is_complex, finite = wanted.dtype.kind == "c", np.isfinite(wanted)
    got, wanted = (np.atleast_1d(x).astype(complex if is_complex else float) for x in (got, wanted))
    finite = np.atleast_1d(finite)
    # Which part of a complex number stops being finite depends on the compiler.
    if (np.isfinite(got) != finite).any() or not (is_complex or np.array_equal(got[~finite], wanted[~finite], True)):
        return "NaN or infinity"
    got, wanted = got[finite], wanted[finite]
    # A sum is only as exact as its terms, for which the results' size stands in.
    floor = 0.1 if is_elementwise(operator) else np.abs(wanted).max(initial=0) / 2 + torch.finfo(dtype).tiny
    if (np.abs(got - wanted) > TOLERANCES.get(dtype, 0) * (np.abs(wanted) + floor)).any():
        return "value"
    if not is_complex and is_elementwise(operator) and (np.signbit(got) != np.signbit(wanted))[got == wanted].any():
        return "sign of zero"
    return None
