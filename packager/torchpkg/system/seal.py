"""A record of a cached folder's files, so that damage is found before they are used again."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from torchpkg.system.files import digest_of, list_files, sha256, write_atomically

_SEAL = ".seal"
_BROKEN = ".seal-broken"  # it spares the next seal from reading every file

_Entry = tuple[int, int, str]  # a file's size, its time, and a hash of it or of a link's target


def seal(folder: Path, *, without: tuple[str, ...] = ()) -> None:
    """`without` are the starts of paths to leave out. A file whose size and time are as before is not read again."""
    before, entries = _read(folder / _SEAL) or _read(folder / _BROKEN) or {}, {}
    for name in list_files(folder):
        if not name.startswith((_SEAL, ".torchpkg-scratch-", *without)):
            stamp, known = _stamp(folder, name), before.get(os.fsencode(name))
            entries[os.fsencode(name)] = known if known and known[:2] == stamp else (*stamp, content_of(folder / name))
    write_atomically(folder / _SEAL, msgspec.msgpack.encode(entries))


def break_seal(folder: Path) -> None:
    """Before work that changes the folder and may be killed."""
    with suppress(FileNotFoundError):
        (folder / _SEAL).replace(folder / _BROKEN)


def damaged_files(folder: Path, *, read_all: bool = False) -> list[str] | None:
    """Those that are missing or changed; None without a seal. Unless `read_all`, size and time vouch for a file."""
    entries = _read(folder / _SEAL)
    if entries is None:
        return None
    damaged, was_copied = [], False
    for encoded, (size, time, content) in entries.items():
        name = os.fsdecode(encoded)
        try:
            stamp = _stamp(folder, name)
            was_copied |= stamp != (size, time)
            is_sound = (stamp == (size, time) and not read_all) or content_of(folder / name) == content
        except OSError:
            is_sound = False
        if not is_sound:
            damaged.append(name)
    if was_copied and not damaged:
        with suppress(OSError):  # the cache may be read-only
            fresh = {name: (*_stamp(folder, os.fsdecode(name)), e[2]) for name, e in entries.items()}
            write_atomically(folder / _SEAL, msgspec.msgpack.encode(fresh))
    return damaged


def is_intact(folder: Path) -> bool:
    return damaged_files(folder) == []


def content_of(path: Path) -> str:
    return digest_of(str(path.readlink())) if path.is_symlink() else sha256(path)


def _stamp(folder: Path, name: str) -> tuple[int, int]:
    status = os.lstat(f"{folder}/{name}")  # a Path for each of thousands of files would take longer than this call
    return status.st_size, status.st_mtime_ns


def _read(record: Path) -> dict[bytes, _Entry] | None:
    try:
        return msgspec.msgpack.decode(record.read_bytes(), type=dict[bytes, _Entry])
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None
