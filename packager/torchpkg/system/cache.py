"""The user's cache of downloads, toolchains and compiled runners. All of it can be deleted."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from torchpkg.system.files import scratch_folder
from torchpkg.system.progress import step


def cache_folder() -> Path:
    return Path(os.environ.get("TORCHPKG_CACHE") or platformdirs.user_cache_dir("torchpkg")).absolute()


def is_offline() -> bool:
    """TORCHPKG_OFFLINE, for callers that have no --offline. It is read as click reads it for those that do."""
    return os.environ.get("TORCHPKG_OFFLINE", "").strip().lower() not in ("", "0", "false", "f", "no", "n", "off")


def scratch() -> AbstractContextManager[Path]:
    """Working space in the cache, since /tmp is often small, in memory or not executable."""
    return scratch_folder(cache_folder() / "tmp")


def is_scratch(path: Path) -> bool:
    return path.resolve().is_relative_to((cache_folder() / "tmp").resolve())


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Keep other torchpkg processes from filling the same cache entry."""
    folder = cache_folder() / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / name)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        with step(f"Waiting for another torchpkg, which is preparing {name}"):
            lock.acquire()
    try:
        yield
    finally:
        lock.release()
