"""An OpenBLAS of the user's own, in place of the one in PyTorch's wheel."""

from dataclasses import replace
from pathlib import Path

from torchpkg.blas.provider import Blas, BlasRequest, SingleLibrary

_OPENBLAS = SingleLibrary(
    name="openblas",
    title="OpenBLAS",
    marker="openblas_get_config",
    # The OpenMP builds first: Debian gives them a folder, and openEuler an "o".
    patterns=(
        "openblas-openmp/libopenblas*.so*",
        "libopenblaso*.so*",
        "libopenblas*.so*",
        "openblas-*/libopenblas*.so*",
    ),
    variables=(),
    advice="Point --blas-root at its prefix, or leave --blas-root out to use the OpenBLAS in PyTorch's wheel.",
)


def find(request: BlasRequest) -> Blas:
    return replace(_OPENBLAS.find(request, [Path("/opt/OpenBLAS"), Path("/usr/local"), Path("/usr")]), variant="own")
