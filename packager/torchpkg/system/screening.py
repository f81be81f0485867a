"""Which files of a folder may be passed on, when the user has named only the folder."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from torchpkg.system.files import real_path
from torchpkg.system.permissions import is_more_private

# What version control, editors and desktops leave in a folder. No program reads it.
_LITTER = re.compile(
    r"\.(git|hg|svn|bzr|jj|dvc)(ignore|attributes|modules|keep|tags)?|CVS|_darcs|\.keep"
    r"|\.DS_Store|\._.+|__MACOSX|Thumbs\.db|desktop\.ini|__pycache__|\.ipynb_checkpoints|.+~|#.+#|\..+\.sw[a-p]"
)
_CREDENTIALS = re.compile(
    r"id_(rsa|dsa|ecdsa|ed25519)(_sk)?|(credentials|secrets?)(\.\w+)?|_netrc|.+\.(env|key|p12|pfx|jks|keystore|ppk|kdbx)",
    re.IGNORECASE,
)
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z0-9 ]*PRIVATE KEY")
_SEARCHED_BYTES = 64 << 10


@dataclass
class Screened:
    """Paths are relative to the folder."""

    files: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)  # what is the matter with each
    vouched: set[Path] = field(default_factory=set)  # of `meant`, as given, those that would not have passed


def screen(
    folder: Path, *, meant: Collection[Path] = (), omit: Sequence[str] = (), within: Sequence[Path] = ()
) -> Screened:
    """`meant` are paths that the user has named too. A link may lead to one of those, or into `within`."""
    screened = Screened()
    inside = [real_path(each) for each in (folder, *within)]
    trusted = [*inside, *map(real_path, meant)]
    pending = [(path, folder) for path in folder.iterdir()]  # each with the named folder that it is held against
    while pending:
        path, top = pending.pop()
        name = str(path.relative_to(folder))
        spellings = (name, path.name, f"{folder.name}/{name}")
        is_left_out = _LITTER.fullmatch(path.name) or any(fnmatchcase(each, it) for each in spellings for it in omit)
        targets = inside if path in meant else trusted
        doubt = None if is_left_out else _doubt_about_link(path, top, targets) or doubt_about(path, top)
        if path in meant and (is_left_out or doubt):
            screened.vouched.add(path)
            top = path
        elif is_left_out:
            screened.left_out.append(name)
            continue
        elif doubt:
            screened.doubts[name] = doubt
            continue
        if path.is_dir() and (not path.is_symlink() or top == path):
            pending += [(below, top) for below in path.iterdir()]
        else:
            screened.files.append(name)
    return Screened(
        sorted(screened.files), sorted(screened.left_out), dict(sorted(screened.doubts.items())), screened.vouched
    )


def is_stray(name: str) -> bool:
    """Whether a relative path is hidden, or is what an editor left."""
    return any(part.startswith(".") or _LITTER.fullmatch(part) for part in name.split("/"))


def doubt_about(path: Path, folder: Path) -> str | None:
    """Why a file that lies in this folder, or below it, may not be meant for others."""
    if path.name.startswith("."):
        return "is hidden"
    if not path.exists():
        return None
    if is_more_private(path, folder):
        return "is more private than its folder"
    if path.is_file() and (_CREDENTIALS.fullmatch(path.name) or _holds_private_key(path)):
        return "looks like a key or a password"
    return None


def _doubt_about_link(path: Path, folder: Path, trusted: Sequence[Path]) -> str | None:
    if not path.is_symlink() or not path.exists():
        return None
    target = real_path(path)
    tops = [top for top in trusted if target.is_relative_to(top)]
    if not tops:
        return f"is a link to {target}, outside the folder"
    for step in _steps(max(tops, key=lambda top: len(top.parts)), target):
        if doubt := doubt_about(step, folder):
            return f"is a link, and {step} {doubt}"
    return None


def _steps(top: Path, path: Path) -> Iterator[Path]:
    for part in path.relative_to(top).parts:
        top /= part
        yield top


def _holds_private_key(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_PRIVATE_KEY.search(file.read(_SEARCHED_BYTES)))


def listed(lines: Sequence[str], most: int = 10) -> str:
    """For a message."""
    rest = [f"and {len(lines) - most} more"] if len(lines) > most else []
    return "\n".join(f"  {line}" for line in (*lines[:most], *rest))
