"""A build folder that is kept in the cache, so that a change to one source compiles only what depends on it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from torchpkg.system.cache import cache_folder, locked
from torchpkg.system.files import digest_of, hash_files
from torchpkg.system.seal import break_seal, damaged_files, seal


@contextmanager
def workspace(*identity: object) -> Iterator[Path]:
    """`identity` is all that changes the result and that Ninja does not watch."""
    parent = (cache_folder() / "workspaces").resolve()
    folder = parent / digest_of(parent, *identity)[:16]  # CMake cannot use a build folder that has moved
    with locked(f"workspace-{folder.name}"):
        if damaged_files(folder, read_all=True) != []:
            shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        break_seal(folder)
        try:
            yield folder
        finally:
            seal(folder)  # after a compile error too: Ninja knows which objects are whole


def mirror(source: Path, copy: Path) -> None:
    """Leaves the files that are the same untouched, since Ninja goes by their times."""
    wanted, present = hash_files(source), hash_files(copy)
    for name in present.keys() - wanted.keys():
        (copy / name).unlink()
    for name, _ in wanted.items() - present.items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, copy / name)
