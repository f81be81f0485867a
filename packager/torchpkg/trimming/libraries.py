"""Puts relinked libraries in the place of those in a copy of an SDK."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from torchpkg.blas.link import ADAPTER, adapted_names
from torchpkg.compiling.collect import without_compiler_path
from torchpkg.compiling.record import code_digest
from torchpkg.sdk.linkage import ANY_OPENMP, OPENMP, SYSTEM_LIBRARY
from torchpkg.sdk.manifest import Manifest
from torchpkg.system.elf import Elf, read_elf
from torchpkg.system.patcher import Patcher
from torchpkg.system.toolchain import Toolchain
from torchpkg.trimming.commands import Commands
from torchpkg.trimming.relink import link_tightly


def replace_libtorch(whole: Elf, linked: Path, own: Iterable[Elf], commands: Commands, toolchain: Toolchain) -> None:
    """With the edits that `whole` got on its way into the SDK."""
    linked.write_bytes(without_compiler_path(linked.read_bytes(), Path(commands.link[0])))
    elf = read_elf(linked)
    patcher = _replace(whole, linked, toolchain)
    if renamed := adapted_names(elf):
        patcher.rename_symbols(renamed)
    for name in elf.needed:
        if (new := OPENMP if ANY_OPENMP.fullmatch(name) else ADAPTER if "openblas" in name else name) != name:
            patcher.replace_needed(name, new)
    # A user's library may reach one of these only through libtorch.
    imports = frozenset().union(*(each.import_names for each in own))
    for name in sorted(set(whole.needed).difference(read_elf(whole.path).needed)):
        if not SYSTEM_LIBRARY.fullmatch(name) and imports & read_elf(whole.path.with_name(name)).exports:
            patcher.add_needed(name)


def release_libraries(front: Path, whole: Elf, toolchain: Toolchain) -> None:
    """libtorch.so has no code, yet needs some of the libraries that `whole` did."""
    dropped = set(whole.needed).difference(read_elf(whole.path).needed).intersection(read_elf(front).needed)
    content = front.read_bytes()
    front.unlink()  # it may be a hard link to the SDK's
    front.write_bytes(content)
    for name in sorted(dropped):
        Patcher(front, toolchain.arch).remove_needed(name)


def openblas_archive(lib: Path, manifest: Manifest, commands: Commands) -> tuple[Elf, Path] | None:
    """The SDK's BLAS and the objects that it was linked from, where the compile has those."""
    linked = next((Path(word).resolve() for word in commands.link if Path(word).name.startswith("libopenblas")), None)
    if linked is None or len(manifest.blas_symbols) != 1 or manifest.blas_fallback_symbols:
        return None
    whole, archive = lib / next(iter(manifest.blas_symbols)), linked.with_name("libopenblas.a")
    return (read_elf(whole), archive) if archive.exists() and code_digest(whole) == code_digest(linked) else None


def replace_openblas(
    whole: Elf, archive: Path, named: frozenset[str], linked: Path, commands: Commands, toolchain: Toolchain
) -> None:
    exports = sorted(named & whole.exports)
    needs = [path for name in whole.needed if (path := whole.path.with_name(name)).exists()]
    arguments = [
        *takewhile(lambda word: word not in commands.sources, commands.link[1:]),
        f"-Wl,-soname,{whole.soname}",
    ]
    arguments += [*(f"-Wl,--undefined={name}" for name in exports), str(archive), *map(str, needs), "-lm"]
    # Its kernels are compiled once for each CPU, often to the same code, and it compares no function's address.
    link_tightly(commands, [*arguments, "-Wl,--no-undefined"], exports, linked, folding="all")
    _replace(whole, linked, toolchain)


def _replace(old: Elf, new: Path, toolchain: Toolchain) -> Patcher:
    old.path.unlink()  # it may be a hard link to the SDK's
    toolchain.strip(new, old.path)
    patcher = Patcher(old.path, toolchain.arch)
    patcher.set_run_path(":".join(old.run_paths) or "$ORIGIN")  # it may lead to the SDK's own libstdc++
    return patcher
