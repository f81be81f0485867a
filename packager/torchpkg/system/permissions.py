"""Who may use a file. A copy or a replacement never lets in anyone whom the original kept out."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_ACCESS_LIST = "system.posix_acl_access"
_READ_BY_OTHERS = stat.S_IRGRP | stat.S_IROTH


def mode_of(path: Path) -> int:
    return stat.S_IMODE(path.stat().st_mode)


def access_list_of(path: Path) -> bytes | None:
    with suppress(OSError):
        return os.getxattr(path, _ACCESS_LIST)
    return None


def is_more_private(path: Path, than: Path) -> bool:
    """Under a strict umask all is private, and that says nothing about any one file."""
    return bool(_readers(than) & ~_readers(path))


def _readers(path: Path) -> int:
    mode = mode_of(path)
    return _READ_BY_OTHERS if mode & stat.S_IROTH else mode & _READ_BY_OTHERS


def narrow(path: Path, original: Path) -> None:
    """Takes from `path` what `original` does not grant, except that its owner can still read and run it."""
    status, own = original.stat(), path.stat()
    granted = status.st_mode
    if not granted & stat.S_IXUSR:
        granted |= (granted & 0o444) >> 2  # a download loses these, and whoever reads a program could run a copy
    # The group's bits are for that group, or for an access list's members.
    if not granted & stat.S_IROTH and (access_list_of(original) or not _give(path, -1, status.st_gid)):
        granted &= ~stat.S_IRWXG
    path.chmod(stat.S_IMODE(own.st_mode) & (granted | _kept_by_owner(own)))


def pass_on(earlier: Path, path: Path, *, most: int = 0o7777) -> None:
    """Gives `path` the owner and the permissions of the file that it replaces, as far as `most` allows."""
    status, own = earlier.stat(), path.stat()
    mode = stat.S_IMODE(status.st_mode) & most | own.st_mode & _kept_by_owner(own)
    if not stat.S_ISDIR(own.st_mode):
        mode &= ~(stat.S_ISUID | stat.S_ISGID)  # as the system does when a file is written
    if not _give(path, status.st_uid, status.st_gid) and not _give(path, -1, status.st_gid):
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    if access_list := access_list_of(earlier):
        os.setxattr(path, _ACCESS_LIST, access_list)
    elif access_list_of(path):
        os.removexattr(path, _ACCESS_LIST)
    if mode != mode_of(path):  # some file systems have one for all files, and refuse
        path.chmod(mode)


def _kept_by_owner(status: os.stat_result) -> int:
    return stat.S_IRWXU if stat.S_ISDIR(status.st_mode) else stat.S_IRUSR | stat.S_IXUSR


def _give(path: Path, user: int, group: int) -> bool:
    try:
        os.chown(path, user, group)
    except OSError:
        return False
    return True
