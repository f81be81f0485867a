"""The permissions in an SDK or a bundle: the usual ones, less what an original withholds."""

import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from torchpkg.system.permissions import access_list_of, mode_of, narrow, pass_on


def usual_mode(name: str, *, is_folder: bool) -> int:
    return 0o755 if is_folder or name.startswith("bin/") else 0o644


def set_modes(root: Path, originals: Mapping[str, Path], *, shared_with: Path | None = None) -> None:
    """Independent of the umask. `originals` are the user's files and folders, by the names of their copies.

    A file that is a hard link to its like in `shared_with` is left alone.
    """
    for name, is_folder in _entries(root):
        if shared_with and (shared_with / name).exists() and (shared_with / name).samefile(root / name):
            continue
        (root / name).chmod(usual_mode(name, is_folder=is_folder))
        if name in originals:
            narrow(root / name, originals[name])


def inherit_modes(root: Path, earlier: Path) -> None:
    """What replaces a file or a folder gets its owner and permissions, unless its own original is more private."""
    for name, is_folder in _entries(root):
        new, old = root / name, earlier / name
        if not old.exists() or old.is_dir() != is_folder or _access(old) == _access(new):
            continue
        withheld = usual_mode(name, is_folder=is_folder) & ~mode_of(new)
        if withheld & (stat.S_IRGRP | stat.S_IROTH):
            narrow(new, old)
        else:
            pass_on(old, new, most=0o7777 & ~withheld)


def _access(path: Path) -> object:
    status = path.stat()
    return status.st_mode, status.st_uid, status.st_gid, access_list_of(path)


def _entries(root: Path) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is a folder. Links have no permissions."""
    for parent, _, files in os.walk(root):
        folder = Path(parent).relative_to(root)
        yield str(folder), True
        yield from ((str(folder / name), False) for name in files if not Path(parent, name).is_symlink())
