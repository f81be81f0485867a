"""Puts an SDK's libraries in the place of an unpacked wheel's own."""

import os
import re
import shutil
from pathlib import Path

from torchpkg.blas.link import ADAPTER
from torchpkg.errors import InputError
from torchpkg.sdk.folder import BLAS_FIRST, PLAN_RUNTIME, RUNNER_LIBRARY, Sdk
from torchpkg.sdk.linkage import ANY_OPENMP, OPENMP, SYSTEM_LIBRARY, Linkage, uses_cxx11_abi
from torchpkg.system.elf import Elf, read_elf
from torchpkg.system.patcher import Patcher
from torchpkg.wheels.official import FROM_A_CPU_WHEEL

LIB = "torch/lib"
_LIBTORCH = ("libc10.so", "libtorch_cpu.so")
_WHEELS_BLAS = re.compile(r"lib(openblas|gfortran|gomp).*")


def libraries_of(sdk: Sdk) -> list[str]:
    """Not its libstdc++: a Python process must keep the system's, which its other modules need."""
    names = (name for name in sdk.manifest.files if Path(name).parent == Path("lib"))
    return [name for name in names if name not in (RUNNER_LIBRARY, PLAN_RUNTIME, BLAS_FIRST)]


def linkage_of(tree: Path) -> Linkage:
    return Linkage(tree, sorted(path.name for path in tree.iterdir() if path.is_dir()))


def check_fit(sdk: Sdk, tree: Path, wheel: Path) -> None:
    if (tree / LIB / "libtorch_cuda.so").exists():
        raise InputError(f"{wheel.name} is a CUDA build, whose libtorch_python.so needs CUDA.", FROM_A_CPU_WHEEL)
    advice = "Use the wheel that the SDK was built from, or build the SDK from this one."
    if lacking := [name for name in (*_LIBTORCH, "libtorch_python.so") if not (tree / LIB / name).is_file()]:
        raise InputError(f"{wheel} is not PyTorch for Linux: it has no {LIB}/{lacking[0]}.", advice)
    theirs, ours = ([read_elf(folder / name) for name in _LIBTORCH] for folder in (tree / LIB, sdk.path / "lib"))
    if uses_cxx11_abi(theirs[0]) != sdk.manifest.cxx11_abi:
        raise InputError(f"{wheel.name} and {sdk.path} have different string ABIs.", advice)
    lost = (theirs[0].exports | theirs[1].exports) - ours[0].exports - ours[1].exports
    if missing := sorted(read_elf(tree / LIB / "libtorch_python.so").import_names & lost):
        raise InputError(
            f"The libtorch_python.so of {wheel.name} needs {len(missing)} symbols that {sdk.path} lacks, "
            f"such as {missing[0]}.",
            advice,
        )


def exchange_libraries(sdk: Sdk, tree: Path) -> None:
    lib = tree / LIB
    for vendored in tree.glob("torch.libs/*"):
        vendored.replace(lib / vendored.name)
    shutil.rmtree(tree / "torch.libs", ignore_errors=True)
    for path in [path for path in lib.iterdir() if _WHEELS_BLAS.fullmatch(path.name)]:
        path.unlink()
    ours = {shutil.copyfile(sdk.path / name, lib / Path(name).name) for name in libraries_of(sdk)}
    for elf in linkage_of(tree).binaries.values():
        if elf.path not in ours and not all(map(SYSTEM_LIBRARY.fullmatch, elf.needed)):
            _lead_to(lib, elf, Patcher(elf.path, sdk.manifest.arch))


def _lead_to(lib: Path, elf: Elf, patcher: Patcher) -> None:
    for needed in elf.needed:
        if needed.startswith("libopenblas"):
            patcher.replace_needed(needed, ADAPTER)
        elif ANY_OPENMP.fullmatch(needed) and needed != OPENMP:
            patcher.replace_needed(needed, OPENMP)
        elif _WHEELS_BLAS.fullmatch(needed) and not (lib / needed).exists() and not elf.versions_from(needed):
            patcher.remove_needed(needed)
    patcher.set_run_path(f"$ORIGIN/{os.path.relpath(lib, elf.path.parent)}".removesuffix("/."))
