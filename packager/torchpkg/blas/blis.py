"""BLIS. It has no LAPACK, which then comes from OpenBLAS."""

from pathlib import Path

from torchpkg.blas.provider import Blas, BlasRequest, SingleLibrary

_BLIS = SingleLibrary(
    name="blis",
    title="BLIS",
    marker="bli_init",
    patterns=("blis-openmp/libblis.so*", "libbliso.so*", "libblis-mt.so*", "libblis.so*", "blis-*/libblis.so*"),
    variables=("BLIS_HOME", "BLIS_ROOT"),
    advice="Install it (Debian: libblis4-openmp), or unpack the target's package and pass --blas-root DIR.",
)


def find(request: BlasRequest) -> Blas:
    return _BLIS.find(request, [Path("/opt/blis"), Path("/usr/local"), Path("/usr")])
