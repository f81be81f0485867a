"""How to compile against an SDK and start its programs on this machine: directly, or under QEMU."""

import os
from dataclasses import dataclass

from torchpkg.errors import InputError
from torchpkg.sdk.consumer_files import cmake_text, fill_template
from torchpkg.sdk.folder import PRIVATE_LIBRARIES, Sdk
from torchpkg.system import emulator
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cpus import cpu_named, cpu_with, host_cpu_features
from torchpkg.system.distros import parse_version
from torchpkg.system.toolchain import Toolchain, get_toolchain, system_toolchain

# Settings for the host's own libraries, which make no sense to a program of another architecture.
_HOST_ONLY_VARIABLES = ("LD_LIBRARY_PATH", "LD_PRELOAD", "OPENBLAS_CORETYPE")


@dataclass(frozen=True)
class Launcher:
    prefix: tuple[str, ...] = ()  # goes before the program
    cpu: str | None = None  # the emulated CPU

    @property
    def emulated(self) -> bool:
        return bool(self.prefix)

    def environment(self) -> dict[str, str]:
        return {k: v for k, v in os.environ.items() if not (self.emulated and k in _HOST_ONLY_VARIABLES)}


def runs_natively(sdk: Sdk) -> bool:
    """A wrong vector length is for the probes to find here. QEMU would hide it."""
    return sdk.manifest.arch is host_arch() and host_cpu_features().issuperset(sdk.manifest.cpu_features)


def launcher_for(sdk: Sdk, *, cpu: str | None = None, glibc: str | None = None, offline: bool = False) -> Launcher:
    """`cpu` forces emulation as that CPU. `glibc` is the least that the emulated system must offer."""
    manifest = sdk.manifest
    if cpu is None and runs_natively(sdk):
        return Launcher()
    if manifest.arch is Arch.ARM64:
        # Earlier releases wrote kunpeng920f for that CPU with 512-bit SME.
        named = cpu or (None if manifest.vector_unit == "sme" else manifest.target_cpu)
        chosen = cpu_named(named) if named else cpu_with(manifest.vector_unit or "neon")
        name, model = chosen.name, chosen.qemu
    elif cpu is None:
        name = model = "max"
    else:
        raise InputError(f"--cpu names an ARM CPU, but {sdk.path} is for {manifest.arch}.", "Leave --cpu out.")
    prefix = [str(emulator.get_qemu(manifest.arch, model, offline=offline)), "-cpu", model]
    if manifest.arch is not host_arch():
        system = system_toolchain(manifest.arch) if manifest.toolchain == "system" else None
        floor = max(manifest.glibc_floor, glibc or "0", key=parse_version)
        root = (system and emulator.toolchain_root(system)) or emulator.pinned_root(
            manifest.arch, floor, offline=offline
        )
        prefix += ["-L", str(root)]
    return Launcher(tuple(prefix), name)


def consumer_toolchain(sdk: Sdk, *, offline: bool = False) -> Toolchain:
    """The system's compiler where it suits the SDK, as it is what users have; else the pinned one."""
    arch = sdk.manifest.arch
    suits = arch is host_arch() or sdk.manifest.toolchain == "system"
    return (system_toolchain(arch) if suits else None) or get_toolchain("pinned", arch, offline=offline)


def cmake_toolchain_file(sdk: Sdk, toolchain: Toolchain, launcher: Launcher) -> bytes:
    text = fill_template(
        "toolchain.cmake.in",
        {
            "CROSS": "ON" if sdk.manifest.arch is not host_arch() else "OFF",
            "PROCESSOR": sdk.manifest.arch.machine,
            "COMPILER": cmake_text(toolchain.cxx),
            "C_COMPILER": cmake_text(toolchain.cc),
            "EMULATOR": " ".join(map(cmake_text, launcher.prefix)),
            "SDK": cmake_text(sdk.path),
            "RUNTIME": cmake_text(sdk.path / PRIVATE_LIBRARIES) if toolchain.kind == "pinned" else "",
        },
    )
    return os.fsencode(text)  # it holds paths, in whatever encoding this system has
