"""QEMU, and the root folder of C libraries that a foreign program runs on."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from torchpkg.errors import TorchpkgError
from torchpkg.system import conda, process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.distros import parse_version
from torchpkg.system.progress import log
from torchpkg.system.toolchain import PINNED_GCC, Toolchain

PINNED_QEMU = "10.2.2"
_OLDEST_TESTED_QEMU = (10, 0)
GLIBC_RELEASES = ("2.17", "2.28", "2.34", "2.39")


def pinned_qemu(arch: Arch) -> conda.Environment:
    return conda.Environment(
        name=f"qemu-{arch}",
        platform=host_arch().conda_platform,
        specs=(f"qemu-execve-{arch.machine}=={PINNED_QEMU}",),
        instead="Or install QEMU 10 or later (Debian: qemu-user).",
    )


@dataclass(frozen=True)
class Qemu:
    path: Path
    version: str = PINNED_QEMU

    @property
    def is_too_old(self) -> bool:
        """Recent libtorch crashes under 7.2, which shows it the host's CPU in /proc."""
        return parse_version(self.version) < _OLDEST_TESTED_QEMU


def system_qemu(arch: Arch, model: str = "max") -> Qemu | None:
    for name in (f"qemu-{arch.machine}", f"qemu-{arch.machine}-static"):
        found = shutil.which(name)
        if found and model.partition(",")[0] in process.run([found, "-cpu", "help"], check=False).stdout.split():
            version = re.search(r"version ([0-9.]+)", process.run([found, "--version"], check=False).stdout)
            return Qemu(Path(found), version[1] if version else "0")
    return None


def get_qemu(arch: Arch, model: str, *, offline: bool) -> Qemu:
    """The pinned one, unless a recent one on PATH saves the download. An old one serves only if nothing else can."""
    pinned = pinned_qemu(arch)
    found = None if pinned.is_installed else system_qemu(arch, model)
    if found and not found.is_too_old:
        return found
    try:
        return Qemu(pinned.install(offline=offline) / "bin" / f"qemu-execve-{arch.machine}")
    except TorchpkgError:
        if found is None:
            raise
    log.warning("QEMU %s cannot be downloaded. Recent PyTorch may crash under %s.", PINNED_QEMU, found.version)
    return found


def toolchain_root(toolchain: Toolchain) -> Path | None:
    """The root that comes with a system cross compiler, such as /usr/aarch64-linux-gnu."""
    loader = toolchain.library(toolchain.arch.loader)
    return loader.parent.parent if loader else None


def pinned_root(arch: Arch, glibc: str, *, offline: bool) -> Path:
    """A root with the oldest glibc that meets the floor, so that a run also tests the floor."""
    release = next((r for r in GLIBC_RELEASES if parse_version(r) >= parse_version(glibc)), None)
    if release is None:
        raise TorchpkgError(
            f"The program needs glibc {glibc}, and the newest one to emulate is {GLIBC_RELEASES[-1]}.",
            f"Run it on an {arch} machine, or build with libraries from an older distribution.",
        )
    root = Path(f"{arch.machine}-conda-linux-gnu", "sysroot")

    def add_cxx_runtime(prefix: Path) -> None:
        for name in ("libstdc++.so.6", "libgcc_s.so.1"):
            (prefix / root / "lib64" / name).unlink(missing_ok=True)
            shutil.copy(prefix / "lib" / name, prefix / root / "lib64" / name)

    environment = conda.Environment(
        name=f"glibc-{release}-{arch}",
        platform=arch.conda_platform,
        specs=(f"sysroot_{arch.conda_platform}=={release}", f"libstdcxx=={PINNED_GCC}", f"libgcc=={PINNED_GCC}"),
        finish=add_cxx_runtime,
    )
    return environment.install(offline=offline) / root
