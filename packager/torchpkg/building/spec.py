"""What to build, as the user asks for it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system.arch import Arch
from torchpkg.system.toolchain import ToolchainKind


@dataclass(frozen=True, kw_only=True)
class BuildSpec:
    """The options of `torchpkg build`. None leaves a choice to the wheel or to the default."""

    torch: str | None = None
    arch: Arch = Arch.ARM64
    blas: str | None = None
    blas_root: Path | None = None
    blas_variant: str | None = None
    blas_license: Path | None = None
    target_cpu: str | None = None
    mkldnn: bool | None = None
    wheel: Path | None = None
    toolchain: ToolchainKind | None = None
    source: str | None = None
    compiler: str | None = None
    cpu: str | None = None
    acl: Path | None = None
    cxx11_abi: bool | None = None
    defines: Sequence[str] = ()  # NAME=VALUE, for PyTorch's CMake
    launcher: str | None = None
    build_dir: Path | None = None
    jobs: int | None = None
    offline: bool = False
    output: Path | None = None

    def __post_init__(self) -> None:
        # Callers from Python write these as strings.
        if self.arch not in tuple(Arch):
            raise InputError(f"Unknown architecture {self.arch!r}.", f"Choose {' or '.join(Arch)}.")
        object.__setattr__(self, "arch", Arch(self.arch))
        for name in ("blas_root", "blas_license", "wheel", "acl", "build_dir", "output"):
            if (path := getattr(self, name)) is not None:
                object.__setattr__(self, name, Path(path))
        if self.source is not None:
            object.__setattr__(self, "source", os.fspath(self.source))
