"""Whose software each file of an SDK is, and the licence that goes with it."""

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from torchpkg.sdk.manifest import Input
from torchpkg.system.resources import LICENSES
from torchpkg.system.screening import doubt_about

LICENSES_FOLDER = "share/licenses"


@dataclass(frozen=True, kw_only=True)
class Component:
    name: str
    source: str
    license: str
    license_files: tuple[tuple[str, Path], ...]  # the name in the SDK, and the file to copy
    version: str | None = None
    sha256: str | None = None
    redistributable: bool = True


_KNOWN_LICENSES = {
    "acl": "MIT",
    "blis": "BSD-3-Clause",
    "gcc-runtime": "GPL-3.0-or-later WITH GCC-exception-3.1",
    "llvm": "Apache-2.0 WITH LLVM-exception",
    "mkl": "LicenseRef-Intel-Simplified-Software-License",
    "nlohmann-json": "MIT",
    "openblas": "BSD-3-Clause",
    "torchpkg": "MIT",
    "zlib": "Zlib",
}
_KNOWN_LIBRARIES = {
    r"libarm_compute": "acl",
    r"libblis": "blis",
    r"lib(gomp|gfortran|quadmath|atomic|stdc\+\+)\b": "gcc-runtime",
    r"lib(omp|iomp5|c\+\+|c\+\+abi|unwind)\b": "llvm",
    r"libopenblas": "openblas",
}
# A licence's text, and not a key that a product is licensed with or the code that checks one.
_LICENSE_NAME = re.compile(
    r"(LICEN[SC]E|COPYING|.*EULA).*"
    r"|(?i:licen[sc]es?([-_. ]?(terms|text|agreement|notice|apache|bsd|mit|l?gpl|en|cn|zh|v?[0-9]))*(\.\w+)?)"
)
_LICENSE_OF_A_PART = re.compile(r"(LICEN[SC]E|COPYING)\.[a-z][\w+-]{4,}")  # such as LICENSE.lapack
_LICENSE_FOLDER = re.compile(r"(.*[-_. ])?licen[sc]e(s|s?[-_. ](terms|texts?|agreements?))?", re.IGNORECASE)
_TEXT_SUFFIX = re.compile(r"|\.((?i:txt|md|rst|html?|pdf|rtf|docx?|terms|lesser|apache|bsd|mit|l?gpl)|[A-Z0-9])[\w+-]*")
_NOT_A_TEXT = re.compile(
    r"(^|[-_. ]|licen[sc]e)(keys?|lic|dat|secret|serial|token|password|server|activation)([-_. ]|$)", re.IGNORECASE
)


def license_files_in(folder: Path) -> list[Path]:
    found = [path for path in folder.glob("*") if _LICENSE_NAME.fullmatch(path.name)]
    for below in folder.glob("*"):
        if _LICENSE_FOLDER.fullmatch(below.name) and not below.is_symlink() and not doubt_about(below, folder):
            found += below.glob("*")
    return sorted(path for path in found if path.is_file() and _is_license_text(path))


def _is_license_text(path: Path) -> bool:
    real = path.resolve()
    if path.is_symlink() and not (_LICENSE_NAME.fullmatch(real.name) or _LICENSE_FOLDER.fullmatch(real.parent.name)):
        return False
    return all(
        (_TEXT_SUFFIX.fullmatch(each.suffix) or _LICENSE_OF_A_PART.fullmatch(each.name))
        and not _NOT_A_TEXT.search(each.name)
        and not doubt_about(each, path.parent)
        for each in {path, real}
    )


def known_component(name: str, source: str, version: str | None = None) -> Component:
    """Software whose licence text torchpkg carries, since its binaries often travel without it."""
    files = tuple((path.name, path) for path in sorted((LICENSES / name).iterdir()))
    return Component(name=name, source=source, version=version, license=_KNOWN_LICENSES[name], license_files=files)


def component_of(library: Path, came_with: Component) -> Component:
    for pattern, name in _KNOWN_LIBRARIES.items():
        if re.match(pattern, library.name) and name != came_with.name:
            return known_component(name, came_with.source)
    return came_with


def license_originals(components: Iterable[Component], folder: str = LICENSES_FOLDER) -> dict[str, Path]:
    """The texts that are the user's and not torchpkg's, by the names of their copies."""
    copies = (pair for component in components for pair in _copies(component, folder).items())
    return {name: path for name, path in copies if not path.is_relative_to(LICENSES)}


def _copies(component: Component, folder: str) -> dict[str, Path]:
    return {f"{folder}/{component.name}/{name}": path for name, path in component.license_files}


def install_licenses(
    root: Path, files: Mapping[Component, Sequence[str]], folder: str = LICENSES_FOLDER
) -> tuple[Input, ...]:
    """Copy each component's licence into the SDK, and describe the components for the manifest."""
    inputs = []
    for component in sorted(files, key=lambda component: (component.name, component.source)):
        copies = _copies(component, folder)
        for name, path in copies.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, root / name)
        inputs.append(
            Input(
                name=component.name,
                version=component.version,
                source=component.source,
                sha256=component.sha256,
                license=component.license,
                redistributable=component.redistributable,
                license_files=tuple(sorted(copies)),
                files=tuple(sorted(files[component])),
            )
        )
    return tuple(inputs)
