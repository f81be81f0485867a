"""The set of libraries that goes into lib/: each one with everything that it needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.sdk.components import Component, component_of
from torchpkg.sdk.linkage import ANY_OPENMP, LLVM_OPENMP, OPENMP, SYSTEM_LIBRARY
from torchpkg.system.arch import Arch
from torchpkg.system.elf import Elf, find_library, read_elf
from torchpkg.system.library_search import names_loaded_late, private_folders

_WHERE_TO_PUT_IT = "For a BLAS, put that library beside it or on LD_LIBRARY_PATH. For PyTorch, use a whole wheel."


@dataclass(frozen=True)
class Supplier:
    """Where a group of libraries comes from, and where to look for what they need."""

    component: Component
    folders: tuple[Path, ...]
    strip: bool  # a user's own libraries keep their symbols
    owners: Mapping[Path, Component] = field(default_factory=dict)  # where they differ from `component`


@dataclass
class Member:
    """A library, and the edits that it gets on its way into the SDK."""

    elf: Elf
    name: str
    supplier: Supplier
    needs: dict[str, str | None] = field(default_factory=dict)  # a dependency's new name; None drops it
    added_needs: tuple[str, ...] = ()
    renamed_symbols: dict[str, str] = field(default_factory=dict)
    unversioned: tuple[str, ...] = ()  # imports that any version is to serve

    @property
    def component(self) -> Component:
        return component_of(self.elf.path, self.supplier.owners.get(self.elf.path.resolve(), self.supplier.component))


class LibrarySet:
    def __init__(self, arch: Arch, advice: str = _WHERE_TO_PUT_IT) -> None:
        self.arch = arch
        self._advice = advice  # for a library that is not found
        self.members: dict[str, Member] = {}
        # Libraries to use, where they suffice, for a dependency of that name instead of searching.
        self.stand_by: dict[str, tuple[Elf, Supplier]] = {}
        # Dependencies that are not followed, and what takes their place, if anything.
        self.redirects: dict[str, str | None] = {}

    def add(self, elf: Elf, supplier: Supplier, name: str | None = None) -> Member:
        for member in self.members.values():
            if member.elf.path.samefile(elf.path):
                return member
        name = name or Path(elf.soname or elf.path.name).name
        if name in self.members:
            raise InputError(
                f"Two different libraries are called {name}: {elf.path} and {self.members[name].elf.path}.",
                "Point --blas-root at a folder that holds one installation.",
            )
        member = self.members[name] = Member(elf, name, supplier)
        for needed in elf.needed:
            if not SYSTEM_LIBRARY.fullmatch(needed):
                member.needs[needed] = self._add_dependency(member, needed)
        if not supplier.strip and not ANY_OPENMP.fullmatch(name):
            self._add_late(member)
        return member

    def _add_late(self, member: Member) -> None:
        """What a vendor's library opens by name, from the vendor's own folders."""
        folders = private_folders([member.elf.path.parent, *member.elf.run_folders()])
        for name in names_loaded_late(member.elf):
            is_there = (
                name in self.members
                or name in self.redirects
                or SYSTEM_LIBRARY.fullmatch(name)
                or ANY_OPENMP.fullmatch(name)
            )
            if not is_there and (found := find_library(name, folders, self.arch)):
                self.add(found, member.supplier, name)

    def _add_dependency(self, member: Member, needed: str) -> str | None:
        name = Path(needed).name
        if name in self.redirects:
            return self.redirects[name]
        if ANY_OPENMP.fullmatch(name):
            return OPENMP
        # The wheels' libgfortran asks for zlib, which they lack, and calls nothing in it.
        if name == "libz.so.1" and all(s.library not in (None, needed) for s in member.elf.imports):
            return None
        if name in self.stand_by and member.elf.versions_from(needed) <= self.stand_by[name][0].versions_defined:
            elf, supplier = self.stand_by[name]
            return self.add(elf, supplier, elf.path.name).name
        return name if name in self.members else self.add(self._find(member, name), member.supplier, name).name

    def _find(self, member: Member, name: str) -> Elf:
        folders = list(dict.fromkeys([member.elf.path.parent, *member.supplier.folders, *member.elf.run_folders()]))
        found = find_library(name, folders, self.arch)
        if found is None:
            raise InputError(
                f"{member.elf.path.name} needs {name} for {self.arch}, which is in none of:\n"
                + "\n".join(f"  {folder}" for folder in folders),
                self._advice,
            )
        return found

    def add_openmp(self, runtimes: Sequence[tuple[Path, Supplier]]) -> None:
        """Add the one OpenMP runtime, under the name that `-fopenmp` links, so that consumers share it."""
        users = [(m, needed) for m in self.members.values() for needed, new in m.needs.items() if new == OPENMP]
        if not users:
            return
        # LLVM's runtime also speaks GCC's interface, but not the other way round.
        for member, needed in users:
            if LLVM_OPENMP.fullmatch(Path(needed).name):
                self.add(self._find(member, Path(needed).name), member.supplier, OPENMP)
                return
        wanted = {version for member, needed in users for version in member.elf.versions_from(needed)}
        # The newest serves the most consumers. A BLAS's own is the last resort: it may raise the glibc floor.
        candidates = sorted(((read_elf(p), s) for p, s in runtimes), key=lambda c: -len(c[0].versions_defined))
        candidates += [
            (elf, member.supplier)
            for member, needed in users
            if (elf := find_library(needed, member.supplier.folders, self.arch))
        ]
        for elf, supplier in candidates:
            if wanted <= elf.versions_defined:
                self.add(elf, supplier, OPENMP)
                return
        raise InputError(
            f"No libgomp at hand offers all of {', '.join(sorted(wanted))}.",
            "Put the libgomp.so.1 that the BLAS was built with beside it, or pass --toolchain pinned.",
        )
