"""The files on this machine that an option of the runner names."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from torchpkg import _native
from torchpkg.errors import TorchpkgError
from torchpkg.sdk.linkage import SYSTEM_LIBRARY
from torchpkg.system.elf import read_elf

_ARRAY_SUFFIXES = (".npy", ".npz")


def with_files_replaced(spec: str, replace: Callable[[str], str]) -> str:
    """An --input: FILE or FILE:TYPE, or JSON of those, with or without NAME= in front."""
    name, equals, rest = spec.partition("=")
    if equals and name.isidentifier() and not _is_file(spec) and not _is_file(spec.rpartition(":")[0]):
        return f"{name}={_in_value(rest, replace)}"
    return _in_value(spec, replace)


def _in_value(text: str, replace: Callable[[str], str]) -> str:
    def within(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: within(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(within, value))
        return _in_leaf(value, replace) if isinstance(value, str) else value

    if text.startswith(("[", "{")) and not _is_file(text):
        with suppress(ValueError, RecursionError):  # the runner says what is wrong with it
            if (changed := within(parsed := json.loads(text))) != parsed:
                return json.dumps(changed, ensure_ascii=False)
    return _in_leaf(text, replace)


def _in_leaf(text: str, replace: Callable[[str], str]) -> str:
    file, colon, dtype = text.rpartition(":")
    if _is_array(text):
        return replace(text)
    return replace(file) + colon + dtype if _is_array(file) else text


def _is_file(text: str) -> bool:
    with suppress(OSError, ValueError):  # too long for a name
        return Path(text).is_file()
    return False


def _is_array(text: str) -> bool:
    """Any other file's name is more likely meant as a string."""
    if not _is_file(text) or text.endswith(_ARRAY_SUFFIXES):
        return text.endswith(_ARRAY_SUFFIXES)
    with Path(text).open("rb") as file:
        return file.read(6) == b"\x93NUMPY"


def arrays_in(folder: Path) -> dict[str, Path]:
    """Of a data set, or of a folder for --expect."""
    return {name: folder / name for name in map(os.fsdecode, _native.list_samples(os.fsencode(folder)))}


def with_its_libraries(library: Path) -> dict[str, Path]:
    """A library of operators comes first. What it finds through $ORIGIN keeps its place beside it."""
    found = [Path(os.path.normpath(library.absolute()))]
    for each in found:
        found += [path for path in _beside(each) if path not in found]
    top = os.path.commonpath([path.parent for path in found])
    return {os.path.relpath(path, top): path for path in found}


def _beside(library: Path) -> Iterator[Path]:
    with suppress(TorchpkgError):  # the runner says what is wrong with it
        elf = read_elf(library)
        folders = [each.replace("${ORIGIN}", "$ORIGIN") for each in elf.run_paths]
        for name in elf.needed:
            if SYSTEM_LIBRARY.fullmatch(name) or name.startswith(("libtorch.", "libtorch_", "libc10")):
                continue
            places = (library.parent / f".{each[7:]}" / name for each in folders if each.startswith("$ORIGIN"))
            yield from [Path(os.path.normpath(place)) for place in places if place.is_file()][:1]
