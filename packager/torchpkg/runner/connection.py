"""Where an SDK's runner is loaded: in this process when that is safe, else in a child."""

import os
import threading
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from torchpkg import _native
from torchpkg.errors import TorchpkgError
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for, runs_natively
from torchpkg.system.cache import is_offline
from torchpkg.system.elf import read_elf

_loading = threading.Lock()
_loaded_by: int | None = None  # the process that first loaded a runner, which a forked one inherits


@dataclass(frozen=True)
class Link:
    connection: _native.Connection
    why_isolated: str | None  # None: it is in this process


def connect(sdk: Sdk, why_isolated: str | None, cpu: str | None, *, needs_libtorch: bool) -> Link:
    global _loaded_by
    sdk.require_current_runner()
    with _loading:
        why_isolated = why_isolated or _obstacle(sdk, needs_libtorch)
        if why_isolated is None:
            try:
                _loaded_by = os.getpid() if needs_libtorch else _loaded_by
                return Link(_native.open_library(bytes(sdk.path)), None)
            except TorchpkgError as error:  # such as an older libstdc++ that Python has already loaded
                why_isolated = error.cause
    launcher = launcher_for(sdk, cpu=cpu, offline=is_offline())
    return Link(RunnerProcess(sdk, launcher, quiet=False).connection, why_isolated)


def wants_python(library: "str | os.PathLike[str]") -> bool:
    try:
        return "libtorch_python.so" in read_elf(Path(library)).needed
    except (OSError, TorchpkgError):
        return False  # the runner says what is wrong with it


def _obstacle(sdk: Sdk, needs_libtorch: bool) -> str | None:
    if not runs_natively(sdk):
        return "the SDK is for another CPU, so it runs under QEMU"
    if not needs_libtorch:
        return None
    if sdk.manifest.blas not in ("openblas", "mkl"):
        return f"{sdk.manifest.blas} takes its thread settings from the environment of a new process"
    if _loaded_by not in (None, os.getpid()):
        return "this process is a fork of one that had loaded libtorch, whose threads are gone"
    # A library of a rebuilt SDK shows as "(deleted)", and so counts as another.
    mapped = {os.fsdecode(line.split(maxsplit=5)[-1]) for line in Path("/proc/self/maps").read_bytes().splitlines()}
    others = sorted(path for path in mapped if "/libc10.so" in path and path != str(sdk.path / "lib/libc10.so"))
    if others:
        return f"another libtorch is already loaded, from {Path(others[0]).parent}"
    if _another_torch_is_installed(sdk):
        return "another build of torch is installed, and importing it later would clash with the SDK's"
    return None


def _another_torch_is_installed(sdk: Sdk) -> bool:
    """Its Python bindings would bind to the libtorch that is already loaded, and only their own build suits them."""
    for torch in metadata.distributions(name="torch"):
        has_gpu_libraries = any(Path(str(torch.locate_file("torch/lib"))).glob("libc10_*.so"))
        if has_gpu_libraries or torch.version.partition("+")[0] != sdk.manifest.torch_version:
            return True
    return False
