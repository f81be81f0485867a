"""Removes what is damaged in a build folder, so that the stage which made it makes it again."""

import shutil
import struct
from pathlib import Path

from torchpkg.system.progress import log
from torchpkg.system.seal import damaged_files, seal

OWNER_RECORD = "torchpkg-source"

# Ninja mends its own records.
_UNSEALED = (OWNER_RECORD, "build.log", "build/.ninja_", "host/protobuf/.ninja_", "host/sleef/.ninja_")
_ELF_HEADER = struct.Struct("<4s36xQ10xHH2x")


def repair(folder: Path) -> None:
    # Even `git status` rewrites git's other files.
    changed = (name for name in damaged_files(folder) or () if "/.git/" not in name or "/objects/" in name)
    damaged = sorted({*changed, *_cut_objects(folder)})
    if not damaged:
        return
    log.warning("%d files in %s are damaged, such as %s. They are made again.", len(damaged), folder, damaged[0])
    for name in damaged:
        for record in _records_that_vouch_for(name):
            (folder / record).unlink(missing_ok=True)
        if name.startswith(("openblas/", "host/", "source/.git/")):
            shutil.rmtree(folder / name.partition("/")[0], ignore_errors=True)
        elif name.startswith("source/") and (folder / name).exists():
            (folder / name).replace(folder / f"{name}.damaged")  # it may be somebody's edit
        else:
            (folder / name).unlink(missing_ok=True)


def seal_build_folder(folder: Path, *, is_compiling: bool = False) -> None:
    """While it compiles, what Ninja writes is left out, or a compile that was killed would look like damage."""
    seal(folder, without=(*_UNSEALED, *(("build/", "install") if is_compiling else ())))


def _records_that_vouch_for(name: str) -> tuple[str, ...]:
    if name.startswith("install/") or (name.startswith("build/") and name.endswith((".o", ".a", ".so"))):
        return ("installed",)
    of_source = ("source-archive", "source/.git/torchpkg-done") if name.startswith("source/") else ()
    return ("installed", "configured", *of_source)


def _cut_objects(folder: Path) -> list[str]:
    """A power cut leaves no seal, and Ninja's log can be ahead of the disk."""
    found = (path for top in ("build", "host") for path in (folder / top).rglob("*") if path.suffix in (".o", ".so"))
    return [str(path.relative_to(folder)) for path in found if path.is_file() and not _is_whole(path)]


def _is_whole(path: Path) -> bool:
    """The table of sections comes last in an object file."""
    with path.open("rb") as file:
        header = file.read(_ELF_HEADER.size)
        if len(header) < _ELF_HEADER.size:
            return False
        magic, table, entry_size, entries = _ELF_HEADER.unpack(header)
        if magic != b"\x7fELF":
            return any(magic)  # LLVM's bitcode, for -flto
        file.seek(min(table + entry_size * max(entries - 1, 0), path.stat().st_size))
        last = file.read(entry_size)
        return len(last) == entry_size and any(last)
