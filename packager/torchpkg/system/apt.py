"""A Debian release's packages, through the host's apt and its mirror, with nothing changed on the host."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.system import process
from torchpkg.system.arch import Arch

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")

_DEBIAN_RELEASE = r"bullseye|bookworm|trixie|forky|sid|(old)*stable|testing|unstable"
# The host's hooks would run after our update, and some of them empty its own package cache.
_CLEARED = ("Update::Pre-Invoke", "Update::Post-Invoke", "Update::Post-Invoke-Success", "Default-Release")


def debian_mirror() -> str:
    if named := os.environ.get("TORCHPKG_DEBIAN_MIRROR"):
        return named
    listed = process.run(
        ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)"]
    )
    found = [m[1] for m in re.finditer(rf"^(\S+) ({_DEBIAN_RELEASE}) main$", listed.stdout, re.MULTILINE)]
    if not found:
        raise InputError("apt's sources name no Debian mirror.", "Set TORCHPKG_DEBIAN_MIRROR to the URL of one.")
    # Vendors' repositories use Debian's release names too.
    return next((uri for uri in found if re.search(r"/debian(/|\.list/?)?$", uri)), found[0])


class PrivateApt:
    def __init__(self, folder: Path, release: str, arch: Arch) -> None:
        self._folder = folder
        for name in ("lists/partial", "archives/partial", "nothing"):
            (folder / name).mkdir(parents=True)
        (folder / "status").touch()
        (folder / "apt.conf").write_text("".join(f"#clear APT::{name};\n" for name in _CLEARED))
        entry = f"[signed-by={KEYRING}] {debian_mirror()} {release} main"
        (folder / "sources.list").write_text(f"deb {entry}\ndeb-src {entry}\n", encoding="utf-8")
        architecture = "amd64" if arch is Arch.X86_64 else "arm64"
        settings = {
            "APT::Architecture": architecture,
            "APT::Architectures": architecture,
            "Acquire::Languages": "none",
            "Acquire::Retries": 3,
            "Dir::Cache": folder,
            "Dir::Log": folder,
            "Dir::State": folder,
            "Dir::State::status": folder / "status",
            "Dir::Etc::SourceList": folder / "sources.list",
            "Dir::Etc::SourceParts": folder / "nothing",
            "Dir::Etc::Preferences": folder / "status",
            "Dir::Etc::PreferencesParts": folder / "nothing",
        }
        self._options = ["-qq", f"-c{folder / 'apt.conf'}", *(f"-o{name}={value}" for name, value in settings.items())]
        self._get("update", "--error-on=any")

    def download(self, packages: Sequence[str]) -> list[Path]:
        """The .deb files of these packages and of all that they depend on."""
        self._get("install", "--download-only", "--no-install-recommends", *packages)
        return sorted((self._folder / "archives").glob("*.deb"))

    def source(self, package: str) -> Path:
        """The package's .dsc file, with the archives that it lists beside it."""
        self._get("source", "--download-only", package)
        return next(self._folder.glob(f"{package}_*.dsc"))

    def upstream_archive(self, package: str) -> Path:
        self._get("source", "--download-only", "--tar-only", package)
        return next(self._folder.glob(f"{package}_*.orig.tar.*"))

    def _get(self, *arguments: str) -> None:
        finished = process.run(["apt-get", *self._options, *arguments], check=False, cwd=self._folder)
        if finished.status != 0:
            raise TorchpkgError(
                f"apt-get {arguments[0]} failed:\n{finished.tail}",
                "Check the network and that debian-archive-keyring is up to date, or set TORCHPKG_DEBIAN_MIRROR.",
            )
