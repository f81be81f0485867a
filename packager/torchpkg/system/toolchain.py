"""The C++ compiler for a target: the system's GCC, or a pinned one from conda-forge."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from torchpkg.errors import InputError
from torchpkg.system import conda, process
from torchpkg.system.arch import Arch, host_arch

ToolchainKind = Literal["pinned", "system"]

PINNED_GCC = "15.2.0"
_OLDEST_GCC = 9  # libtorch's headers refuse older ones

# Each would let a file from outside the SDK, or a path of this machine, into what we compile.
_COMPILER_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH")


@dataclass(frozen=True)
class Toolchain:
    kind: ToolchainKind
    arch: Arch
    cxx: Path
    version: str

    def __str__(self) -> str:
        return f"{self.kind} GCC {self.version}"

    @property
    def cc(self) -> Path:
        return self.cxx.with_name(self.cxx.name.replace("g++", "gcc"))

    def compile(self, *arguments: str | Path, cwd: Path | None = None) -> None:
        process.run([self.cxx, *arguments], cwd=cwd, env=process.environment_without(*_COMPILER_VARIABLES))

    def strip(self, source: Path, destination: Path) -> None:
        process.run([self.tool("strip"), "--strip-unneeded", "-o", destination, source])

    def tool(self, name: str) -> str:
        return process.run([self.cxx, f"-print-prog-name={name}"]).stdout.strip()

    def library(self, name: str) -> Path | None:
        found = Path(process.run([self.cxx, f"-print-file-name={name}"]).stdout.strip())
        return found.resolve() if found.is_absolute() else None


def system_toolchain(arch: Arch) -> Toolchain | None:
    for name in ("g++", f"{arch.machine}-linux-gnu-g++", f"{arch.machine}-none-linux-gnu-g++"):
        cxx = shutil.which(name)
        if cxx is None:
            continue
        target = process.run([cxx, "-dumpmachine"], check=False).stdout
        version = process.run([cxx, "-dumpfullversion"], check=False).stdout.strip()
        major = version.partition(".")[0]
        if target.startswith(arch.machine) and major.isdigit() and int(major) >= _OLDEST_GCC:
            return Toolchain("system", arch, Path(cxx), version)
    return None


def pinned_environment(arch: Arch, gcc: str = PINNED_GCC) -> conda.Environment:
    target = arch.conda_platform
    return conda.Environment(
        name=f"gcc-{arch}",
        platform=host_arch().conda_platform,
        # Programs linked against glibc 2.17 run on every distribution that we target.
        specs=(f"gxx_impl_{target}=={gcc}", f"binutils_impl_{target}==2.45.1", f"sysroot_{target}==2.17"),
        finish=_remove_specs,
        instead=f"Or install GCC {_OLDEST_GCC} or later for {arch}, and build with --toolchain system.",
    )


def _remove_specs(prefix: Path) -> None:
    """conda's GCC specs put the prefix into every program's run path, and break on a space in it."""
    for specs in prefix.glob("lib/gcc/*/*/specs"):
        specs.unlink()


def get_toolchain(kind: ToolchainKind, arch: Arch, *, offline: bool) -> Toolchain:
    if kind == "pinned":
        prefix = pinned_environment(arch).install(offline=offline)
        return Toolchain(kind, arch, prefix / "bin" / f"{arch.machine}-conda-linux-gnu-g++", PINNED_GCC)
    found = system_toolchain(arch)
    if found is None:
        raise InputError(
            f"No GCC {_OLDEST_GCC} or later for {arch} is on PATH.",
            f"Install {arch.machine}-linux-gnu-g++, or pass --toolchain pinned to have one downloaded.",
        )
    return found


def build_environment() -> dict[str, str]:
    """Without the variables through which a shell set up for other work would change the result."""
    flags = ("CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "CPLUS_", "C_INCLUDE", "LIBRARY_PATH", "LD_RUN_PATH")
    kept = process.environment_without(*flags, "CMAKE_", "DESTDIR", "PKG_CONFIG", "ACL_ROOT_DIR", "CLICOLOR")
    # PyTorch's generators read and print text in the locale's encoding, and we look for "error" in the output.
    return {k: v for k, v in kept.items() if k not in ("CC", "CXX")} | {"PYTHONUTF8": "1", "LC_ALL": "C"}
