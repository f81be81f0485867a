"""What the model needs beside an SDK. Whatever is missing goes into torchpkg's cache."""

import shutil
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from peers.catalog import PEERS

from torchpkg.system import conda, emulator, process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cache import cache_folder, locked, scratch
from torchpkg.system.files import digest_of, sha256
from torchpkg.system.resources import CPP
from torchpkg.system.toolchain import get_toolchain

HERE = Path(__file__).parent
NUMPY = "numpy==2.4.6"


def kept(name: str, key: object, make: Callable[[Path], object]) -> Path:
    """A file or folder that `make` writes once for each key."""
    path = cache_folder() / "cycles" / f"{name}-{digest_of(key)[:16]}"
    with locked(path.name):
        if not path.exists():
            with scratch() as folder:
                make(folder / name)
                path.parent.mkdir(exist_ok=True)
                (folder / name).rename(path)
    return path


def llvm(program: str) -> Path:
    """Always of LLVM 19, since its models of the cores change between releases."""
    if found := shutil.which(f"{program}-19"):
        return Path(found)
    tools = conda.Environment(name="llvm-tools", platform=host_arch().conda_platform, specs=("llvm-tools==19.1.7",))
    return tools.install(offline=False) / "bin" / program


def qemu() -> Path:
    return emulator.pinned_qemu(Arch.ARM64).install(offline=False) / "bin/qemu-execve-aarch64"


def _compiled(source: str, arch: Arch, *flags: str) -> Path:
    def build(path: Path) -> None:
        toolchain = get_toolchain("pinned" if arch is not host_arch() else "system", arch, offline=False)
        toolchain.compile("-std=c++17", "-O2", HERE / source, *flags, "-o", path)

    return kept(Path(source).stem, [sha256(HERE / name) for name in (source, "marker.h")], build)


@cache
def plugin() -> Path:
    return _compiled("count_blocks.cpp", host_arch(), "-shared", "-fPIC")


@cache
def runner_caller() -> Path:
    return _compiled("call_runner.cpp", Arch.ARM64, f"-I{CPP / 'include'}", "-Wl,--as-needed", "-ldl")


def python_for(arch: Arch) -> Path:
    python = conda.Environment(name=f"python-{arch}", platform=arch.conda_platform, specs=("python=3.11",))
    return python.install(offline=False) / "bin/python3.11"


def packages_for(arch: Arch, wheels: Sequence[str] = (PEERS["onnxruntime"].wheel,)) -> Path:
    """For the Python of `python_for`."""
    platforms = [f"--platform=manylinux_2_{minor}_{arch.machine}" for minor in (17, 27, 28, 35)]
    return _installed(f"packages-{arch}", [*wheels, NUMPY], ["--python-version=3.11", *platforms])


def packages_here(wheels: Sequence[str]) -> Path:
    """For this Python, to be put on its path beside the packages that it has."""
    return _installed(f"packages-{sys.implementation.cache_tag}", wheels, [])


def _installed(name: str, wheels: Sequence[str], options: Sequence[str]) -> Path:
    def install(path: Path) -> None:
        pip = [sys.executable, "-m", "pip", "install", "--only-binary=:all:", "--no-deps"]
        process.run([*pip, "--target", path, *options, *wheels])

    return kept(name, list(wheels), install)
