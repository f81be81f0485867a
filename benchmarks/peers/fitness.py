"""Whether an answer counts, and why a peer is left out."""

import numpy as np
from workloads import Workload

from peers.catalog import CALIBRATED
from torchpkg import TorchpkgError

# A relative error beyond these is a fault. That of fp32 allows for approximate functions, which MNN has.
MOST_ERROR = {"fp32": 5e-3, "fp16": 0.1, "bf16": 0.1, "int8": 0.25, CALIBRATED: 0.25}


def checked_error(model: Workload, answer: np.ndarray, precision: str) -> float:
    error = model.error_of(answer)
    if not error <= MOST_ERROR[precision]:
        raise TorchpkgError(f"Its answer for {model.name} in {precision} is wrong, by a relative error of {error:.2g}.")
    return error


def reason_of(error: TorchpkgError) -> str:
    """In one line: what failed, and the last that it printed."""
    first, *printed = error.cause.strip().splitlines()
    return " ".join([first, *(line.strip() for line in printed[-1:])])
