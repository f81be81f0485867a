"""How to compile against an SDK and start its programs on this machine: directly, or under QEMU."""

import os
import platform
import socket
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.sdk.consumer_files import cmake_text, fill_template
from torchpkg.sdk.folder import PRIVATE_LIBRARIES, RUNNER_PROGRAM, Sdk
from torchpkg.system import emulator, process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cache import locked
from torchpkg.system.cpus import cpu_named, cpu_with
from torchpkg.system.distros import parse_version
from torchpkg.system.machine import host_cpu_features
from torchpkg.system.toolchain import Toolchain, get_toolchain, system_toolchain

# They would let the machine's own libraries hide a fault of the SDK.
LOADER_VARIABLES = ("LD_",)
# Settings for the host's own libraries, which make no sense to a program of another architecture.
_HOST_ONLY_VARIABLES = ("LD_LIBRARY_PATH", "LD_PRELOAD", "OPENBLAS_CORETYPE")


class Launcher:
    """Starts an SDK's programs on this machine. remote/board.py does the same on another."""

    host: str | None = None
    system = Path("/")  # where /proc and /sys describe the machine

    def __init__(self, prefix: tuple[str, ...] = (), cpu: str | None = None, qemu: emulator.Qemu | None = None) -> None:
        self.prefix = prefix  # goes before the program
        self.cpu = cpu  # the emulated CPU
        self.qemu = qemu

    @property
    def emulated(self) -> bool:
        return self.cpu is not None

    @property
    def arch(self) -> Arch:
        return host_arch()

    @property
    def glibc(self) -> str:
        return platform.libc_ver()[1]

    def environment(self, without: Sequence[str] = ()) -> dict[str, str]:
        return process.environment_without(*without, *(_HOST_ONLY_VARIABLES if self.emulated else ()))

    def expect(self, sdks: Sequence[Sdk], options: Mapping[str, object] | None = None) -> None:
        """Says what will run, with which options of the runner, so that a lack shows before anything starts."""

    def alone(self) -> AbstractContextManager[None]:
        """Keeps other measurements off the machine."""
        return locked("a measurement")

    def option(self, name: str, value: str) -> str:
        """The value of an option, for a runner that `serve` started."""
        return value

    def changed_files(self, sdk: Sdk) -> list[str] | None:
        """Those that differ in the copy that runs, if there is one."""
        return None

    def run_command(
        self, sdk: Sdk, arguments: Sequence[str | Path], *, without: Sequence[str] = (), timeout: float = 3600
    ) -> process.Finished:
        """torchrun-cpp as a user starts it. `without` are the prefixes of variables that it is not to see."""
        command = [*self.prefix, sdk.path / RUNNER_PROGRAM, *arguments]
        return process.run(command, check=False, env=self.environment(without), timeout=timeout)

    def run_program(
        self, sdk: Sdk, program: Path, *, only: Mapping[str, str] | None = None, timeout: float = 600
    ) -> process.Finished:
        """One that uses the SDK, without the loader's variables, or with `only` as its whole environment."""
        environment = self.environment(LOADER_VARIABLES) if only is None else {} if self.emulated else only
        for_qemu = [word for item in (only or {}).items() for word in ("-E", "=".join(item)) if self.emulated]
        return process.run([*self.prefix, *for_qemu, program], check=False, env=environment, timeout=timeout)

    def serve(
        self, sdk: Sdk, ours: socket.socket, theirs: socket.socket, stderr: int | None, *, without: Sequence[str] = ()
    ) -> "subprocess.Popen[str]":
        """A runner that answers on `ours`, and ends with it. Ctrl-C in a notebook does not reach it."""
        command = [*self.prefix, str(sdk.path / RUNNER_PROGRAM), "--serve", str(theirs.fileno())]
        return process.start(command, stderr=stderr, env=self.environment(without), pass_fds=[theirs.fileno()])

    def stop(self, served: "subprocess.Popen[str]") -> None:
        """Ends a runner that `serve` started, in the middle of a call."""
        served.kill()

    def check_ending(self, finished: process.Finished) -> None:
        """Raises BoardError if a runner that `serve` started has ended through no fault of its own."""

    def with_local_names(self, text: str) -> str:
        """A runner's message, with the user's own names for the files in it."""
        return text


HERE = Launcher()


def runs_natively(sdk: Sdk) -> bool:
    """A wrong vector length is for the probes to find here. QEMU would hide it."""
    return sdk.manifest.arch is host_arch() and host_cpu_features().issuperset(sdk.manifest.cpu_features)


def launcher_for(sdk: Sdk, *, cpu: str | None = None, glibc: str | None = None, offline: bool = False) -> Launcher:
    """`cpu` forces emulation as that CPU. `glibc` is the least that the emulated system must offer."""
    manifest = sdk.manifest
    if cpu is None and runs_natively(sdk):
        return HERE
    if manifest.arch is Arch.ARM64:
        # Earlier releases wrote kunpeng920f for that CPU with 512-bit SME.
        named = cpu or (None if manifest.vector_unit == "sme" else manifest.target_cpu)
        chosen = cpu_named(named) if named else cpu_with(manifest.vector_unit or "neon")
        name, model = chosen.name, chosen.emulation
    elif cpu is None:
        name = model = "max"
    else:
        raise InputError(f"--cpu names an ARM CPU, but {sdk.path} is for {manifest.arch}.", "Leave --cpu out.")
    qemu = emulator.get_qemu(manifest.arch, model, offline=offline)
    prefix = [str(qemu.path), "-cpu", model]
    if manifest.arch is not host_arch():
        system = system_toolchain(manifest.arch) if manifest.toolchain == "system" else None
        floor = max(manifest.glibc_floor, glibc or "0", key=parse_version)
        root = (system and emulator.toolchain_root(system)) or emulator.pinned_root(
            manifest.arch, floor, offline=offline
        )
        prefix += ["-L", str(root)]
    return Launcher(tuple(prefix), name, qemu)


def consumer_toolchain(sdk: Sdk, *, offline: bool = False, launcher: Launcher | None = None) -> Toolchain:
    """The system's compiler where it suits the SDK and the machine, as it is what users have; else the pinned one."""
    arch = sdk.manifest.arch
    is_older = launcher is not None and parse_version(launcher.glibc) < parse_version(HERE.glibc)
    suits = (arch is host_arch() and not is_older) or sdk.manifest.toolchain == "system"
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
