"""Builds the C++ runner against an SDK. The result is cached, so another BLAS costs no compile."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from torchpkg.sdk.folder import CXX_RUNTIME, NO_PYTHON, PLAN_RUNTIME, PRIVATE_LIBRARIES, RUNNER_LIBRARY, RUNNER_PROGRAM
from torchpkg.sdk.headers import is_forwarder
from torchpkg.sdk.linkage import OPENMP
from torchpkg.sdk.workspace import mirror, workspace
from torchpkg.system import process
from torchpkg.system.cache import cache_folder, locked, scratch
from torchpkg.system.cmake import configure_command
from torchpkg.system.files import digest_of, hash_files
from torchpkg.system.logged import run_logged
from torchpkg.system.patcher import Patcher
from torchpkg.system.resources import CPP
from torchpkg.system.seal import damaged_files, seal
from torchpkg.system.toolchain import Toolchain, build_environment

PRODUCTS = (RUNNER_LIBRARY, PLAN_RUNTIME, RUNNER_PROGRAM, NO_PYTHON)


def link_flags(toolchain: Toolchain, strip: str = "-s") -> list[str]:
    page_size = toolchain.arch.page_size
    # A library may need a newer glibc than the toolchain's. `verify` checks that everything resolves.
    return [f"-Wl,-z,max-page-size={page_size},--build-id=none,--gc-sections,--allow-shlib-undefined", strip]


def has_static_libstdcxx(toolchain: Toolchain) -> bool:
    return toolchain.library("libstdc++.a") is not None


def cross_definitions(toolchain: Toolchain) -> list[str]:
    """What has CMake use this compiler, whether or not it is for this machine."""
    return [
        "-DCMAKE_SYSTEM_NAME=Linux",
        f"-DCMAKE_SYSTEM_PROCESSOR={toolchain.arch.machine}",
        f"-DCMAKE_CXX_COMPILER={toolchain.cxx}",
    ]


def compile_runner(toolchain: Toolchain, root: Path, standard: int, definitions: Sequence[str], jobs: int) -> Path:
    """Returns the folder of the cache that holds the library and the program."""
    options = [
        f"-DCMAKE_CXX_STANDARD={standard}",
        f"-DTORCHRUN_TORCH_DEFINITIONS={';'.join(definitions)}",
        f"-DTORCHRUN_OPENMP=-l:{OPENMP}",
        f"-DCMAKE_EXE_LINKER_FLAGS={' '.join(link_flags(toolchain))}",
        "-DTORCHRUN_STRIP=-s",
        # The library with libtorch keeps its functions' names, for profilers.
        f"-DCMAKE_SHARED_LINKER_FLAGS={' '.join(link_flags(toolchain, strip='-Wl,--strip-debug'))}",
    ]
    if has_static_libstdcxx(toolchain):
        options.append("-DTORCHRUN_OWN_LIBSTDCXX=-static-libstdc++")
    if os.environ.get("TORCHPKG_DEVELOP"):
        options.append("-DTORCHRUN_DEVELOP=ON")
    headers = hash_files(root / "include")
    for own in [name for name in headers if name.startswith("torchpkg/") or is_forwarder(f"include/{name}")]:
        del headers[own]  # a finished SDK has them, and one that is being built does not yet
    setup = digest_of(str(toolchain), toolchain.arch.value, options, headers)
    cached = cache_folder() / "objects" / f"runner-{digest_of(setup, hash_files(CPP))[:16]}"
    with locked(cached.name):
        if damaged_files(cached, read_all=True) == []:
            return cached
        shutil.rmtree(cached, ignore_errors=True)
        cached.parent.mkdir(exist_ok=True)
        with workspace(setup, toolchain.cxx, hash_files(CPP / "third_party")) as folder, scratch() as temporary:
            _build(folder, toolchain, root, options, jobs, cached.with_suffix(".log"))
            seal(shutil.copytree(folder / "made", temporary / "made"))
            (temporary / "made").rename(cached)
    return cached


def _build(folder: Path, toolchain: Toolchain, root: Path, options: list[str], jobs: int, log_file: Path) -> None:
    mirror(CPP, folder / "cpp")
    # These keep this machine's folders out of the result.
    flags = [
        *(f"-ffile-prefix-map={path}=." for path in (toolchain.cxx.parent, folder)),
        "-fno-canonical-system-headers",
    ]
    flags += ["-O2", "-DNDEBUG"]
    options = [*options, f"-DCMAKE_CXX_FLAGS={shlex.join(flags)}", f"-DTORCHRUN_TORCH={folder / 'sdk'}"]
    options += [f"-DCMAKE_{kind}_OUTPUT_DIRECTORY={folder / 'made'}" for kind in ("LIBRARY", "RUNTIME")]
    environment = build_environment()
    (folder / "sdk").symlink_to(root.resolve())
    try:
        configure = configure_command(folder / "cpp", folder / "build", *cross_definitions(toolchain), *options)
        process.run(configure, env=environment)
        run_logged([process.installed_tool("ninja"), "-C", folder / "build", f"-j{jobs}"], log_file, environment)
    finally:
        (folder / "sdk").unlink()
    log_file.unlink()


def add_runner(toolchain: Toolchain, compiled: Path, root: Path) -> list[str]:
    """Put the runner into the SDK. Returns the toolchain's libraries that had to go with it."""
    for product in PRODUCTS:
        (root / product).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(compiled / Path(product).name, root / product)
    Patcher(root / RUNNER_LIBRARY, toolchain.arch).set_run_path("$ORIGIN/torchpkg:$ORIGIN")
    Patcher(root / RUNNER_PROGRAM, toolchain.arch).set_run_path(f"$ORIGIN/../{PRIVATE_LIBRARIES}")
    shutil.copytree(CPP / "include/torchpkg", root / "include/torchpkg")
    shutil.copyfile(CPP / "include/torchrun.h", root / "include/torchpkg/torchrun.h")

    # The pinned compiler's libstdc++ is newer than any target's, so the runner brings it along.
    libstdcxx = toolchain.library("libstdc++.so.6") if toolchain.kind == "pinned" else None
    if libstdcxx is None:
        return []
    toolchain.strip(libstdcxx, root / CXX_RUNTIME)
    Patcher(root / CXX_RUNTIME, toolchain.arch).set_run_path("$ORIGIN")
    return [CXX_RUNTIME]
