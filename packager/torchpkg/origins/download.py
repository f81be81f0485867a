"""PyTorch's wheels, fetched by pip with the user's own pip settings."""

import re
import sys
from pathlib import Path

from packaging.version import Version

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.system import process
from torchpkg.system.arch import Arch
from torchpkg.system.cache import cache_folder, locked, scratch
from torchpkg.system.progress import step

DEFAULT_TORCH = "2.5.1"
OLDEST_TORCH = (2, 5)
_NEWEST_CPU_WHEEL = (2, 10)  # later aarch64 wheels on the default index are CUDA builds

CPU_WHEEL_ADVICE = (
    "Download the CPU wheel from PyTorch's own index (choose CPU at pytorch.org/get-started) and pass it with --wheel."
)


def matches(requested: str, version: str) -> bool:
    """Whether a version is the requested one, where 2.5 stands for any 2.5.x."""
    release = Version(requested).release
    return Version(version).release[: len(release)] == release


def check_version(requested: str, arch: Arch, *, to_download: bool) -> None:
    if not re.fullmatch(r"[0-9]{1,3}\.[0-9]{1,3}(\.[0-9]{1,3})?", requested):
        raise InputError(f"--torch {requested} is not a PyTorch version.", "Write it as 2.5.1 or 2.10.")
    series = Version(requested).release[:2]
    if series < OLDEST_TORCH:
        raise InputError(f"PyTorch {requested} is too old.", "Choose 2.5.0 or later.")
    if to_download and arch is Arch.ARM64 and series > _NEWEST_CPU_WHEEL:
        raise InputError(
            f"--torch goes from 2.5.0 to 2.10: after that, pip's aarch64 wheels need CUDA, as {requested} would.",
            CPU_WHEEL_ADVICE,
        )


def cached_wheel(requested: str, arch: Arch) -> Path | None:
    wheels = {Version(w.name.split("-")[1]): w for w in _folder().glob(f"torch-*_{arch.machine}.whl")}
    found = [version for version in wheels if matches(requested, str(version))]
    return wheels[max(found)] if found else None


def fetch_wheel(requested: str, arch: Arch, *, offline: bool) -> Path:
    with locked(f"torch-{requested}-{arch}"):
        # A series such as 2.5 means its newest release, which only the index knows.
        cached = cached_wheel(requested, arch)
        if cached and (offline or len(Version(requested).release) == 3):
            return cached
        if offline:
            raise TorchpkgError(
                f"--offline: the {arch} wheel of PyTorch {requested} is not in the cache {cache_folder()}.",
                "Pass it with --wheel, or run the same command once with a network.",
            )
        with step(f"Downloading PyTorch {requested} for {arch}"), scratch() as folder:
            _download(requested, arch, folder)
            wheel = next(folder.glob("torch-*.whl"))
            _folder().mkdir(exist_ok=True)
            return wheel.replace(_folder() / wheel.name)


def _folder() -> Path:
    return cache_folder() / "wheels"


def _download(requested: str, arch: Arch, folder: Path) -> None:
    # Without +cpu, pip would fetch an x86_64 CUDA build of nearly a gigabyte.
    if arch is Arch.X86_64:
        requirement = f"torch=={requested}+cpu"
    else:
        requirement = f"torch=={requested}" + (".*" if len(Version(requested).release) == 2 else "")
    tags = [f"--platform={tag}_{arch.machine}" for tag in ("manylinux2014", "manylinux_2_28", "linux")]
    # libtorch is the same in the wheel for every Python, and each of these releases has one for 3.11.
    options = ["--quiet", "--no-input", "--no-deps", "--only-binary=:all:", "--python-version=3.11", *tags]
    pip = process.run([sys.executable, "-m", "pip", "download", *options, "--dest", folder, requirement], check=False)
    if pip.status != 0:
        raise TorchpkgError(
            f"pip could not download {requirement} for {arch}:\n{pip.tail}",
            CPU_WHEEL_ADVICE
            if arch is Arch.X86_64
            else "Check the version, the network, the disk space and `pip config list`, or pass --wheel FILE.",
        )
