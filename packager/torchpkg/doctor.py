"""What this machine has for making and running SDKs, and what it lacks."""

import platform
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from torchpkg.blas import PROVIDERS
from torchpkg.blas.provider import BlasRequest
from torchpkg.errors import TorchpkgError
from torchpkg.origins.download import DEFAULT_TORCH, cached_wheel
from torchpkg.system import conda, emulator, process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cache import cache_folder
from torchpkg.system.cpus import cpu_with
from torchpkg.system.machine import host_cpu, host_cpu_name
from torchpkg.system.toolchain import pinned_environment, system_toolchain

_NEEDED_GIB = 4


@dataclass(frozen=True)
class Finding:
    name: str
    # "download": fetched when first needed. "missing": optional. "error": no SDK can be built.
    status: Literal["ok", "download", "missing", "error"]
    detail: str


def examine() -> list[Finding]:
    machine = f"{host_cpu_name()}, {host_arch()}, {process.usable_cores()} cores, {' '.join(platform.libc_ver())}"
    return [Finding("cpu", "ok", machine), _cache(), *_tools(), *_toolchains(), *_blas_libraries()]


def _cache() -> Finding:
    folder = cache_folder()
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    free = shutil.disk_usage(existing).free / 2**30
    if free < _NEEDED_GIB:
        advice = f"a first build needs {_NEEDED_GIB} GiB: free some, or set TORCHPKG_CACHE"
        return Finding("cache", "error", f"{folder} has {free:.1f} GiB free; {advice}")
    return Finding("cache", "ok", f"{folder}, {free:.0f} GiB free")


def _tools() -> Iterator[Finding]:
    for name in ("patchelf", "cmake", "ninja"):
        try:
            yield Finding(name, "ok", str(process.installed_tool(name)))
        except TorchpkgError as error:
            yield Finding(name, "error", error.next_step)
    wheel = cached_wheel(DEFAULT_TORCH, Arch.ARM64)
    yield Finding(f"torch {DEFAULT_TORCH} arm64", "ok" if wheel else "download", str(wheel or "through pip"))


def _pinned(name: str, environment: conda.Environment) -> Finding:
    if environment.is_installed:
        return Finding(name, "ok", str(environment.prefix))
    return Finding(name, "download", f"{environment.specs[0]} from conda-forge")


def _toolchains() -> Iterator[Finding]:
    for arch in dict.fromkeys((Arch.ARM64, host_arch())):
        if found := system_toolchain(arch):
            yield Finding(f"system compiler {arch}", "ok", f"GCC {found.version}, {found.cxx}")
        else:
            yield Finding(
                f"system compiler {arch}", "missing", "the pinned one serves; without a network, install GCC 9+"
            )
        yield _pinned(f"pinned compiler {arch}", pinned_environment(arch))
    pinned = emulator.pinned_qemu(Arch.ARM64)
    qemu = None if pinned.is_installed else emulator.system_qemu(Arch.ARM64)
    yield Finding("qemu", "ok", str(qemu.path)) if qemu and not qemu.is_too_old else _pinned("qemu", pinned)


def _blas_libraries() -> Iterator[Finding]:
    request = BlasRequest(arch=Arch.ARM64, vector_unit=(host_cpu() or cpu_with("neon")).vector_unit)
    for name, find in PROVIDERS.items():
        try:
            yield Finding(f"blas {name}", "ok", ", ".join(str(elf.path) for elf in find(request).libraries))
        except TorchpkgError as error:
            if name == "openblas":
                yield Finding("blas openblas", "ok", "comes with PyTorch's wheel")
            else:
                yield Finding(f"blas {name}", "missing", error.next_step)
