"""What an origin hands over: libtorch's files as they came, and the facts about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from torchpkg.sdk.components import Component
from torchpkg.sdk.manifest import Compiled
from torchpkg.system.arch import Arch
from torchpkg.system.elf import is_elf


@dataclass(frozen=True, kw_only=True)
class Edits:
    """What libtorch_cpu.so is to ask for instead."""

    needs: Mapping[str, str] = field(default_factory=dict)
    renamed_symbols: Mapping[str, str] = field(default_factory=dict)
    unversioned: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RawTree:
    origin: str
    source: str  # for the manifest, so never a path
    sha256: str | None
    torch_version: str
    arch: Arch
    include: Path
    library_folders: tuple[Path, ...]  # the first holds libtorch.so
    licenses: dict[str, Path]
    mkldnn: bool
    mkl: bool
    cxx_standard: int
    definitions: tuple[str, ...]
    owners: Mapping[Path, Component] = field(default_factory=dict)  # of the libraries that are not PyTorch's
    unused_libraries: frozenset[str] = frozenset()  # linked, but never called
    compiled: Compiled | None = None
    has_cuda: bool = False
    edits: Edits = field(default_factory=Edits)
    openblas: Path | None = None  # for a libtorch that was linked to a BLAS which the SDK leaves out

    def libraries(self, pattern: str) -> list[Path]:
        """A compiler's folder also has archives, specs and linker scripts under such names."""
        return [path for folder in self.library_folders for path in sorted(folder.glob(pattern)) if is_elf(path)]
