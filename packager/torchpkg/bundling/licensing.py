"""Whose software a file of the user's is, and where its licence lies."""

import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from torchpkg.blas.licensing import licenses_near, proprietary_name
from torchpkg.sdk.components import Component, component_of, license_files_in
from torchpkg.system.elf import Elf
from torchpkg.system.files import sha256
from torchpkg.system.resources import LICENSES


def component_for(path: Path, elf: Elf | None = None) -> Component:
    real = path.resolve()
    proprietary = proprietary_name([elf]) if elf else None
    package = _debian_package(real, elf.soname) if elf else None
    texts = [package] if package else licenses_near(real.parent) if proprietary else _licenses_beside(real)
    component = Component(
        name=proprietary or (package.parent.name if package else path.name),
        source="a distribution's package" if package else f"local file {real.name}",
        sha256=None if package or real.is_dir() else sha256(real),
        license="LicenseRef-Proprietary" if proprietary else "NOASSERTION",
        license_files=tuple((text.name, text) for text in texts or [LICENSES / "NO-LICENSE-FOUND"]),
        redistributable=not proprietary,
    )
    return component if package or not elf else replace(component_of(real, component), sha256=component.sha256)


def _licenses_beside(path: Path) -> list[Path]:
    folder = path if path.is_dir() else path.parent
    above = [folder.parent] if re.fullmatch(r"bin|lib|lib64|(cmake-)?build.*", folder.name) else []
    found = ([text for text in license_files_in(each) if text.stat().st_size] for each in (folder, *above))
    return next(filter(None, found), [])


def _debian_package(path: Path, soname: str | None) -> Path | None:
    """The copyright file of the package that holds this file, on this machine or in a root of the target's."""
    root = next((parent for parent in path.parents if (parent / "usr/share/doc").is_dir()), None)
    if root is None or not path.relative_to(root).as_posix().startswith(("usr/", "lib", "bin")):
        return None
    names = [_owners(root).get(path.relative_to(root).as_posix().removeprefix("usr/"))]
    # Unpacked packages have no database, but Debian's policy names a library's package after it.
    if not _owners(root) and (match := re.fullmatch(r"(.+)\.so\.(.+)", (soname or "").lower().replace("_", "-"))):
        names += [match[1] + match[2], f"{match[1]}-{match[2]}", f"{match[1]}{match[2]}t64"]
    found = (root / "usr/share/doc" / name / "copyright" for name in names if name)
    return next((each for each in found if each.is_file()), None)


@lru_cache(maxsize=4)
def _owners(root: Path) -> dict[str, str]:
    return {
        line.removeprefix("/usr").lstrip("/"): listing.stem.partition(":")[0]
        for listing in sorted(root.glob("var/lib/dpkg/info/*.list"))
        for line in os.fsdecode(listing.read_bytes()).splitlines()
    }
