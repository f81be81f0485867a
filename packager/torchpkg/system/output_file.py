"""Writing a file that the user named. cpp/cli/output_file.h follows the same rules."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system.cache import scratch
from torchpkg.system.files import scratch_folder
from torchpkg.system.permissions import access_list_of, mode_of, pass_on

_STDOUT, _STDERR = 1, 2


def check_output(path: Path, inputs: Iterable[Path] = (), option: str = "-o") -> None:
    """For before the work, so that none of it is lost to a mistake in the name."""
    advice = f"Give {option} another place."
    try:
        status = _status_of(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.", advice) from error
    if status is None:
        return
    if stat.S_ISDIR(status.st_mode) or not os.access(path, os.W_OK):
        raise InputError(f"{path} is {'a folder' if path.is_dir() else 'write-protected'}.", advice)
    for each in inputs if stat.S_ISREG(status.st_mode) else ():
        if each.is_file() and path.samefile(each):
            raise InputError(f"{option} would overwrite {each}, which is one of the inputs.", advice)


def write_output(path: Path, content: bytes) -> None:
    with staged_output(path) as staged:
        staged.write_bytes(content)


@contextmanager
def staged_output(path: Path, *, most: int = 0o777, breaks_links: bool = False) -> Iterator[Path]:
    """A file to fill, whose content then goes to `path`, with no permission beyond `most`.

    A plain file appears whole or not at all, and one that was there passes on its owner and permissions. A link, a
    pipe, a device and a file with several names are written through. With `breaks_links`, the last is replaced too.
    """
    check_output(path)
    earlier, place = _status_of(path), _end_of_links(path)
    descriptor = _descriptor_for(place, earlier)
    is_renamed = descriptor is None and (earlier is None or _is_replaceable(place, earlier, breaks_links))
    with scratch_folder(place.parent) if is_renamed else scratch() as folder:
        staged = folder / "content"
        yield staged
        try:
            if descriptor is not None:
                _write_to_descriptor(staged, descriptor)
            elif not (is_renamed and _rename(staged, place, most)):
                _write_in_place(staged, path, most)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error


def _status_of(path: Path) -> os.stat_result | None:
    with suppress(FileNotFoundError):
        return path.stat()
    return None


def _is_descriptor(path: Path) -> bool:
    """/dev/stdout and /dev/fd/N lead to such a name."""
    return path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/proc/self/fd")


def _end_of_links(path: Path) -> Path:
    """The last link may lead to nothing yet."""
    while not _is_descriptor(path) and path.is_symlink():
        path = path.parent / path.readlink()
    return path


def _descriptor_for(place: Path, status: os.stat_result | None) -> int | None:
    if _is_descriptor(place):
        return int(place.name)
    # After `-o FILE > FILE`, a new file of that name would lose what is printed.
    for descriptor in (_STDOUT, _STDERR) if status else ():
        with suppress(OSError):
            if status and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def _is_replaceable(place: Path, status: os.stat_result, breaks_links: bool) -> bool:
    is_plain = stat.S_ISREG(status.st_mode) and (breaks_links or status.st_nlink == 1) and not access_list_of(place)
    can_keep_owner = os.geteuid() == 0 or (
        status.st_uid == os.geteuid() and status.st_gid in (os.getegid(), *os.getgroups())
    )
    return is_plain and can_keep_owner and os.access(place.parent, os.W_OK)


def _rename(staged: Path, place: Path, most: int) -> bool:
    """False for a file that is mounted, as into a container."""
    if place.exists():
        pass_on(place, staged, most=most)
    elif mode_of(staged) & ~most:
        staged.chmod(mode_of(staged) & most)
    try:
        staged.replace(place)
    except OSError as error:
        if error.errno == errno.EBUSY:
            return False
        raise
    return True


def _write_to_descriptor(staged: Path, descriptor: int) -> None:
    sys.stdout.flush()
    with staged.open("rb") as content, open(descriptor, "wb", closefd=False) as stream:
        shutil.copyfileobj(content, stream)


def _write_in_place(staged: Path, path: Path, most: int) -> None:
    with staged.open("rb") as content, os.fdopen(os.open(path, os.O_WRONLY | os.O_NOCTTY), "wb") as file:
        if path.is_file():
            if mode_of(path) & ~most:
                path.chmod(mode_of(path) & most)
            if size := staged.stat().st_size:
                os.posix_fallocate(file.fileno(), 0, size)  # a full disk is to show before the earlier content is gone
            file.truncate(size)
        shutil.copyfileobj(content, file)
