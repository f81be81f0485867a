"""Files that go to a board together, named by their content."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from torchpkg.system.cache import cache_folder, is_scratch
from torchpkg.system.files import digest_of, sha256, write_atomically

_LEAST_BYTES_TO_REMEMBER = 8 << 20


@dataclass(frozen=True)
class FileSet:
    title: str
    files: Mapping[str, Path]  # by their names in its folder on the board
    hashes: Mapping[str, str]

    @cached_property
    def key(self) -> str:
        return digest_of(sorted(self.hashes.items()))[:32]


def file_set_of(origin: Path, files: Mapping[str, Path]) -> FileSet:
    """Hashing a large model takes seconds, so a file that the system shows as untouched keeps its last hash."""
    record = cache_folder() / "hashes" / digest_of(str(origin.absolute()))[:32]
    known: dict[str, str] = {}
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        known = msgspec.json.decode(record.read_bytes(), type=dict[str, str])
    states = {name: path.stat() for name, path in files.items()}
    stamps = {name: _stamp(state) for name, state in states.items()}
    hashes = {name: known.get(stamps[name]) or sha256(path) for name, path in files.items()}
    fresh = {stamps[name]: hashes[name] for name in files}
    is_large = sum(state.st_size for state in states.values()) >= _LEAST_BYTES_TO_REMEMBER
    if fresh != known and is_large and not is_scratch(origin):
        write_atomically(record, msgspec.json.encode(fresh))
    return FileSet(origin.name, files, hashes)


def _stamp(state: os.stat_result) -> str:
    return f"{state.st_dev} {state.st_ino} {state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}"
