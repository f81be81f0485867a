"""What a provider is asked, what it answers, and the searching that providers share."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system.arch import Arch
from torchpkg.system.cpus import VectorUnit
from torchpkg.system.elf import Elf, is_elf, read_elf


@dataclass(frozen=True, kw_only=True)
class BlasRequest:
    arch: Arch
    root: Path | None = None
    variant: str | None = None
    vector_unit: VectorUnit = "neon"  # of the CPU that the SDK is for


@dataclass(frozen=True, kw_only=True)
class Blas:
    name: str
    libraries: tuple[Elf, ...]  # in link order
    root: Path  # of the installation, where its licence may be
    folders: tuple[Path, ...] = ()  # where their dependencies may be
    variant: str | None = None
    # What they need beyond the architecture's baseline. With "sme", the runner leaves its large fp32 products to them.
    vector_unit: VectorUnit | None = None
    cpu_features: tuple[str, ...] = ()  # other extensions that they use


def search_roots(request: BlasRequest, variables: Sequence[str], usual: Iterable[Path]) -> list[Path]:
    """A root that the user named is the only one searched: another installation is not what was asked for."""
    if request.root is not None:
        return [request.root]
    named = [Path(value).absolute() for name in variables if (value := os.environ.get(name))]
    return named or list(usual)


def libraries_in(folder: Path, pattern: str) -> list[Elf]:
    """Dangling links, which an unpacked RPM has, and linker scripts are passed over."""
    return [read_elf(path) for path in sorted(folder.glob(pattern)) if is_elf(path)]


def not_found(what: str, roots: Iterable[Path], rejected: Iterable[str], advice: str) -> InputError:
    lines = [f"{what} was not found. Looked under:", *(f"  {root}" for root in roots)]
    return InputError("\n".join([*lines, *dict.fromkeys(rejected)]), advice)


def objection_to(elf: Elf, arch: Arch, title: str, marker: str) -> str | None:
    """Why a file is not the library that its name promises. `marker` is a symbol that only that one has."""
    if elf.arch is not arch:
        return f"{elf.path} is for {elf.arch_name}, not {arch}."
    if marker not in elf.exports:
        return f"{elf.path} is not {title}: it lacks {marker}."
    if "sgemm_" not in elf.exports:
        return f"{elf.path} has no Fortran BLAS interface with 32-bit integers: it lacks sgemm_."
    return None


@dataclass(frozen=True, kw_only=True)
class SingleLibrary:
    """A provider that is one file, in a conventional prefix."""

    name: str
    title: str
    marker: str
    patterns: tuple[str, ...]  # the preferred one first
    variables: tuple[str, ...]
    advice: str

    def find(self, request: BlasRequest, usual: Iterable[Path]) -> Blas:
        roots = search_roots(request, self.variables, usual)
        triplet = f"{request.arch.machine}-linux-gnu"
        rejected = []
        for root in roots:
            folders = [
                root / name for name in ("", "lib", "lib64", f"lib/{triplet}", f"usr/lib/{triplet}", "usr/lib64")
            ]
            for elf in (e for pattern in self.patterns for folder in folders for e in libraries_in(folder, pattern)):
                objection = objection_to(elf, request.arch, self.title, self.marker)
                if objection is None:
                    return Blas(name=self.name, libraries=(elf,), root=root, folders=tuple(folders))
                rejected.append(objection)
        raise not_found(f"{self.title} for {request.arch}", roots, rejected, self.advice)
