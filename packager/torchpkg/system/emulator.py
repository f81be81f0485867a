"""QEMU, and the root folder of C libraries that a foreign program runs on."""

import shutil
from pathlib import Path

from torchpkg.errors import TorchpkgError
from torchpkg.system import conda, process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.distros import parse_version
from torchpkg.system.toolchain import PINNED_GCC, Toolchain

GLIBC_RELEASES = ("2.17", "2.28", "2.34", "2.39")


def pinned_qemu(arch: Arch) -> conda.Environment:
    return conda.Environment(
        name=f"qemu-{arch}", platform=host_arch().conda_platform, specs=(f"qemu-execve-{arch.machine}==10.2.2",)
    )


def system_qemu(arch: Arch, model: str = "max") -> Path | None:
    for name in (f"qemu-{arch.machine}", f"qemu-{arch.machine}-static"):
        found = shutil.which(name)
        if found and model.partition(",")[0] in process.run([found, "-cpu", "help"], check=False).stdout.split():
            return Path(found)
    return None


def get_qemu(arch: Arch, model: str, *, offline: bool) -> Path:
    if found := system_qemu(arch, model):
        return found
    return pinned_qemu(arch).install(offline=offline) / "bin" / f"qemu-execve-{arch.machine}"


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
