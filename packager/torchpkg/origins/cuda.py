"""Cuts a CPU libtorch out of a CUDA wheel. All that is replaced follows from libtorch_cpu.so's own imports."""

import os
import re
from dataclasses import replace
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.origins.openblas import WHEEL_OPENBLAS, unpack_openblas
from torchpkg.sdk.components import known_component
from torchpkg.sdk.raw_tree import Edits, RawTree
from torchpkg.sdk.small_library import link_small_library
from torchpkg.system.elf import Elf, read_elf
from torchpkg.system.resources import CPP, VERSION
from torchpkg.system.toolchain import Toolchain

NO_CUDA = "libtorchpkg_no_cuda.so"

_NVIDIA_LIBRARY = re.compile(r"lib(cu|nv|nccl)[\w-]*\.so[.0-9]*")
_NVIDIA_FUNCTION = re.compile(r"(cu|nv|nccl)[a-z]*[A-Z]\w*")
_NVIDIA_BLAS = "libnvpl_"
# The first that matches. Nearly all of NVIDIA's functions return a status.
_STAND_INS = {
    r"(cuda|nvml|nvrtc|nccl)\w*Error(String|Name)": "torchpkg_no_cuda_text",
    r"cu(pti)?Get(Result|Error)(String|Name|Message)": "torchpkg_no_cuda_write_text",
    r".*": "torchpkg_no_cuda",
}


def without_cuda(tree: RawTree, toolchain: Toolchain, *, offline: bool) -> RawTree:
    lib = tree.library_folders[0]
    torch_cpu = read_elf(lib / "libtorch_cpu.so")
    nvidia = list(filter(_NVIDIA_LIBRARY.fullmatch, torch_cpu.needed))
    _write_stand_ins(lib, toolchain, {version for name in nvidia for version in torch_cpu.versions_from(name)})
    edits = Edits(
        needs=dict.fromkeys(nvidia, NO_CUDA),
        renamed_symbols=_renamed_functions(torch_cpu, nvidia),
        unversioned=tuple(sorted(symbol.name for symbol in torch_cpu.imports if symbol.library in nvidia)),
    )
    ours = known_component("torchpkg", "torchpkg", VERSION)
    tree = replace(tree, edits=edits, owners={(lib / name).resolve(): ours for name in (NO_CUDA, "libtorch.so")})
    return _with_openblas(tree, offline) if any(name.startswith(_NVIDIA_BLAS) for name in nvidia) else tree


def _renamed_functions(torch_cpu: Elf, nvidia: list[str]) -> dict[str, str]:
    return {
        symbol.name: next(ours for pattern, ours in _STAND_INS.items() if re.fullmatch(pattern, symbol.name))
        for symbol in torch_cpu.imports
        if (symbol.library in nvidia and not str(symbol.library).startswith(_NVIDIA_BLAS))
        or (symbol.library is None and _NVIDIA_FUNCTION.fullmatch(symbol.name))
    }


def _write_stand_ins(lib: Path, toolchain: Toolchain, versions: set[str]) -> None:
    if odd := [version for version in versions if not re.fullmatch(r"[A-Za-z_][\w.]*", version)]:
        raise InputError(f"libtorch_cpu.so asks for the symbol version {odd[0]!r}.", "Use an official wheel.")
    # The loader looks for each version that libtorch names, though no symbol has it any longer.
    (lib / "versions").write_text("".join(f"{version} {{}};\n" for version in sorted(versions)))
    script = ["-Wl,--version-script=versions"] if versions else []
    link_small_library(lib / NO_CUDA, toolchain, CPP / "no_cuda/no_cuda.cpp", *script)
    # As in a CPU build, it only leads to the rest.
    needs = ["-L.", "-Wl,--no-as-needed", "-l:libtorch_cpu.so", "-l:libc10.so"]
    link_small_library(lib / "libtorch.so", toolchain, "-x", "c++", os.devnull, *needs)


def _with_openblas(tree: RawTree, offline: bool) -> RawTree:
    for only_for_nvpl in tree.libraries("libgfortran*"):
        only_for_nvpl.unlink()
    openblas = unpack_openblas(tree.library_folders[0] / "openblas", offline=offline)
    return replace(
        tree,
        openblas=openblas,
        library_folders=(*tree.library_folders, openblas.parent),
        owners={**tree.owners, **{path.resolve(): WHEEL_OPENBLAS for path in openblas.parent.iterdir()}},
    )
