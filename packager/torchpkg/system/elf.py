"""What an ELF file needs and offers, learnt by reading it and never by loading it."""

import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

from torchpkg.errors import InputError
from torchpkg.system.arch import Arch

_ARCHES = {"EM_AARCH64": Arch.ARM64, "EM_X86_64": Arch.X86_64}
_STB_LOCAL, _STB_WEAK = 0, 2
_DF_1_PIE = 0x08000000


@dataclass(frozen=True)
class Segment:
    offset: int
    address: int
    alignment: int

    def loads_on(self, page_size: int) -> bool:
        return self.alignment >= page_size and (self.address - self.offset) % page_size == 0


@dataclass(frozen=True)
class Import:
    """A symbol that must be found elsewhere. A versioned one also names its library."""

    name: str
    library: str | None = None
    version: str | None = None


@dataclass(frozen=True)
class Elf:
    path: Path
    machine: str
    soname: str | None
    interpreter: str | None
    is_program: bool
    needed: tuple[str, ...]
    run_paths: tuple[str, ...]
    segments: tuple[Segment, ...]
    versions_defined: frozenset[str]
    versions_needed: dict[int, tuple[str, str]]  # index in the symbol version table -> library, version

    @property
    def arch(self) -> Arch | None:
        return _ARCHES.get(self.machine)

    @property
    def arch_name(self) -> str:
        return str(self.arch or self.machine)

    @property
    def exports(self) -> frozenset[str]:
        return self._symbols[0]

    @property
    def imports(self) -> tuple[Import, ...]:
        return self._symbols[1]

    @property
    def import_names(self) -> frozenset[str]:
        return frozenset(symbol.name for symbol in self.imports)

    @property
    def symbol_names(self) -> frozenset[str]:
        """All that the loader binds, and so the optional imports too."""
        return self.exports | self.import_names | self._symbols[2]

    def versions_from(self, library: str) -> set[str]:
        return {version for file, version in self.versions_needed.values() if file == library}

    def run_folders(self) -> list[Path]:
        origin = str(self.path.parent)
        return [Path(p.replace("${ORIGIN}", origin).replace("$ORIGIN", origin)) for p in self.run_paths]

    @cached_property
    def _symbols(self) -> tuple[frozenset[str], tuple[Import, ...], frozenset[str]]:
        # libtorch has 70,000 symbols: pyelftools would take seconds to make an object of each.
        with opened(self.path) as file:
            table = next(file.iter_sections("SHT_DYNSYM"), None)
            if table is None:
                return frozenset(), (), frozenset()
            names = file.get_section(table["sh_link"]).data()
            version_table = next(file.iter_sections("SHT_GNU_versym"), None)
            versions = memoryview(version_table.data()).cast("H") if version_table else None
            exports, imports, optional = set(), [], set()
            for index, (start, info, section) in enumerate(struct.iter_unpack("<IBxH16x", table.data())):
                if info >> 4 == _STB_LOCAL:
                    continue
                name = names[start : names.index(0, start)].decode(errors="replace")
                if section != 0:
                    exports.add(name)
                elif info >> 4 == _STB_WEAK:
                    optional.add(name)
                else:
                    origin = self.versions_needed.get(versions[index] & 0x7FFF) if versions else None
                    imports.append(Import(name, *origin) if origin else Import(name))
        return frozenset(exports), tuple(imports), frozenset(optional)


def is_elf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def read_elf(path: Path) -> Elf:
    with opened(path) as file:
        loads = list(file.iter_segments("PT_LOAD"))
        if any(load["p_offset"] + load["p_filesz"] > path.stat().st_size for load in loads):
            raise ValueError("it is cut short")
        tags = [tag for section in file.iter_sections("SHT_DYNAMIC") for tag in section.iter_tags()]

        def values(attribute: str) -> list[str]:
            return [getattr(tag, attribute) for tag in tags if hasattr(tag, attribute)]

        interpreter = next((each.get_interp_name() for each in file.iter_segments("PT_INTERP")), None)
        # Some libraries have an interpreter too, and a static program has none.
        is_movable_program = any(tag["d_tag"] == "DT_FLAGS_1" and tag["d_val"] & _DF_1_PIE for tag in tags)
        machine = str(file["e_machine"])
        return Elf(
            path=path,
            machine=machine if file.elfclass == 64 and file.little_endian else f"{machine} (not LP64)",
            soname=next(iter(values("soname")), None),
            interpreter=interpreter,
            is_program=file["e_type"] == "ET_EXEC" or is_movable_program or bool(interpreter and not values("soname")),
            needed=tuple(values("needed")),
            run_paths=tuple(p for joined in values("rpath") + values("runpath") for p in joined.split(":")),
            segments=tuple(Segment(load["p_offset"], load["p_vaddr"], load["p_align"]) for load in loads),
            versions_defined=frozenset(
                next(names).name
                for section in file.iter_sections("SHT_GNU_verdef")
                for definition, names in section.iter_versions()
                if definition["vd_ndx"] > 1
            ),
            versions_needed={
                version["vna_other"]: (library.name, version.name)
                for section in file.iter_sections("SHT_GNU_verneed")
                for library, versions in section.iter_versions()
                for version in versions
            },
        )


def find_library(name: str, folders: Iterable[Path], arch: Arch) -> Elf | None:
    """The first file of that name and architecture, as the loader would pick it."""
    candidates = (read_elf(folder / name) for folder in folders if is_elf(folder / name))
    return next((elf for elf in candidates if elf.arch is arch), None)


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    with path.open("rb") as stream:
        try:
            yield ELFFile(stream)
        except Exception as error:  # pyelftools lets many kinds through on a damaged file
            raise InputError(f"{path} is not a sound ELF file: {error}.", "Replace it with a whole copy.") from error
