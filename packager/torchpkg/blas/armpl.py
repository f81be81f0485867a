"""Arm Performance Libraries."""

from pathlib import Path

from torchpkg.blas.provider import Blas, BlasRequest, SingleLibrary
from torchpkg.system.distros import parse_version

MARKER = "armplversion"

_NAMES = ("libarmpl_lp64_mp.so", "libarmpl_mp.so", "libarmpl_lp64.so", "libarmpl.so")
_ARMPL = SingleLibrary(
    name="armpl",
    title="Arm Performance Libraries",
    marker=MARKER,
    patterns=(*_NAMES, *(f"armpl*/lib/{name}" for name in _NAMES)),
    variables=("ARMPL_DIR", "ARMPL_ROOT"),
    advice="Download its GCC build from developer.arm.com, then set ARMPL_DIR or pass --blas-root DIR.",
)


def find(request: BlasRequest) -> Blas:
    newest_first = sorted(Path("/opt/arm").glob("armpl*"), key=lambda p: parse_version(p.name), reverse=True)
    return _ARMPL.find(request, [*newest_first, Path("/opt/arm"), Path("/opt/arm/arm-performance-libraries")])
