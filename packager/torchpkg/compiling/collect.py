"""A raw tree from a finished compile."""

import os
import shutil
from pathlib import Path

from torchpkg.compiling.acl import acl_digest, acl_folders
from torchpkg.compiling.compilers import TRIPLET
from torchpkg.compiling.options import as_switch
from torchpkg.compiling.run import Configured
from torchpkg.compiling.submodules import needed_submodules
from torchpkg.origins.installed import read_installed
from torchpkg.origins.openblas import WHEEL_OPENBLAS
from torchpkg.sdk.linkage import ANY_OPENMP, SYSTEM_LIBRARY
from torchpkg.sdk.manifest import Compiled
from torchpkg.sdk.raw_tree import RawTree
from torchpkg.system.arch import Arch
from torchpkg.system.elf import find_library, read_elf
from torchpkg.system.files import digest_of

# PyTorch's public headers include these, and its own build would have installed them.
_DEBIAN_HEADERS = ("cpuinfo.h", f"{TRIPLET}/sleef.h", "fmt")
_RUNTIMES = ("libomp.so", "libgomp.so.1", "libatomic.so.1")


def collect(ready: Configured, folder: Path) -> RawTree:
    recipe, debian, compiler = ready.recipe, ready.debian, ready.compiler
    installed, source = recipe.folder / "install", recipe.folder / "source"
    for name in ("include", "share/cmake"):
        shutil.copytree(installed / name, folder / name)
    (folder / "lib").mkdir()
    for library in (installed / "lib").glob("*.so*"):
        (folder / "lib" / library.name).write_bytes(without_compiler_path(library.read_bytes(), compiler.cxx))
    if (macros := folder / "include/caffe2/core/macros.h").exists():
        macros.write_bytes(macros.read_bytes().replace(bytes(compiler.cxx), os.fsencode(compiler.cxx.name)))

    folders = [folder / "lib", ready.openblas.parent, *(acl_folders(recipe.acl) if recipe.acl else ())]
    licenses = {name: source / name for name in ("LICENSE", "NOTICE") if (source / name).is_file()}
    if debian:
        for name in _DEBIAN_HEADERS:
            header = debian.sysroot / "usr/include" / name
            (shutil.copytree if header.is_dir() else shutil.copyfile)(header, folder / "include" / header.name)
        licenses |= debian.notices()
        owners = debian.owners()
        package = debian.packages["pytorch"]
        described, digest = f"{recipe.source} {package.version}", package.sha256
    else:
        folders += [found.parent for name in _RUNTIMES if (found := compiler.library(name))]
        licenses |= _submodule_licenses(source, ready.options)
        owners = {path.resolve(): WHEEL_OPENBLAS for path in ready.openblas.parent.iterdir()}
        described, digest = str(recipe.source), ready.revision
    is_commit = recipe.source.kind == "git"
    return read_installed(
        folder,
        "The compile",
        origin="source",
        source=f"{described} ({digest})" if is_commit else described,
        sha256=None if is_commit else digest,
        arch=Arch.ARM64,
        library_folders=tuple(dict.fromkeys(folders)),
        licenses=licenses,
        owners=owners,
        unused_libraries=_unused_libraries(folders),
        compiled=Compiled(
            source=recipe.source.kind,
            compiler=str(compiler),
            cpu=recipe.cpu,
            cpu_flags=compiler.cpu_flags,
            cpu_features=compiler.cpu_features,
            switches={name: on for name, value in ready.options.items() if (on := as_switch(value)) is not None},
            defines=digest_of(recipe.defines) if recipe.defines else None,
            acl=acl_digest(recipe.acl) if recipe.acl else None,
        ),
    )


def without_compiler_path(library: bytes, compiler: Path) -> bytes:
    """at::show_config() names the compiler by its path, which is often in the builder's home."""
    path = bytes(compiler)
    return library.replace(path + b"\0", os.fsencode(compiler.name).rjust(len(path)) + b"\0")


def _submodule_licenses(source: Path, options: dict[str, str]) -> dict[str, Path]:
    return {
        str(path.relative_to(source)): path
        for name in needed_submodules(source, options)
        for pattern in ("LICENSE*", "COPYING*", "NOTICE*")
        for path in (source / name).glob(pattern)
        if path.is_file() and path.stat().st_size
    }


def _unused_libraries(folders: list[Path]) -> frozenset[str]:
    """PyTorch links with --no-as-needed. Debian's would bring an HTTP library, and OpenSSL with it, for nothing."""
    ours = [read_elf(folders[0] / f"lib{name}.so") for name in ("c10", "torch_cpu", "torch")]
    imported = frozenset().union(*(elf.import_names for elf in ours))
    needed = {name for elf in ours for name in elf.needed}
    return frozenset(
        name
        for name in needed
        if not (SYSTEM_LIBRARY.fullmatch(name) or ANY_OPENMP.fullmatch(name))
        and (library := find_library(name, folders[1:], Arch.ARM64))
        and not library.exports & imported
    )
