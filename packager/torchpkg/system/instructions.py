"""Finds the instructions in an ARM64 file that only some CPUs have."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from torchpkg.system.elf import Elf, opened

Words = npt.NDArray[np.uint32]

# For each extension, as /proc/cpuinfo names it: masks and values of the encodings that compilers emit.
ENCODINGS = {
    "atomics": ((0x3F208C00, 0x38200000), (0x3F20FC00, 0x38208000), (0x3FA07C00, 0x08A07C00), (0xBFA07C00, 0x08207C00)),
    "asimdrdm": ((0xBF20F400, 0x2E008400),),
    "lrcpc": ((0x3FFFFC00, 0x38BFC000),),
    "ilrcpc": ((0x3F200C00, 0x19000000),),
    "asimddp": ((0x9FE0FC00, 0x0E809400), (0x9FC0F400, 0x0F80E000)),
    "asimdhp": ((0xFFE00C00, 0x1EE00800), (0xFFC00000, 0x1FC00000), (0x9F60C400, 0x0E400400), (0xFFE0FC07, 0x1EE02000)),
    "bf16": ((0xBF60FC00, 0x2E40FC00), (0xFFE0FC00, 0x6E40EC00), (0xFFFFFC00, 0x1E634000), (0xBFFFFC00, 0x0EA16800)),
    "i8mm": ((0xDFE0FC00, 0x4E80A400), (0xFFE0FC00, 0x4E80AC00), (0xBFE0FC00, 0x0E809C00)),
    "sve": ((0x1E000000, 0x04000000),),
}
# GCC's and Clang's helpers for atomics test a flag, with `cbz w16`, just before the instruction.
_GUARD = (0xFF00001F, 0x34000010)
_USUAL_UNWIND_HEADER = b"\x01\x1b\x03\x3b"
_EXECUTABLE = 4
_SYMBOL = np.dtype([("name", "<u4"), ("kind", "<u4"), ("start", "<u8"), ("size", "<u8")])


@dataclass(frozen=True)
class Use:
    extension: str
    function: str  # or an address, in a stripped file


def uses_of_extensions(elf: Elf, extensions: list[str]) -> Iterator[Use]:
    """The first use of each."""
    with opened(elf.path) as file:
        sections = [each for each in file.iter_sections("SHT_PROGBITS") if each["sh_flags"] & _EXECUTABLE]
        code = [(each["sh_addr"], np.frombuffer(each.data(), "<u4", each["sh_size"] // 4)) for each in sections]
        for extension in extensions:
            found = [start + 4 * int(index) for start, words in code for index in _find(extension, words)]
            if found := _within_functions(file, found):
                yield Use(extension, _function_at(file, found[0]))


def _find(extension: str, words: Words) -> npt.NDArray[np.intp]:
    found = np.flatnonzero(np.any([words & mask == value for mask, value in ENCODINGS[extension]], axis=0))
    return found[words[found - 1] & _GUARD[0] != _GUARD[1]] if extension == "atomics" else found


def _within_functions(file: Any, addresses: list[int]) -> list[int]:
    """Assembly keeps tables among its code. The unwinder's index tells them from functions, even when stripped."""
    header, frames = (file.get_section_by_name(name) for name in (".eh_frame_hdr", ".eh_frame"))
    if not addresses or header is None or frames is None or not header.data().startswith(_USUAL_UNWIND_HEADER):
        return addresses
    count = int.from_bytes(header.data()[8:12], "little")
    starts, entries = (
        np.frombuffer(header.data(), "<i4", 2 * count, 12).astype(int).reshape(-1, 2).T + header["sh_addr"]
    )
    sizes = np.frombuffer(frames.data(), "<u4", frames["sh_size"] // 4)[(entries - frames["sh_addr"]) // 4 + 3]
    nearest = np.searchsorted(starts, addresses, "right") - 1
    return [at for at, n in zip(addresses, nearest, strict=True) if n >= 0 and at < starts[n] + sizes[n]]


def _function_at(file: Any, address: int) -> str:
    for table in (*file.iter_sections("SHT_SYMTAB"), *file.iter_sections("SHT_DYNSYM")):
        symbols = np.frombuffer(table.data(), _SYMBOL)
        around = symbols[(symbols["start"] <= address) & (address < symbols["start"] + symbols["size"])]
        if len(around):
            return str(file.get_section(table["sh_link"]).get_string(int(around[0]["name"])))
    return f"the code at {address:#x}"
