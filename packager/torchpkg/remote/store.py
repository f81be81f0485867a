"""What is kept on a board: files/HASH once for each content, and trees/KEY, a file set's folder of hard links to those.

Nothing takes its place in either until it is whole.
"""

import hashlib
import io
import re
import shlex
import tarfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from torchpkg.errors import BoardError
from torchpkg.remote.file_set import FileSet
from torchpkg.remote.session import MAKE_ROOM, SshSession
from torchpkg.system.progress import log

_SPARE_BYTES = 4 << 20
_BLOCK_BYTES = 4096
_REPORT_SECONDS = 2
_SOME_TIME = 1_000_000_000  # tar warns of a file from 1970


def folder_of(file_set: FileSet) -> str:
    return f"trees/{file_set.key}"


def upload_to_cache(session: SshSession, file_sets: Sequence[FileSet]) -> None:
    absent = _absent(session, [folder_of(file_set) for file_set in file_sets])
    file_sets = [file_set for file_set in file_sets if folder_of(file_set) in absent]
    if not file_sets:
        return
    sources = {
        f"files/{file_set.hashes[name]}": path for file_set in file_sets for name, path in file_set.files.items()
    }
    absent = _absent(session, sources)
    new = {name: path for name, path in sources.items() if name in absent}
    sizes = [path.stat().st_size for path in new.values()]
    _require_space(session, sum(size + _BLOCK_BYTES for size in sizes))
    if new:
        titles = [each.title for each in file_sets if any(f"files/{digest}" in new for digest in each.hashes.values())]
        log.info("Sending %s to %s: %.1f MB", ", ".join(dict.fromkeys(titles)), session.host, sum(sizes) / 1e6)
        _unpack(
            session, partial(_add_files, {f"{session.work}/{name}": path for name, path in new.items()}, sum(sizes))
        )

    # In a second archive, since tar goes on after a file that it could not write.
    links = {name: name for name in new}
    for file_set in file_sets:
        links |= {f"{session.work}/{folder_of(file_set)}/{name}": f"files/{it}" for name, it in file_set.hashes.items()}
    targets = {name: f"{session.work}/{to}" if to in new else to for name, to in links.items()}
    _unpack(session, partial(_add_links, targets), before="sync || true\n")
    work = shlex.quote(session.work)
    moves = (f"[ -d {name} ] || mv {work}/{name} trees/" for name in map(folder_of, file_sets))
    session.shell("\n".join(["mkdir -p trees", *moves]))


def upload_for_session(session: SshSession, file_sets: Sequence[FileSet]) -> None:
    """Into the working folder, for what is never needed again."""

    def add(archive: tarfile.TarFile) -> None:
        for file_set in file_sets:
            for name, path in file_set.files.items():
                content = path.read_bytes()
                archive.addfile(
                    _entry(f"{session.work}/{folder_of(file_set)}/{name}", len(content)), io.BytesIO(content)
                )

    _unpack(session, add)


def changed_files(session: SshSession, file_set: FileSet) -> list[str] | None:
    """None where the board has no sha256sum."""
    sums = "".join(f"sha256sum <{shlex.quote(name)} || echo missing\n" for name in file_set.files)
    printed = session.shell(f"command -v sha256sum >/dev/null || exit 0\ncd {folder_of(file_set)}\n{sums}").splitlines()
    if not printed:
        return None
    return [
        name for name, line in zip(file_set.files, printed, strict=True) if line.split()[0] != file_set.hashes[name]
    ]


def clear(session: SshSession) -> int:
    """Gives the bytes that were kept."""
    # The trees go first, and at once, so that an interruption leaves none that lacks a file.
    trees = f"{shlex.quote(session.work)}/trees"
    printed = session.shell(
        f"[ ! -d files ] || du -sk files\n[ ! -d trees ] || mv trees {trees}\nrm -rf {trees} files"
    ).split()
    return 1024 * int(printed[0]) if printed else 0


def _absent(session: SshSession, names: Iterable[str]) -> set[str]:
    return set(session.shell(f'for name in {" ".join(names)}; do [ -e "$name" ] || echo "$name"; done').split())


def _require_space(session: SshSession, size: int) -> None:
    free = re.search(r"(\d+) +\d+% ", session.shell("df -Pk . || true"))
    if free and int(free[1]) * 1024 < size + _SPARE_BYTES:
        raise BoardError(
            f"{session.host} has {int(free[1]) * 1024 / 1e6:.0f} MB free in {session.facts['cache']}, "
            f"and {(size + _SPARE_BYTES) / 1e6:.0f} MB are needed.",
            MAKE_ROOM.format(session.host),
            "disk_full",
        )


def _unpack(session: SshSession, add: Callable[[tarfile.TarFile], None], before: str = "") -> None:
    def feed(stream: IO[bytes]) -> None:
        with tarfile.open(fileobj=stream, mode="w|", format=tarfile.GNU_FORMAT) as archive:
            add(archive)

    session.shell(f"{before}set +e\nexport LC_ALL=C\n{session.job(['tar', '-xf', '-'])}", feed=feed)


def _entry(name: str, size: int = 0) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode, entry.mtime = size, 0o500, _SOME_TIME
    return entry


def _add_links(targets: Mapping[str, str], archive: tarfile.TarFile) -> None:
    for name, target in targets.items():
        entry = _entry(name)
        entry.type, entry.linkname = tarfile.LNKTYPE, target
        archive.addfile(entry)


def _add_files(files: Mapping[str, Path], total: int, archive: tarfile.TarFile) -> None:
    """Each name ends in the hash that the content must still have."""
    progress = _Progress(total)
    for name, path in files.items():
        with _Watched(path, progress) as file:
            archive.addfile(_entry(name, path.stat().st_size), file)
        if not name.endswith(file.digest.hexdigest()):
            raise BoardError(f"{path} changed while it was being sent.", "Run the command again.")


class _Progress:
    def __init__(self, total: int) -> None:
        self._total, self._sent, self._reported = total, 0, time.monotonic()

    def add(self, size: int) -> None:
        self._sent += size
        if time.monotonic() - self._reported >= _REPORT_SECONDS:
            self._reported = time.monotonic()
            log.info("  %.0f of %.0f MB", self._sent / 1e6, self._total / 1e6)


class _Watched(io.FileIO):
    def __init__(self, path: Path, progress: _Progress) -> None:
        super().__init__(path)
        self.digest, self._progress = hashlib.sha256(), progress

    def read(self, size: int | None = -1, /) -> bytes:
        block = super().read(size)
        self.digest.update(block)
        self._progress.add(len(block))
        return block
