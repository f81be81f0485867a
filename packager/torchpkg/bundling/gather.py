"""Follows what the user's files need, as the loader would: into the SDK, or to further files of the user's."""

import filecmp
from collections import deque
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from torchpkg.bundling.named import Named, two_of_one_name
from torchpkg.bundling.sdk_part import SdkPart
from torchpkg.bundling.spec import BundleSpec
from torchpkg.errors import InputError
from torchpkg.runner.plans import is_standalone_plan
from torchpkg.sdk.folder import CXX_RUNTIME, Sdk
from torchpkg.sdk.linkage import SYSTEM_LIBRARY
from torchpkg.system.elf import Elf, find_library, is_elf, read_elf
from torchpkg.system.library_search import names_loaded_late, private_folders, system_folders

_LIBSTDCXX = Path(CXX_RUNTIME).name


@dataclass(eq=False)
class OwnFile:
    """A program or a library that is not the SDK's."""

    elf: Elf
    place: str  # in the bundle
    folders: tuple[Path, ...]  # its run path, and those of the files that load it
    is_opened_by_name: bool
    needs: dict[str, "OwnFile | str | None"] = field(default_factory=dict)  # None drops a dependency
    other_places: set[str] = field(default_factory=set)  # further names that it is opened by, which become links


class Contents:
    def __init__(self, named: Named, sdk: Sdk, spec: BundleSpec) -> None:
        self.from_sdk = SdkPart(sdk)
        self.own: list[OwnFile] = []
        self.excluded: set[str] = set()
        self._sdk, self._spec, self._arch = sdk, spec, sdk.manifest.arch
        self._given = [Path(folder).absolute() for folder in spec.lib_dirs]
        self._system = system_folders(self._arch)
        self._pending: deque[OwnFile] = deque()

        if named.runner:
            self.from_sdk.take_runner(libtorch=not (spec.trim_to and all(map(is_standalone_plan, spec.trim_to))))
        for elf in named.programs:
            self._add(elf, f"bin/{elf.path.name}", (), by_name=True)
        for elf in named.libraries:
            if elf.path.name != _LIBSTDCXX and not self._is_provided(elf):
                self._add(elf, f"lib/{elf.path.name}", (), by_name=True)
        while self._pending:
            self._follow(self._pending.popleft())
        self._choose_libstdcxx([elf for elf in named.libraries if elf.path.name == _LIBSTDCXX])

    def _is_provided(self, added: Elf) -> bool:
        if SYSTEM_LIBRARY.fullmatch(added.soname or added.path.name):
            raise InputError(f"--add {added.path}: it must be the target's own.", "Leave it out.")
        name = self.from_sdk.library_called(added.path.name)
        if name and not filecmp.cmp(added.path, self._sdk.path / name, shallow=False):
            raise two_of_one_name(added.path, self._sdk.path / name)
        return self.from_sdk.take_library(added.path.name)

    def _add(self, elf: Elf, place: str, inherited: tuple[Path, ...], *, by_name: bool) -> OwnFile:
        if elf.arch is not self._arch:
            raise InputError(
                f"{elf.path} is for {elf.arch_name}, but the SDK {self._sdk.path} is for {self._arch}.",
                "Name its SDK with --sdk, or build it with the toolchain file that `torchpkg toolchain` prints.",
            )
        if elf.is_program and Path(elf.interpreter or self._arch.loader).name != self._arch.loader:
            raise InputError(
                f"{elf.path} starts with {elf.interpreter}, but libtorch needs glibc.", "Build it for glibc."
            )
        for file in self.own:
            if place in (file.place, *file.other_places):
                if not filecmp.cmp(file.elf.path, elf.path, shallow=False):
                    raise two_of_one_name(file.elf.path, elf.path)
                file.is_opened_by_name |= by_name
                return file
        # One copy serves all names of a library, or its variables would exist twice.
        for file in self.own if not elf.is_program else ():
            if file.elf.path.samefile(elf.path):
                if by_name and file.is_opened_by_name:
                    file.other_places.add(place)
                elif by_name:
                    file.place, file.is_opened_by_name = place, True
                return file
        folders = (*read_elf(elf.path.resolve()).run_folders(), *elf.run_folders(), *inherited)
        self.own.append(OwnFile(elf, place, tuple(dict.fromkeys(folders)), by_name))
        self._pending.append(self.own[-1])
        return self.own[-1]

    def _follow(self, file: OwnFile) -> None:
        for needed in file.elf.needed:
            file.needs[needed] = self._provide(file, needed)
        self.from_sdk.take_for_calls(file.elf.import_names)
        near = private_folders([*file.folders, file.elf.path.parent, *self._given])
        for name in names_loaded_late(file.elf):
            if SYSTEM_LIBRARY.fullmatch(name) or self._is_excluded(name) or self.from_sdk.take_library(name, late=True):
                continue
            if found := find_library(name, near, self._arch):
                self._add(found, f"lib/{name}", file.folders, by_name=True)

    def _provide(self, file: OwnFile, needed: str) -> OwnFile | str | None:
        name = Path(needed).name
        if SYSTEM_LIBRARY.fullmatch(name) or self.from_sdk.take_library(name):
            return name
        if name == "libtorch_python.so":  # PyTorch's extension builder links it, used or not
            return None
        if self._is_excluded(name):
            self.excluded.add(name)
            return name
        for other in self.own:
            if other.is_opened_by_name and not other.elf.is_program and name in (other.elf.soname, other.elf.path.name):
                return other
        named = [Path(needed).absolute().parent] if "/" in needed else []
        folders = list(dict.fromkeys([*named, *file.folders, *self._given, file.elf.path.parent, *self._system]))
        found = find_library(name, folders, self._arch)
        if found is None:
            raise InputError(
                f"{file.elf.path} needs {name} for {self._arch}, which is in none of:\n"
                + "\n".join(f"  {folder}" for folder in folders if folder.is_dir()),
                f"Name its folder with --lib-dir DIR or, if the target has its own, pass --exclude {name}.",
            )
        return self._add(found, f"lib/{name}", file.folders, by_name=False)

    def _is_excluded(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self._spec.exclude)

    def _choose_libstdcxx(self, added: list[Elf]) -> None:
        """A process has one. Where none at hand serves every file, it is the target's."""
        users = [*(file.elf for file in self.own), *self.from_sdk.binaries()]
        wanted = {version for elf in users for version in elf.versions_from(_LIBSTDCXX)}
        folders = [*private_folders(folder for file in self.own for folder in file.folders), *self._given]
        paths = [self._sdk.path / CXX_RUNTIME, *(folder / _LIBSTDCXX for folder in folders)]
        for elf in (*added, *(read_elf(path) for path in paths if is_elf(path))) if wanted else ():
            if elf.arch is self._arch and wanted <= elf.versions_defined:
                if elf.path == paths[0]:
                    self.from_sdk.files.add(CXX_RUNTIME)
                else:
                    self._add(elf, CXX_RUNTIME, (), by_name=True)
                return
