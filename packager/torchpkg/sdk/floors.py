"""The oldest CPU and C++ runtime that the libraries of an SDK run on."""

from pathlib import Path

from torchpkg.sdk.folder import CXX_RUNTIME
from torchpkg.sdk.linkage import Linkage
from torchpkg.system.arch import Arch
from torchpkg.system.distros import OLDEST_DISTRO
from torchpkg.system.elf import Elf
from torchpkg.system.patcher import Patcher


def share_cxx_runtime(root: Path, arch: Arch) -> None:
    """Lead to the SDK's libstdc++ each library for which some target's is too old."""
    if not (root / CXX_RUNTIME).exists():
        return
    newest = OLDEST_DISTRO.newest_versions
    needs = (need for need in Linkage(root).system_needs() if need.family in ("GLIBCXX", "CXXABI"))
    for name in sorted({need.file for need in needs if need.version > newest[need.family]}):
        if Path(name).parent == Path("lib"):
            Patcher(root / name, arch).set_run_path("$ORIGIN/torchpkg:$ORIGIN")


def extensions_used(c10: Elf) -> tuple[str, ...]:
    """libc10 has the flags of libtorch's ordinary code, and no kernels that are chosen at run time."""
    if c10.arch is not Arch.ARM64:
        return ()
    from torchpkg.system.instructions import ENCODINGS, uses_of_extensions  # NumPy is slow to import

    return tuple(use.extension for use in uses_of_extensions(c10, list(ENCODINGS)))
