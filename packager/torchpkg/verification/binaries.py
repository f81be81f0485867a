"""Checks on an SDK's programs and libraries, made by reading them."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from torchpkg.sdk.folder import LIBTORCH, RUNNER_LIBRARY, RUNNER_PROGRAM, Sdk
from torchpkg.sdk.linkage import ANY_OPENMP, OPENMP, SYSTEM_LIBRARY, Linkage, uses_cxx11_abi
from torchpkg.system.distros import DISTROS, Version, format_version, parse_version
from torchpkg.verification.report import REBUILD, Failure

_ESSENTIAL = ("lib/libtorch.so", LIBTORCH, "lib/libc10.so", RUNNER_LIBRARY, RUNNER_PROGRAM)
_PINNED = 'The compiler of `cmake --toolchain "$(torchpkg toolchain --pinned)"` needs only glibc 2.17.'
# Other unversioned symbols may be glibc's, which only a run can tell.
_BLAS_SYMBOL = re.compile(r"(cblas_|torchpkg_|_gfortran_)\w+|[a-z][a-z0-9_]*[a-z0-9]_")


def check_architecture(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    for name in linkage.unreadable:
        yield Failure(name, "is not a sound ELF file")
    for name, elf in linkage.binaries.items():
        if elf.arch is not sdk.manifest.arch:
            yield Failure(name, f"is for {elf.arch_name}, not {sdk.manifest.arch}")


def check_dependencies(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    bundle, kind = sdk.manifest.bundle, sdk.manifest.kind
    for name in bundle.programs if bundle else _ESSENTIAL:
        if name not in linkage.binaries:
            yield Failure(name, "is missing or is not an ELF file")
    for name, elf in linkage.binaries.items():
        for needed in elf.needed:
            library = linkage.resolve(elf, needed)
            if library is None and not SYSTEM_LIBRARY.fullmatch(needed) and not (bundle and needed in bundle.excluded):
                yield Failure(name, f"needs {needed}, which it cannot find in the {kind}")
            elif library and (missing := elf.versions_from(needed) - library.versions_defined):
                cure = f"Build it against that {needed}. {_PINNED}" if name in sdk.manifest.own_files else REBUILD
                yield Failure(name, f"needs {', '.join(sorted(missing))}, which the {kind}'s {needed} lacks", cure)


def check_blas_symbols(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    offered = frozenset().union(*(elf.exports for elf in linkage.binaries.values()))
    for name, elf in linkage.binaries.items():
        unversioned = (symbol.name for symbol in elf.imports if symbol.library is None)
        if missing := sorted(s for s in unversioned if s not in offered and _BLAS_SYMBOL.fullmatch(s)):
            yield Failure(
                name, f"calls {', '.join(missing[:5])}, which nothing in the SDK defines", "Build with a complete BLAS."
            )


def check_run_paths(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    for name, elf in linkage.binaries.items():
        for run_path, folder in zip(elf.run_paths, elf.run_folders(), strict=True):
            if not re.match(r"\$(ORIGIN|\{ORIGIN\})(/|$)", run_path):
                yield Failure(name, f"has the run path {run_path!r}, which does not start with $ORIGIN")
            elif not Path(os.path.normpath(folder)).is_relative_to(sdk.path):
                yield Failure(name, f"has the run path {run_path!r}, which leaves the {sdk.manifest.kind}")


def check_alignment(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    page_size = sdk.manifest.arch.page_size
    for name, elf in linkage.binaries.items():
        if not all(segment.loads_on(page_size) for segment in elf.segments):
            yield Failure(
                name,
                f"cannot be loaded on a kernel with {page_size // 1024}K pages",
                f"Link it with -Wl,-z,max-page-size={page_size}, then make the {sdk.manifest.kind} again.",
            )


def check_no_python(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    for name, elf in linkage.binaries.items():
        names = (Path(name).name, *elf.needed)
        if any(re.match(r"lib(torch_)?python", each) for each in names) or any(
            re.match(r"_?Py[A-Z_]", symbol) for symbol in elf.import_names
        ):
            yield Failure(name, "is part of Python, or needs it")


def check_openmp(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    for name, elf in linkage.binaries.items():
        is_runtime = ANY_OPENMP.fullmatch(Path(name).name) or {"GOMP_parallel", "__kmpc_fork_call"} & elf.exports
        if is_runtime and name != f"lib/{OPENMP}":
            yield Failure(name, f"is an OpenMP runtime other than lib/{OPENMP}, the one that -fopenmp shares")
        for needed in elf.needed:
            if ANY_OPENMP.fullmatch(needed) and needed != OPENMP:
                yield Failure(name, f"needs {needed}, a second OpenMP runtime beside {OPENMP}")


def check_string_abi(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    c10 = linkage.binaries.get("lib/libc10.so")
    if c10 and uses_cxx11_abi(c10) != sdk.manifest.cxx11_abi:
        yield Failure("lib/libc10.so", f"does not have the manifest's string ABI (cxx11_abi: {sdk.manifest.cxx11_abi})")


def check_floors(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    stated = {"GLIBC": sdk.manifest.glibc_floor, "GLIBCXX": sdk.manifest.libstdcxx_floor}
    newest = {family: parse_version(version) for family, version in stated.items()}
    return _too_new(linkage, newest, "the manifest states", lambda name: REBUILD)


def check_target(target: str, sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    def cure(name: str) -> str:
        if name in sdk.manifest.own_files:
            return f"Take that file from {target}, or build it there or with an SDK of the pinned toolchain. {_PINNED}"
        return "Build with --torch 2.5.1, --toolchain pinned, and a BLAS that was compiled for that system."

    return _too_new(linkage, DISTROS[target].newest_versions, f"{target} has", cure)


def _too_new(
    linkage: Linkage, newest: Mapping[str, Version], who: str, cure: Callable[[str], str]
) -> Iterator[Failure]:
    for need in linkage.system_needs():
        if need.family in newest and need.version > newest[need.family]:
            symbols = f" for {', '.join(need.symbols[:5])}" if need.symbols else ""
            yield Failure(
                need.file,
                f"needs {need.family}_{format_version(need.version)}{symbols}, "
                f"but {who} {format_version(newest[need.family])}",
                cure(need.file),
            )
