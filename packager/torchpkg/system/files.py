"""Hashing files, and changing folders so that an interruption loses nothing."""

import ctypes
import errno
import fcntl
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRATCH_PREFIX = ".torchpkg-scratch-"
_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def real_path(path: str | os.PathLike[str]) -> Path:
    """Unlike Path.resolve before Python 3.13, it raises nothing for a loop of links."""
    return Path(os.path.realpath(path))


def list_files(folder: Path) -> list[str]:
    """Every file and link below the folder, as sorted relative paths."""
    found = []
    for parent, folders, files in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        prefix = os.path.relpath(parent, folder)
        found += [name if prefix == "." else f"{prefix}/{name}" for name in files + links]
    return sorted(found)


def hash_files(folder: Path) -> dict[str, str]:
    return {name: sha256(folder / name) for name in list_files(folder)}


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder that is removed afterwards: by the next caller, if this process is killed."""
    parent.mkdir(parents=True, exist_ok=True)
    for abandoned in parent.glob(f"{_SCRATCH_PREFIX}*"):
        with suppress(OSError), (abandoned / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(abandoned)
    # It takes the name that others sweep only once it is locked.
    folder = Path(tempfile.mkdtemp(prefix=".new-", dir=parent))
    try:
        with (folder / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            folder = folder.rename(parent / (_SCRATCH_PREFIX + folder.name.removeprefix(".new-")))
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write_atomically(path: Path, content: bytes) -> None:
    """For torchpkg's own records. A file that the user names takes `write_output`."""
    with scratch_folder(path.parent) as scratch:
        (scratch / "content").write_bytes(content)
        (scratch / "content").replace(path)


def link_or_copy(source: str, destination: str) -> None:
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy(source, destination)


def replace_folder(new: Path, destination: Path) -> None:
    """Put `new` at `destination` in one step. What was there is left at `new`, or removed."""
    try:
        new.rename(destination)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise
        if not _exchange(new, destination):
            _replace_in_two_steps(new, destination)


def _exchange(first: Path, second: Path) -> bool:
    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None)
    if renameat2 is None:
        return False
    return bool(renameat2(_AT_FDCWD, bytes(first), _AT_FDCWD, bytes(second), _RENAME_EXCHANGE) == 0)


def _replace_in_two_steps(new: Path, destination: Path) -> None:
    """NFS cannot exchange folders. If we are killed halfway, the earlier one is whole beside its place."""
    previous = destination.rename(destination.with_name(f"{destination.name}.previous-{os.getpid()}"))
    try:
        new.rename(destination)
    except BaseException:
        previous.rename(destination)
        raise
    previous.rename(new)
