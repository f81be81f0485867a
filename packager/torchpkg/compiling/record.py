"""Finds the build folder that an SDK came from. The SDK holds no path, so it is known by its machine code."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system.cache import cache_folder, locked
from torchpkg.system.elf import is_elf, opened
from torchpkg.system.files import digest_of, write_atomically


def lock_of(folder: Path) -> AbstractContextManager[None]:
    return locked(f"the compile {digest_of(str(folder))[:8]}")


def remember(folder: Path) -> None:
    write_atomically(cache_folder() / "build-folders" / digest_of(str(folder))[:16], bytes(folder))


def known_folders() -> Iterator[Path]:
    for record in sorted((cache_folder() / "build-folders").glob("[!.]*")):
        yield Path(os.fsdecode(record.read_bytes()))


def code_digest(library: Path) -> str | None:
    """It outlasts stripping, and the edits that make a library relocatable."""
    with suppress(InputError, ValueError):
        if is_elf(library):
            with opened(library) as file:
                return hashlib.sha256(file.get_section_by_name(".text").data()).hexdigest()
    return None
