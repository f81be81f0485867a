"""The licence of a BLAS that the user brought."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torchpkg.blas import armpl, kml
from torchpkg.blas.provider import Blas
from torchpkg.sdk.components import Component, known_component, license_files_in
from torchpkg.system.elf import Elf
from torchpkg.system.files import sha256
from torchpkg.system.progress import log
from torchpkg.system.resources import LICENSES

_OPEN = {"openblas_get_config": "openblas", "bli_init": "blis"}
# A symbol of its BLAS, and the names of its other libraries.
_PROPRIETARY = {
    "kml": (kml.MARKER, r"libk(m|ml_rt|lapack\w*|service|fft\w*|vml|svml|spblas|solver)\.so"),
    "armpl": (armpl.MARKER, r"lib(armpl\w*|amath|astring)\.so"),
}


def blas_component(blas: Blas, given: Path | None) -> Component:
    """What the library is follows from its symbols, so KML stays proprietary under any file name."""
    main = blas.libraries[-1]
    source = f"local file {main.path.resolve().name}"
    exports = frozenset().union(*(library.exports for library in blas.libraries))
    proprietary = proprietary_name(blas.libraries)
    open_source = next((name for marker, name in _OPEN.items() if marker in exports), None)
    if open_source and not proprietary:
        known = known_component(open_source, source)
        extra = ((f"supplied/{given.name}", given),) if given else ()
        return replace(known, sha256=sha256(main.path), license_files=known.license_files + extra)
    texts = [given] if given else licenses_near(blas.root)
    if not texts:
        log.warning("No licence file was found in %s. Pass --blas-license FILE to put it in the SDK.", blas.root)
    return Component(
        name=proprietary or "custom-blas",
        source=source,
        sha256=sha256(main.path),
        license="LicenseRef-Proprietary" if proprietary else "NOASSERTION",
        license_files=tuple((text.name, text) for text in texts or [LICENSES / "NO-LICENSE-FOUND"]),
        redistributable=not proprietary,
    )


def proprietary_name(libraries: Sequence[Elf]) -> str | None:
    for elf in libraries:
        for name, (marker, family) in _PROPRIETARY.items():
            if marker in elf.exports or re.match(family, elf.soname or elf.path.name):
                return name
    return None


def licenses_near(root: Path) -> list[Path]:
    # HPCKit and Arm keep the terms above the library's own folder; other parents are not its own.
    parents = [p for p in root.parents[:3] if any(word in str(p).lower() for word in ("hpckit", "kml", "/opt/arm"))]
    for folder in (root, *parents):
        if found := license_files_in(folder):
            return found
    return []
