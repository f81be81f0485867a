"""What an origin hands over: libtorch's files as they came, and the facts about them."""

from dataclasses import dataclass
from pathlib import Path

from torchpkg.system.arch import Arch


@dataclass(frozen=True, kw_only=True)
class RawTree:
    origin: str
    source: str  # for the manifest, so never a path
    sha256: str
    torch_version: str
    arch: Arch
    include: Path
    library_folders: tuple[Path, ...]  # the first holds libtorch.so
    licenses: dict[str, Path]
    mkldnn: bool
    mkl: bool
    cxx_standard: int
    definitions: tuple[str, ...]

    def libraries(self, pattern: str) -> list[Path]:
        return [path for folder in self.library_folders for path in sorted(folder.glob(pattern))]
