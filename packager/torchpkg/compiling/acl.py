"""The Arm Compute Library that the user has built, as oneDNN's CMake expects it."""

from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system.arch import Arch
from torchpkg.system.elf import find_library
from torchpkg.system.files import digest_of, sha256

_LIBRARIES = ("libarm_compute.so", "libarm_compute_graph.so")


def acl_folders(root: Path) -> tuple[Path, ...]:
    return (root / "build", root / "lib", root)


def acl_digest(root: Path) -> str:
    found = (find_library(name, acl_folders(root), Arch.ARM64) for name in _LIBRARIES)
    return digest_of([sha256(library.path) for library in found if library])


def check_acl_abi(root: Path, *, cxx11_abi: bool) -> None:
    """The other string ABI would link, since ACL's strings are inside its classes, and then corrupt memory."""
    library = find_library(_LIBRARIES[0], acl_folders(root), Arch.ARM64)
    if library and any("cxx11" in name for name in library.exports) != cxx11_abi:
        raise InputError(
            f"{library.path} has the {'old' if cxx11_abi else 'new'} string ABI, and this PyTorch gets the other.",
            f"Pass {'--no-cxx11-abi' if cxx11_abi else '--cxx11-abi'}, or build the library with "
            f"extra_cxx_flags=-D_GLIBCXX_USE_CXX11_ABI={int(cxx11_abi)}.",
        )


def check_acl(root: Path) -> None:
    lacks = [] if (root / "arm_compute/graph.h").is_file() else ["arm_compute/graph.h"]
    lacks += [f"{name} for arm64" for name in _LIBRARIES if not find_library(name, acl_folders(root), Arch.ARM64)]
    if lacks:
        raise InputError(
            f"--acl {root} lacks {' and '.join(lacks)}.",
            "Name a checkout of the Arm Compute Library, built into its build/ with "
            "`scons arch=armv8a neon=1 opencl=0 openmp=1 cppthreads=0 fixed_format_kernels=1`.",
        )
