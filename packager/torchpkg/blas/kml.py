"""Huawei's Kunpeng Math Library, in the layouts of BoostKit and HPCKit. docs/blas.md lists them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from torchpkg.blas.provider import Blas, BlasRequest, libraries_in, not_found, objection_to, search_roots
from torchpkg.errors import InputError
from torchpkg.system.arch import Arch
from torchpkg.system.cpus import VectorUnit
from torchpkg.system.distros import Version, parse_version
from torchpkg.system.elf import Elf

MARKER = "KBLASGetVersion"  # KAUST's CUDA library is also called libkblas

_FLAVOURS = ("gcc", "bisheng")
# Never `nolocking`: libtorch and KML's LAPACK call BLAS from several threads.
_THREADING = ("multi", "omp", "pthread", "locking")
# The kblas folders and the LAPACK folder of each variant. `sve` kblas is right at any vector length.
_FOLDERS: dict[VectorUnit, tuple[tuple[str, ...], str]] = {
    "sme": (("sme", "matrix"), "sve512"),
    "sve512": (("sve",), "sve512"),
    "sve": (("sve",), "sve"),
    "neon": (("neon",), "neon"),
}
# What a CPU can run, best first. LAPACK built for another vector length gives wrong numbers silently.
_RUNS: dict[VectorUnit, tuple[VectorUnit, ...]] = {
    "sme": ("sme", "sve512", "neon"),
    "sve512": ("sve512", "neon"),
    "sve": ("sve", "neon"),
    "neon": ("neon",),
}
_LIB_PATTERNS = (
    *(f"{prefix}lib" for prefix in ("", "kml/", "usr/local/kml/", "gcc/", "bisheng/")),
    *(f"{prefix}kml/*/lib" for prefix in ("", "*/", "HPCKit/*/", "opt/HPCKit/*/")),
    *(
        f"{prefix}{flavour}lib"
        for prefix in ("", "KunpengHPCKit-kml*/", "package/KunpengHPCKit-kml*/", "*/package/KunpengHPCKit-kml*/")
        for flavour in _FLAVOURS
    ),
)
_ADVICE = (
    "KML is part of Huawei's HPCKit, a free download from hikunpeng.com. Install or unpack it, then pass "
    "--blas-root DIR or set KMLROOT. Without KML, use --blas openblas."
)


@dataclass(frozen=True)
class _Installation:
    lib: Path

    @property
    def flavour(self) -> str:
        return "bisheng" if "bisheng" in (self.lib.name.removesuffix("lib"), self.lib.parent.name) else "gcc"

    @property
    def has_variants(self) -> bool:
        return any(self.lib.glob("*/kblas"))

    @property
    def rank(self) -> tuple[bool, Version]:
        near = self.lib.parts[-4:]
        version = next((parse_version(part) for part in reversed(near) if re.search(r"\d\d\.\d+\.", part)), ())
        # Releases named by date, such as 25.3.30, came before that year's 25.1.0.
        return "latest" in near, version[:1] if version[2:3] == (30,) else version

    def kblas(self, unit: VectorUnit) -> Iterator[Elf]:
        folders = _FOLDERS[unit][0] if self.has_variants else ("",) if unit == "neon" else ()
        for folder in folders:
            for threading in _THREADING:
                yield from libraries_in(self.lib / folder / "kblas" / threading, "libkblas*.so*")

    def describe(self, kblas: Elf, unit: VectorUnit) -> Blas:
        # Beside variant folders, a klapack_full in lib/ can be a build for any vector length.
        own = self.lib / _FOLDERS[unit][1] if self.has_variants else self.lib
        folders = [own, self.lib / "noarch", self.lib]
        lapack = libraries_in(own, "libklapack_full.so*")[:1]
        service = [elf for folder in folders for elf in libraries_in(folder, "libkservice.so*")][:1]
        for release in self.lib.parents[:3]:
            compiler = release / "compiler" / self.flavour
            if compiler.is_dir():
                folders += [compiler / "lib64", compiler / "lib", *sorted(compiler.glob("lib/aarch64*"))]
        return Blas(
            name="kml",
            libraries=(*lapack, *(service if lapack else ()), kblas),
            root=self.lib.parent,
            folders=tuple(folders),
            variant=f"{unit}-{self.flavour}",
            vector_unit=None if unit == "neon" else unit,
            cpu_features=_dot_products_in(kblas),
        )


def _dot_products_in(kblas: Elf) -> tuple[str, ...]:
    """Even the neon build is reported to use SDOT, which every Kunpeng has and an ARMv8.0 CPU lacks."""
    from torchpkg.system.instructions import uses_of_extensions  # NumPy is slow to import

    return tuple(use.extension for use in uses_of_extensions(kblas, ["asimddp"]))


def _parse_variant(variant: str | None) -> tuple[VectorUnit | None, str | None]:
    words = re.split(r"[-,/]", variant.lower().replace("matrix", "sme")) if variant else []
    units = [cast(VectorUnit, word) for word in words if word in _FOLDERS]
    flavours = [word for word in words if word in _FLAVOURS]
    if len(units) > 1 or len(flavours) > 1 or len(units) + len(flavours) < len(words):
        raise InputError(
            f"--blas-variant {variant} is not one of KML's builds.",
            "Give neon, sve, sve512 or sme; gcc or bisheng; or one of each, as in sve-bisheng.",
        )
    return next(iter(units), None), next(iter(flavours), None)


def _installations(root: Path) -> list[_Installation]:
    libs = [root, *(lib for pattern in _LIB_PATTERNS for lib in sorted(root.glob(pattern)))]
    found = [_Installation(lib) for lib in libs if (lib / "kblas").is_dir() or _Installation(lib).has_variants]
    # The wheels are GCC builds, so the gcc flavour shares their runtimes.
    return sorted(found, key=lambda each: (each.rank, each.flavour == "gcc"), reverse=True)


def find(request: BlasRequest) -> Blas:
    if request.arch is not Arch.ARM64:
        raise InputError(f"KML exists only for arm64, not for {request.arch}.", "Leave --blas out.")
    asked_unit, flavour = _parse_variant(request.variant)
    usual = ["/usr/local/kml", "/opt/HPCKit", "/usr/local/HPCKit", "/opt/kml", "~/HPCKit"]
    roots = search_roots(request, ("KMLROOT", "KML_ROOT"), [Path(root).expanduser() for root in usual])
    rejected = []
    for installation in (each for root in roots for each in _installations(root)):
        units = (asked_unit,) if asked_unit else _RUNS[request.vector_unit]
        for unit in units if flavour in (None, installation.flavour) else ():
            for kblas in installation.kblas(unit):
                objection = objection_to(kblas, request.arch, "KML", MARKER)
                if objection is None:
                    return installation.describe(kblas, unit)
                rejected.append(objection)
        builds = sorted(
            str(p.relative_to(installation.lib)) for g in ("kblas/*", "*/kblas/*") for p in installation.lib.glob(g)
        )
        rejected.append(f"{installation.lib} ({installation.flavour}) has only: {', '.join(builds) or 'nothing'}.")
    what = f"A thread-safe {request.variant or request.vector_unit} build of KML" if rejected else "KML"
    raise not_found(what, roots, rejected, _ADVICE)
