"""What a bundle is asked to hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class BundleSpec:
    """The arguments of `torchpkg bundle`."""

    programs: Sequence[Path]
    output: Path
    sdk: Path | None = None
    add: Sequence[Path] = ()
    omit: Sequence[str] = ()
    lib_dirs: Sequence[Path] = ()
    exclude: Sequence[str] = ()
    target: str | Sequence[str] | None = None
    cpu: str | None = None
    allow_proprietary: bool = False
    trim_to: Sequence[Path] = ()
    keep: Sequence[str] = ()
    inputs: Sequence[str] = ()
    mode: str | None = None
    build_dir: Path | None = None
