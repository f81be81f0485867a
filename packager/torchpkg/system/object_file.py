"""The sections, symbols and references of an object file.

PyTorch's have millions between them, so they are read as arrays. pyelftools would take an hour.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torchpkg.errors import InputError

Numbers = NDArray[np.int64]

LOCAL, WEAK = 0, 2  # a symbol's binding

_HEADER = np.dtype("S4, u1, u1, V10, <u2, V22, <u8, V12, <u2, <u2")
_SECTION = np.dtype(
    [
        *(("name", "<u4"), ("type", "<u4"), ("flags", "<u8"), ("address", "<u8"), ("offset", "<u8"), ("size", "<u8")),
        *(("link", "<u4"), ("info", "<u4"), ("alignment", "<u8"), ("entry_size", "<u8")),
    ]
)
_SYMBOL = np.dtype([("name", "<u4"), ("info", "u1"), ("other", "u1"), ("section", "<u2"), ("rest", "V16")])
_RELOCATION = np.dtype([("offset", "<u8"), ("type", "<u4"), ("symbol", "<u4"), ("addend", "<i8")])
_SHT_SYMTAB, _SHT_RELA, _SHT_INIT_ARRAY, _SHT_SYMTAB_SHNDX = 2, 4, 14, 18
_SHF_ALLOC, _SHF_GROUP, _SHF_EXCLUDE = 0x2, 0x200, 0x80000000
_SHN_LORESERVE, _SHN_XINDEX = 0xFF00, 0xFFFF


class ObjectFile:
    def __init__(self, path: Path) -> None:
        self._bytes = bytearray(path.read_bytes())
        try:
            self._parse()
        except (ValueError, IndexError) as error:
            raise InputError(
                f"{path} is not an object file of machine code: {error}.",
                "Run the `torchpkg build` that made it again, and without -flto.",
            ) from error

    def _parse(self) -> None:
        magic, width, order, _, kind, _, table, _, count, names = np.frombuffer(self._bytes, _HEADER, 1)[0].item()
        if (magic, width, order, kind) != (b"\x7fELF", 2, 1, 1):
            raise ValueError("it has another header")
        # Numbers that do not fit the header are in the first section's.
        first = np.frombuffer(self._bytes, _SECTION, 1, table)[0]
        self.sections = np.frombuffer(self._bytes, _SECTION, count or int(first["size"]), table)
        self._section_names = self._content(int(first["link"]) if names == _SHN_XINDEX else names, np.uint8).tobytes()
        symbol_table = self._of_type(_SHT_SYMTAB)[0]
        self._symbols = self._content(symbol_table, _SYMBOL)
        self._symbol_names = self._content(self.sections["link"][symbol_table], np.uint8).tobytes()
        self.bindings = self._symbols["info"] >> 4
        homes = self._symbols["section"].astype(np.int64)
        self.homes: Numbers = np.where(homes < _SHN_LORESERVE, homes, 0)  # each symbol's section, or 0
        for wide in self._of_type(_SHT_SYMTAB_SHNDX):
            self.homes = np.where(homes == _SHN_XINDEX, self._content(wide, np.uint32), self.homes)

    def section_name(self, section: int) -> str:
        return _text_at(self._section_names, int(self.sections["name"][section]))

    def symbol_names(self, symbols: Numbers) -> list[str]:
        return [_text_at(self._symbol_names, start) for start in self._symbols["name"][symbols].tolist()]

    def references(self) -> tuple[Numbers, Numbers]:
        """Pairs of a loaded section and a symbol that it names."""
        tables = self._of_type(_SHT_RELA)
        tables = tables[self.sections["flags"][self.sections["info"][tables]] & _SHF_ALLOC != 0]
        symbols = [self._content(table, _RELOCATION)["symbol"] for table in tables.tolist()]
        sources = np.repeat(self.sections["info"][tables], [len(each) for each in symbols]).astype(np.int64)
        return sources, np.concatenate([np.empty(0, np.int64), *symbols])

    def initialisers(self, *, shared: bool) -> Numbers:
        """The sections that list what runs at loading. A shared one is for a variable that other files have too."""
        found = self._of_type(_SHT_INIT_ARRAY)
        return np.compress((self.sections["flags"][found] & _SHF_GROUP != 0) == shared, found)

    def write_without_initialisers(self, path: Path) -> None:
        self.sections["flags"][self.initialisers(shared=False)] |= np.uint64(_SHF_EXCLUDE)
        path.write_bytes(self._bytes)

    def local_symbols(self) -> Iterator[tuple[str, int]]:
        symbols = np.flatnonzero((self.bindings == LOCAL) & (self._symbols["name"] != 0))
        return zip(self.symbol_names(symbols), self.homes[symbols].tolist(), strict=True)

    def _of_type(self, kind: int) -> Numbers:
        return np.flatnonzero(self.sections["type"] == kind)

    def _content(self, section: int, of: Any) -> NDArray[Any]:
        *_, offset, size, _, _, _, _ = self.sections[section].item()
        return np.frombuffer(self._bytes, of, size // np.dtype(of).itemsize, offset)


def _text_at(table: bytes, start: int) -> str:
    return table[start : table.index(0, start)].decode(errors="surrogateescape")
