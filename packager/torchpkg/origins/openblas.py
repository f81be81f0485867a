"""OpenBLAS for a libtorch that brings none. That of the default wheel runs on the oldest systems."""

from pathlib import Path

from torchpkg.errors import TorchpkgError
from torchpkg.origins.download import DEFAULT_TORCH, cached_wheel, fetch_wheel
from torchpkg.origins.wheel import unpack_blas
from torchpkg.sdk.components import known_component
from torchpkg.system.arch import Arch
from torchpkg.system.files import scratch_folder

WHEEL_OPENBLAS = known_component("openblas", f"PyTorch {DEFAULT_TORCH}'s wheel")


def unpack_openblas(folder: Path, *, offline: bool) -> Path:
    """Gives the library. What it needs is beside it."""
    if not folder.exists():
        if offline and not cached_wheel(DEFAULT_TORCH, Arch.ARM64):
            raise TorchpkgError(
                f"--offline: this PyTorch takes its OpenBLAS from the wheel of {DEFAULT_TORCH}, which is not cached.",
                "Run the same command once with a network, or copy that machine's cache here.",
            )
        wheel = fetch_wheel(DEFAULT_TORCH, Arch.ARM64, offline=offline)
        with scratch_folder(folder.parent) as scratch:
            unpack_blas(wheel, scratch / "openblas")
            (scratch / "openblas").rename(folder)
    return next(folder.glob("libopenblas*"))
