"""Everything that decides a compile, as frozen data, and the folder that it runs in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from torchpkg.compiling.sources import Source
from torchpkg.system.cache import cache_folder
from torchpkg.system.cpus import cpu_named
from torchpkg.system.distros import parse_version
from torchpkg.system.files import digest_of
from torchpkg.system.toolchain import ToolchainKind

CompilerKind = Literal["gcc", "clang", "bisheng"]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    source: Source
    torch: str | None  # as requested
    compiler: CompilerKind
    toolchain: ToolchainKind
    cpu: str | None  # None: any ARMv8.0 CPU
    mkldnn: bool
    acl: Path | None
    cxx11_abi: bool | None  # None: as PyTorch's wheel of that version
    defines: tuple[tuple[str, str], ...]
    launcher: str | None
    build_dir: Path | None
    jobs: int | None
    offline: bool

    @property
    def is_debian(self) -> bool:
        return self.source.kind == "debian"

    @property
    def precompiles_headers(self) -> bool:
        """Whatever the release, and with PyTorch's own list of headers. A compile farm cannot use them."""
        return self.is_debian and self.compiler == "clang" and self.launcher is None

    @property
    def may_meet_sve(self) -> bool:
        return self.cpu in (None, "native") or "sve" in cpu_named(self.cpu or "").extensions

    @property
    def folder(self) -> Path:
        """The BLAS, the job count and the output have no part in its name, so such builds share one compile."""
        source = (self.source.kind, self.source.location, self.source.ref)
        code = (self.toolchain, self.cpu, self.mkldnn, str(self.acl), self.cxx11_abi, self.defines)
        name = f"{self.source.kind}-{self.compiler}-{digest_of(source, code, self.precompiles_headers)[:8]}"
        return self.build_dir or cache_folder() / "source" / name

    @property
    def log(self) -> Path:
        return self.folder / "build.log"


def wheel_has_cxx11_abi(version: str) -> bool:
    return parse_version(version) >= (2, 6)
