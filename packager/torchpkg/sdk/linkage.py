"""How the programs and libraries of an SDK depend on each other and on the system."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system.distros import Version, format_version, glibcxx_with, parse_version
from torchpkg.system.elf import Elf, is_elf, read_elf
from torchpkg.system.files import list_files

OPENMP = "libgomp.so.1"
ANY_OPENMP = re.compile(r"lib(gomp|omp|iomp5)(-[0-9a-f]+)?\.so[.0-9]*")
LLVM_OPENMP = re.compile(r"lib(omp|iomp5)(-[0-9a-f]+)?\.so[.0-9]*")

# glibc, libstdc++ and libgcc: all that an SDK takes from the machine it runs on.
SYSTEM_LIBRARY = re.compile(r"(lib(c|m|mvec|dl|rt|pthread|util|resolv|anl|stdc\+\+|gcc_s)|ld-linux-[\w-]+)\.so\.\d")
_NAMED_VERSIONS = {"GLIBC_ABI_DT_RELR": "GLIBC_2.36"}  # packed relocations


@dataclass(frozen=True)
class SystemNeed:
    """A symbol version, such as GLIBC_2.28, that a file asks of the system."""

    file: str
    family: str
    version: Version
    symbols: tuple[str, ...]


class Linkage:
    def __init__(self, root: Path, folders: Sequence[str] = ("bin", "lib")) -> None:
        self.root = root
        self.binaries: dict[str, Elf] = {}
        self.unreadable: list[str] = []
        for name in (f"{folder}/{name}" for folder in folders for name in list_files(root / folder)):
            if is_elf(root / name) or re.search(r"\.so[.0-9]*$", name):
                try:
                    self.binaries[name] = read_elf(root / name)
                except (InputError, OSError):
                    self.unreadable.append(name)

    def resolve(self, elf: Elf, needed: str) -> Elf | None:
        """The library of the SDK that the loader would find. What the host has installed never counts."""
        name = self.name_of(elf, needed)
        return self.binaries[name] if name else None

    def name_of(self, elf: Elf, needed: str) -> str | None:
        names = (os.path.relpath(folder / needed, self.root) for folder in elf.run_folders())
        return next((name for name in names if name in self.binaries), None)

    def system_needs(self) -> Iterator[SystemNeed]:
        for name, elf in self.binaries.items():
            for library, version in elf.versions_needed.values():
                match = re.fullmatch(r"([A-Z]+)_([0-9.]+)", _NAMED_VERSIONS.get(version, version))
                if match and SYSTEM_LIBRARY.fullmatch(library) and not self.resolve(elf, library):
                    symbols = tuple(s.name for s in elf.imports if (s.library, s.version) == (library, version))
                    yield SystemNeed(name, match[1], parse_version(match[2]), symbols)

    def floors(self) -> tuple[str, str]:
        """The oldest glibc, and the oldest GLIBCXX version of libstdc++, that the SDK runs on."""
        needs = list(self.system_needs())
        glibc = max((need.version for need in needs if need.family == "GLIBC"), default=(2, 17))
        glibcxx = [need.version for need in needs if need.family == "GLIBCXX"]
        glibcxx += [glibcxx_with(need.version) for need in needs if need.family == "CXXABI"]
        return format_version(glibc), format_version(max(glibcxx, default=(3, 4)))


def uses_cxx11_abi(c10: Elf) -> bool:
    """The string ABI, as the constructors of c10::Error spell std::string."""
    return any(name.startswith("_ZN3c105ErrorC") and "__cxx11" in name for name in c10.exports)
