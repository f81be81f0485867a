"""All that a compile needs of this machine, reported at once before it starts."""

import importlib.util
import platform
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from torchpkg.compiling import debian
from torchpkg.compiling.compilers import find_compiler, is_pinned, suit_to_cpu
from torchpkg.compiling.options import cmake_options
from torchpkg.compiling.recipe import Recipe
from torchpkg.compiling.submodules import check_submodules
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.system import apt, process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.distros import parse_version
from torchpkg.system.toolchain import system_toolchain

GIB = 1 << 30
_MEMORY_FOR_ONE_JOB = 3 * GIB  # the largest generated file
_MEMORY_PER_JOB = 2 * GIB
_DISK = 8 * GIB  # the source, the tools and libraries, the objects, and the SDK
_DISK_TO_RESUME = 2 * GIB
_GENERATOR_MODULES = {"yaml": "pyyaml", "typing_extensions": "typing_extensions", "setuptools": "setuptools"}


def usable_memory(root: Path = Path("/")) -> int:
    """What is free, or what a container may use if that is less."""
    free = re.search(r"MemAvailable:\s+(\d+)", (root / "proc/meminfo").read_text())
    limits = [int(free[1]) << 10] if free else []
    for name in ("sys/fs/cgroup/memory.max", "sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            limits.append(int((root / name).read_text()))
    return min(limits, default=_MEMORY_FOR_ONE_JOB)


def default_jobs(cores: int, memory: int) -> int:
    return max(1, min(cores, 1 + (memory - _MEMORY_FOR_ONE_JOB) // _MEMORY_PER_JOB))


def check_prerequisites(recipe: Recipe, *, will_run: bool) -> None:
    """`will_run` is false where the result is not to be verified on this machine."""
    problems = [*_resources(recipe), *_programs(recipe)]
    checks: list[Callable[[], object]] = []
    if not is_pinned(recipe):
        checks.append(lambda: _try_compiler(recipe))
    if recipe.source.kind == "folder":
        checks.append(lambda: check_submodules(Path(recipe.source.location), cmake_options(recipe, None)))
    if recipe.is_debian and not debian.cached_debian().folder.exists() and shutil.which("apt-get"):
        checks.append(apt.debian_mirror)
    checks += [lambda: process.installed_tool("cmake"), lambda: process.installed_tool("ninja")]
    for check in checks:
        try:
            check()
        except TorchpkgError as error:
            problems.append(f"{error.cause}\n{error.next_step}")
    glibc = platform.libc_ver()[1] or "0"
    too_old = parse_version(glibc) < parse_version(debian.GLIBC_FLOOR)
    if will_run and recipe.is_debian and host_arch() is Arch.ARM64 and too_old:
        problems.append(
            f"Debian 13's libraries need glibc {debian.GLIBC_FLOOR}, and this machine has {glibc}.\n"
            "Leave --source out to compile for this system."
        )
    if problems:
        listed = "\n".join("- " + problem.replace("\n", "\n  ") for problem in problems)
        raise InputError(f"The compile cannot start:\n{listed}", "Put that right, and run the command again.")


def _try_compiler(recipe: Recipe) -> None:
    compiler = find_compiler(recipe)
    if not recipe.is_debian:  # whose libraries are not here yet
        suit_to_cpu(compiler, recipe.cpu)


def _resources(recipe: Recipe) -> Iterator[str]:
    existing = next(path for path in (recipe.folder, *recipe.folder.parents) if path.exists())
    free, needed = shutil.disk_usage(existing).free, _DISK_TO_RESUME if recipe.log.exists() else _DISK
    if free < needed:
        yield (
            f"{existing} has {free / GIB:.1f} GiB free, and {needed // GIB} are needed.\n"
            "Free some, or choose another disk with --build-dir or TORCHPKG_CACHE."
        )
    if (memory := usable_memory()) < _MEMORY_FOR_ONE_JOB and recipe.jobs is None:
        yield (
            f"{memory / GIB:.1f} GiB of memory is free, and one compiler needs up to {_MEMORY_FOR_ONE_JOB // GIB}.\n"
            "Cross-compile on a larger machine, or add swap and pass -j 1."
        )


def _programs(recipe: Recipe) -> Iterator[str]:
    needs = {"git": "git"} if recipe.source.kind == "git" else {}
    if recipe.is_debian and not debian.cached_debian().folder.exists():
        needs |= {"apt-get": "apt", "dpkg-deb": "dpkg", "dpkg-source": "dpkg-dev"}
        if not apt.KEYRING.exists():
            yield "Debian's signing keys are missing.\nInstall debian-archive-keyring."
    if recipe.launcher:
        needs[recipe.launcher] = "it, or leave --launcher out"
    for name, package in needs.items():
        if shutil.which(name) is None:
            yield f"{name} is not on PATH.\nInstall {package}."
    for module, package in _GENERATOR_MODULES.items():
        if importlib.util.find_spec(module) is None:
            yield f"PyTorch's code generator needs the module {module}.\nRun `pip install {package}`."
    if host_arch() is not Arch.ARM64 and not recipe.is_debian and system_toolchain(host_arch()) is None:
        yield "A cross build runs protoc and SLEEF's generators here, and there is no g++ for them.\nInstall g++."
