"""Puts a BLAS under libtorch at link time, through one small adapter library.

libtorch needs the adapter, and the adapter needs the provider, then OpenBLAS for what the provider lacks.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from torchpkg.blas.provider import Blas
from torchpkg.errors import InputError
from torchpkg.sdk.components import Component
from torchpkg.sdk.folder import BLAS_FIRST
from torchpkg.sdk.library_set import LibrarySet, Member, Supplier
from torchpkg.sdk.linkage import ANY_OPENMP
from torchpkg.sdk.raw_tree import RawTree
from torchpkg.sdk.small_library import link_small_library
from torchpkg.system.elf import Elf, read_elf
from torchpkg.system.library_search import system_folders
from torchpkg.system.progress import log
from torchpkg.system.resources import CPP
from torchpkg.system.toolchain import Toolchain

ADAPTER = "libtorchpkg_blas.so"

# libtorch before 2.9 calls these with a hidden result pointer, which no provider expects.
_COMPLEX_DOTS = ("cdotu_", "cdotc_", "zdotu_", "zdotc_")
_CBLAS_DOTS = frozenset(f"cblas_{name}sub" for name in _COMPLEX_DOTS)


@dataclass(frozen=True, kw_only=True)
class LinkedBlas:
    name: str
    libraries: tuple[str, ...] = ()  # what the adapter needs, in order; none where BLAS is part of libtorch
    symbols: dict[str, tuple[str, ...]] = field(default_factory=dict)
    fallback_symbols: tuple[str, ...] = ()


def add_libtorch(
    libraries: LibrarySet, tree: RawTree, pytorch: Supplier, blas: Blas | None, blas_component: Component | None
) -> LinkedBlas:
    """Add libtorch, over the given BLAS or else its own."""
    torch_cpu = read_elf(tree.library_folders[0] / "libtorch_cpu.so")
    own = tree.openblas or next((p for p in tree.libraries("libopenblas*") if p.name in torch_cpu.needed), None)
    if own is None:
        if blas is not None or not tree.mkl:
            raise fixed_blas_error(tree)
        _add_edited(libraries, torch_cpu, tree, pytorch)
        return LinkedBlas(name="mkl", symbols={"libtorch_cpu.so": ("sgemm_",)})

    openblas = read_elf(own)
    libraries.redirects[openblas.path.name] = ADAPTER
    member = _add_edited(libraries, torch_cpu, tree, pytorch)
    del libraries.redirects[openblas.path.name]
    member.added_needs = () if ADAPTER in member.needs.values() else (ADAPTER,)
    member.renamed_symbols |= adapted_names(torch_cpu)
    routines = (torch_cpu.import_names & openblas.exports).difference(_COMPLEX_DOTS) | _CBLAS_DOTS
    if blas is None or blas_component is None:
        name = libraries.add(openblas, pytorch, openblas.path.name).name
        return LinkedBlas(name="openblas", libraries=(name,), symbols={name: tuple(sorted(routines))})

    _warn_of_thread_pool(blas)
    fortran = [read_elf(path) for path in tree.libraries("libgfortran*")]
    if fortran:
        libraries.stand_by["libgfortran.so.5"] = (fortran[0], pytorch)
    supplier = Supplier(blas_component, (*blas.folders, *system_folders(tree.arch)), strip=False)
    before = set(libraries.members)
    linked = [libraries.add(library, supplier) for library in blas.libraries]
    provided = linked + [m for name, m in libraries.members.items() if name not in before and m not in linked]
    offered = frozenset().union(*(each.elf.exports for each in provided))
    lacking = (routines | frozenset().union(*(each.elf.import_names for each in provided))) - offered

    fallback_symbols = lacking & openblas.exports
    if fallback_symbols:
        fallback = libraries.add(openblas, pytorch, openblas.path.name)
        # OpenBLAS calls itself through its exported names. Bound to another build of it, they crash.
        fallback.renamed_symbols = {name: f"torchpkg_fallback_{name}" for name in openblas.exports & offered}
        provided.append(fallback)
    # A self-built LAPACK often leaves the Fortran runtime for the program to bring.
    provided += [libraries.add(elf, pytorch, elf.path.name) for elf in fortran if lacking & elf.exports]
    return LinkedBlas(
        name=blas.name,
        libraries=tuple(dict.fromkeys(each.name for each in provided)),
        symbols=_who_serves(routines | fallback_symbols, provided),
        fallback_symbols=tuple(sorted(fallback_symbols)),
    )


def adapted_names(torch_cpu: Elf) -> dict[str, str]:
    return {name: f"torchpkg_{name}" for name in _COMPLEX_DOTS if name in torch_cpu.import_names}


def _add_edited(libraries: LibrarySet, torch_cpu: Elf, tree: RawTree, pytorch: Supplier) -> Member:
    libraries.redirects.update(tree.edits.needs)
    member = libraries.add(torch_cpu, pytorch, "libtorch_cpu.so")
    for old, new in tree.edits.needs.items():
        del libraries.redirects[old]  # a BLAS that the user brings may really need it
        libraries.add(read_elf(torch_cpu.path.with_name(new)), pytorch)
    member.renamed_symbols, member.unversioned = dict(tree.edits.renamed_symbols), tree.edits.unversioned
    return member


def fixed_blas_error(tree: RawTree) -> InputError:
    if tree.mkl:
        return InputError(
            f"This PyTorch for {tree.arch} has MKL linked in statically, so its BLAS cannot be exchanged.",
            "Leave --blas out to keep MKL.",
        )
    return InputError(
        "This PyTorch does not bundle the OpenBLAS that it links, as the official wheels do.",
        "Use an official wheel; an installed one needs its torch.libs folder beside it.",
    )


def _who_serves(routines: frozenset[str], members: list[Member]) -> dict[str, tuple[str, ...]]:
    served = {}
    for member in members:
        if own := routines & member.elf.exports:
            served[member.name] = tuple(sorted(own))
            routines -= own
    return served


def _has_thread_pool(elf: Elf) -> bool:
    return "pthread_create" in elf.import_names and not any(map(ANY_OPENMP.fullmatch, elf.needed))


def _warn_of_thread_pool(blas: Blas) -> None:
    for elf in filter(_has_thread_pool, blas.libraries):
        log.warning(
            "%s starts its own threads, which compete with libtorch's OpenMP ones. Its OpenMP build is faster.",
            elf.path.name,
        )


def write_adapter(libraries: Sequence[str], toolchain: Toolchain, lib: Path) -> None:
    needs = ["-L.", "-Wl,--no-as-needed", *(f"-l:{name}" for name in libraries)]
    link_small_library(lib / ADAPTER, toolchain, CPP / "blas/complex_dot.cpp", *needs)


def write_blas_first(libraries: Sequence[str], toolchain: Toolchain, root: Path) -> None:
    """An empty library for programs to link.

    The loader searches breadth first, and the provider is three steps from the program, so any nearer BLAS would
    take its calls. The libraries that an auxiliary filter names are searched in the filter's own place.
    """
    filters = [word for name in libraries for word in ("-Xlinker", f"--auxiliary={name}")]
    link_small_library(root / BLAS_FIRST, toolchain, "-x", "c++", os.devnull, *filters)
