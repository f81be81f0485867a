"""PyTorch's wheels, fetched by pip with the user's own pip settings."""

import re
import sys
import zipfile
import zlib
from pathlib import Path

from packaging.version import Version

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.system import process
from torchpkg.system.arch import Arch
from torchpkg.system.cache import cache_folder, locked, scratch
from torchpkg.system.files import sha256
from torchpkg.system.progress import log, step

DEFAULT_TORCH = "2.5.1"
# libtorch is the same in the wheel for every Python, and each release has one for this.
_ANY_PYTHON = "3.11"
OLDEST_TORCH = (2, 5)
# zipfile raises RuntimeError for a password and for an unknown compression.
DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)

CPU_WHEEL_ADVICE = (
    "Download the CPU wheel from PyTorch's own index (choose CPU at pytorch.org/get-started) and pass it with --wheel."
)


def matches(requested: str, version: str) -> bool:
    """Whether a version is the requested one, where 2.5 stands for any 2.5.x."""
    release = Version(requested).release
    return Version(version).release[: len(release)] == release


def check_version(requested: str) -> None:
    if not re.fullmatch(r"[0-9]{1,3}\.[0-9]{1,3}(\.[0-9]{1,3})?", requested):
        raise InputError(f"--torch {requested} is not a PyTorch version.", "Write it as 2.5.1 or 2.10.")
    if Version(requested).release[:2] < OLDEST_TORCH:
        raise InputError(f"PyTorch {requested} is too old.", "Choose 2.5.0 or later.")


def cached_wheel(requested: str, arch: Arch, python: str = _ANY_PYTHON) -> Path | None:
    pattern = f"torch-*-cp{python.replace('.', '')}-*_{arch.machine}.whl"
    wheels = {Version(w.name.split("-")[1]): w for w in _folder().glob(pattern)}
    found = [version for version in wheels if matches(requested, str(version))]
    for wheel in (wheels[version] for version in sorted(found, reverse=True)):
        if _is_sound(wheel):
            return wheel
        log.warning("%s is damaged, and is not used.", wheel)
    return None


def _is_sound(wheel: Path) -> bool:
    """By the hash that was kept, or else, more slowly, by the archive's own checksums."""
    record = wheel.with_suffix(".sha256")
    if record.exists() and record.read_bytes() == sha256(wheel).encode():
        return True
    try:
        with zipfile.ZipFile(wheel) as archive:
            return archive.testzip() is None
    except (*DAMAGED_ARCHIVE, OSError, ValueError):
        return False


def fetch_wheel(requested: str, arch: Arch, *, python: str = _ANY_PYTHON, offline: bool) -> Path:
    with locked(f"torch-{requested}-{arch}"):
        # A series such as 2.5 means its newest release, which only the index knows.
        cached = cached_wheel(requested, arch, python)
        if cached and (offline or len(Version(requested).release) == 3):
            return cached
        if offline:
            raise TorchpkgError(
                f"--offline: the {arch} wheel of PyTorch {requested} is not in the cache {cache_folder()}.",
                "Pass it with --wheel, or run the same command once with a network.",
            )
        with step(f"Downloading PyTorch {requested} for {arch}"), scratch() as folder:
            _download(requested, arch, python, folder)
            wheel = next(folder.glob("torch-*.whl"))
            _folder().mkdir(exist_ok=True)
            (_folder() / wheel.name).with_suffix(".sha256").write_text(sha256(wheel))
            return wheel.replace(_folder() / wheel.name)


def _folder() -> Path:
    return cache_folder() / "wheels"


def _download(requested: str, arch: Arch, python: str, folder: Path) -> None:
    requirement = f"torch=={requested}" + (".*" if len(Version(requested).release) == 2 else "")
    tags = [f"--platform={tag}_{arch.machine}" for tag in ("manylinux2014", "manylinux_2_28", "linux")]
    tags.append(f"--python-version={python}")
    options = ["--progress-bar=off", "--no-input", "--no-deps", "--only-binary=:all:", *tags]
    pip = process.run([sys.executable, "-m", "pip", "download", *options, "--dest", folder, requirement], check=False)
    if pip.status != 0:
        raise TorchpkgError(
            f"pip could not download {requirement} for {arch} and Python {python}:\n{pip.tail}",
            "Check the version, the network, the disk space and `pip config list`, or pass --wheel FILE.",
        )
