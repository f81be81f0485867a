"""A private copy of a source folder or archive. PyTorch's build writes into its source, so it never sees the user's."""

import lzma
import os
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import msgspec

from torchpkg.errors import InputError
from torchpkg.system.files import digest_of, scratch_folder, sha256, write_atomically
from torchpkg.system.seal import content_of

MAX_MEMBERS = 1_000_000
MAX_UNPACKED_BYTES = 16 << 30

_Entry = tuple[int, int, str]  # a file's size, its time, and its hash or a link's target


def mirror_folder(original: Path, copy: Path) -> str:
    """Touches only what has changed, so that after a patch only that is compiled. Gives a hash of the whole."""
    record = copy.with_name("source-index.msgpack")
    before = msgspec.msgpack.decode(record.read_bytes(), type=dict[bytes, _Entry]) if record.exists() else {}
    known = {os.fsdecode(name): entry for name, entry in before.items()}
    names = sorted(_source_files(original))
    for name in known.keys() - set(names):
        (copy / name).unlink(missing_ok=True)
    index: dict[str, _Entry] = {}
    for name in names:
        status = (original / name).lstat()
        stamp = (status.st_size, status.st_mtime_ns)
        unchanged = name in known and known[name][:2] == stamp and os.path.lexists(copy / name)
        index[name] = known[name] if unchanged else (*stamp, _copy_if_different(original / name, copy / name))
    if index.keys() != known.keys() and "CMakeLists.txt" in index:
        (copy / "CMakeLists.txt").touch()  # PyTorch finds most files by pattern, and only when it is configured
    if index != known:
        write_atomically(record, msgspec.msgpack.encode({os.fsencode(name): entry for name, entry in index.items()}))
    return digest_of([(name, entry[2]) for name, entry in index.items()])


def _source_files(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        skipped = {".git", "__pycache__", *(("build", "dist", ".venv", "venv") if here == folder else ())}
        folders[:] = [name for name in folders if name not in skipped]
        for path in (here / name for name in (*files, *folders) if name not in skipped):
            if path.is_symlink() or path.is_file():
                yield str(path.relative_to(folder))


def _copy_if_different(source: Path, copy: Path) -> str:
    digest = content_of(source)
    if not os.path.lexists(copy) or copy.is_dir() or content_of(copy) != digest:
        copy.parent.mkdir(parents=True, exist_ok=True)
        if copy.is_dir() and not copy.is_symlink():
            shutil.rmtree(copy)
        copy.unlink(missing_ok=True)
        shutil.copy(source, copy, follow_symlinks=False)
        if not copy.is_symlink():
            copy.chmod(copy.stat().st_mode | 0o600)  # the original may be read-only
    return digest


def unpack_archive(archive: Path, copy: Path) -> str:
    """Gives the archive's hash. The copy appears whole or not at all."""
    digest, record = sha256(archive), copy.with_name("source-archive")
    if copy.exists() and record.exists() and record.read_text() == digest:
        return digest
    record.unlink(missing_ok=True)
    with scratch_folder(copy.parent) as scratch:
        try:
            with tarfile.open(archive) as tar:
                _extract(tar, scratch / "all")
        except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, KeyError) as error:
            raise InputError(
                f"{archive} is damaged or is not a tar archive: {str(error).splitlines()[0]}",
                "Download it again, or unpack it and pass the folder. A wheel goes with --wheel.",
            ) from error
        tops = [path.parent for pattern in ("version.txt", "*/version.txt") for path in (scratch / "all").glob(pattern)]
        if not tops:
            raise InputError(f"{archive} is not PyTorch's source: it has no version.txt.", "Pass a release archive.")
        if copy.exists():
            copy.rename(scratch / "earlier")
        tops[0].rename(copy)
    record.write_text(digest)
    return digest


def _extract(tar: tarfile.TarFile, folder: Path) -> None:
    """Not by tarfile's filter="data", which Python lacks before 3.10.12 and 3.11.4, as on Debian 12."""
    size, links = 0, []
    for count, member in enumerate(tar, 1):
        size += member.size
        if count > MAX_MEMBERS or size > MAX_UNPACKED_BYTES:
            raise InputError(
                f"The archive holds more than {MAX_MEMBERS:,} files or {MAX_UNPACKED_BYTES >> 30} GiB.",
                "Unpack it, and pass the folder.",
            )
        name = PurePosixPath(member.name)
        if name.is_absolute() or ".." in name.parts:
            raise InputError(f"The archive's {member.name!r} climbs out of its folder.", "Do not trust this file.")
        path = folder / name
        if member.issym():
            links.append((path, member.linkname))
        elif content := tar.extractfile(member):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
            path.chmod(0o755 if member.mode & 0o100 else 0o644)
    # Last, so that no file is written through one.
    for path, target in links:
        if path.parent.resolve().is_relative_to(folder.resolve()) and not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(target)
