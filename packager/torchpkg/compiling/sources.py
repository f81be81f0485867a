"""What `--source` names. Nothing is fetched here."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from torchpkg.errors import InputError
from torchpkg.origins.download import DEFAULT_TORCH, OLDEST_TORCH
from torchpkg.sdk.official import UPSTREAM
from torchpkg.system.distros import parse_version

DEBIAN_TORCH = "2.6.0"

_NEWEST_PATCH = {"2.5": "2.5.1", "2.7": "2.7.1", "2.9": "2.9.1"}
_GIT_URL = re.compile(r"(https?|ssh|git|file)://.+|\w[\w.-]*@[\w.-]+:.+")


@dataclass(frozen=True)
class Source:
    kind: Literal["debian", "git", "folder", "archive"]
    location: str = ""
    ref: str = ""
    version: str | None = None  # None: known only once it is fetched

    def __str__(self) -> str:
        """Free of passwords and of this machine's paths, since the manifest has it."""
        if self.kind == "debian":
            return "Debian 13's source package"
        if self.kind == "git":
            local = self.location.startswith("file:")
            return f"{'a local repository' if local else without_credentials(self.location)} at {self.ref}"
        return "a source folder" if self.kind == "folder" else Path(self.location).name


def without_credentials(text: str) -> str:
    return re.sub(r"://[^/\s]*@", "://", text)


def parse_source(given: str | None, torch: str | None) -> Source:
    if given == "debian":
        _check_request(torch, DEBIAN_TORCH, "Debian 13 has")
        return Source("debian", version=DEBIAN_TORCH)
    if given is None or _GIT_URL.fullmatch(given):
        url, _, ref = (given or UPSTREAM).partition("#")
        release = torch or DEFAULT_TORCH
        ref = ref or "v" + (_NEWEST_PATCH.get(release, f"{release}.0") if release.count(".") == 1 else release)
        if not re.fullmatch(r"\w[\w./+-]*", ref):
            raise InputError(f"{ref!r} is not a git tag, branch or commit.", "Write --source URL#NAME.")
        tagged = re.fullmatch(r"v([0-9]+\.[0-9]+\.[0-9]+)", ref)
        if tagged:
            _check_request(torch, tagged[1], f"{ref} is")
        return Source("git", url, ref, tagged[1] if tagged else None)
    path = Path(given).expanduser().resolve()
    if path.is_dir():
        return Source("folder", str(path), version=version_in(path, torch))
    if path.is_file():
        return Source("archive", str(path))
    raise InputError(
        f"--source {without_credentials(given)} is not a folder, an archive or a git URL.",
        "Name PyTorch's source, or write --source debian.",
    )


def version_in(folder: Path, requested: str | None) -> str:
    """The version of a source tree. Only its series is sure: a patch release may not update version.txt."""
    if not (folder / "version.txt").is_file() or not (folder / "CMakeLists.txt").is_file():
        raise InputError(
            f"{folder} is not PyTorch's source: it lacks version.txt or CMakeLists.txt.",
            "Name the top folder of a checkout, or of an unpacked release.",
        )
    text = (folder / "version.txt").read_text(encoding="utf-8-sig", errors="replace").strip()
    match = re.match(r"[0-9]{1,3}\.[0-9]{1,3}\.[0-9]{1,3}", text)
    if match is None or parse_version(match[0]) < OLDEST_TORCH:
        raise InputError(f"The source's version.txt says {text[:40]!r}.", "Use PyTorch 2.5.0 or later.")
    if requested and parse_version(requested)[:2] == parse_version(match[0])[:2] and requested.count(".") == 2:
        return requested
    _check_request(requested, match[0], "The source is")
    return match[0]


def _check_request(requested: str | None, version: str, subject: str) -> None:
    if requested and not f"{version}.".startswith(f"{requested}."):
        raise InputError(f"{subject} PyTorch {version}, but {requested} was asked for.", "Leave --torch out.")
