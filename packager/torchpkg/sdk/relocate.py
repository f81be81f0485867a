"""Copies a set of libraries into lib/, editing each library to find the others beside itself."""

import shutil
from pathlib import Path

from torchpkg.sdk.library_set import LibrarySet, Member
from torchpkg.system.patcher import Patcher
from torchpkg.system.toolchain import Toolchain


def write_libraries(libraries: LibrarySet, toolchain: Toolchain, lib: Path, run_path: str = "$ORIGIN") -> None:
    lib.mkdir(parents=True, exist_ok=True)
    for member in libraries.members.values():
        # Strip first: it misplaces the segments that patchelf adds.
        if member.supplier.strip:
            toolchain.strip(member.elf.path, lib / member.name)
        else:
            shutil.copyfile(member.elf.path, lib / member.name)
        _edit(member, Patcher(lib / member.name, libraries.arch), run_path)


def _edit(member: Member, patcher: Patcher, run_path: str) -> None:
    if member.unversioned:
        patcher.clear_symbol_versions(member.unversioned)
    if member.renamed_symbols:
        patcher.rename_symbols(member.renamed_symbols)
    for old, new in member.needs.items():
        if new is None:
            patcher.remove_needed(old)
        elif new != old:
            patcher.replace_needed(old, new)
    for name in member.added_needs:
        patcher.add_needed(name)
    if member.elf.soname != member.name:
        patcher.set_soname(member.name)
    patcher.set_run_path(run_path)
