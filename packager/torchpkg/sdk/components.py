"""Whose software each file of an SDK is, and the licence that goes with it."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from torchpkg.sdk.manifest import Input
from torchpkg.system.resources import LICENSES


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
}
_KNOWN_LIBRARIES = {
    r"libarm_compute": "acl",
    r"libblis": "blis",
    r"lib(gomp|gfortran|quadmath|atomic|stdc\+\+)\b": "gcc-runtime",
    r"lib(omp|iomp5|c\+\+|c\+\+abi|unwind)\b": "llvm",
    r"libopenblas": "openblas",
}
_LICENSE_PATTERNS = ("[Ll][Ii][Cc][Ee][Nn][SsCc][Ee]*", "COPYING*", "*EULA*", "*[Ll]icense*/*")


def license_files_in(folder: Path) -> list[Path]:
    return sorted({path for pattern in _LICENSE_PATTERNS for path in folder.glob(pattern) if path.is_file()})


def known_component(name: str, source: str, version: str | None = None) -> Component:
    """Software whose licence text torchpkg carries, since its binaries often travel without it."""
    files = tuple((path.name, path) for path in sorted((LICENSES / name).iterdir()))
    return Component(name=name, source=source, version=version, license=_KNOWN_LICENSES[name], license_files=files)


def component_of(library: Path, came_with: Component) -> Component:
    for pattern, name in _KNOWN_LIBRARIES.items():
        if re.match(pattern, library.name) and name != came_with.name:
            return known_component(name, came_with.source)
    return came_with


def install_licenses(
    root: Path, files: Mapping[Component, Sequence[str]], folder: str = "share/licenses"
) -> tuple[Input, ...]:
    """Copy each component's licence into the SDK, and describe the components for the manifest."""
    inputs = []
    for component in sorted(files, key=lambda component: (component.name, component.source)):
        copies = {f"{folder}/{component.name}/{name}": path for name, path in component.license_files}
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
