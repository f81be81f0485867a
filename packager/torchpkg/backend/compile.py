"""Compiles a backend's project against an SDK, in a folder of the cache that is kept for the next change."""

import shutil
from pathlib import Path

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.sdk.folder import LIBTORCH, Sdk
from torchpkg.sdk.launch import Launcher, cmake_toolchain_file
from torchpkg.system import process
from torchpkg.system.cache import cache_folder
from torchpkg.system.cmake import configure_command
from torchpkg.system.files import digest_of
from torchpkg.system.logged import run_logged
from torchpkg.system.progress import step
from torchpkg.system.seal import damaged_files, seal
from torchpkg.system.toolchain import Toolchain, build_environment


def build_folder(project: Path, sdk: Sdk, toolchain: Toolchain, driver_root: Path | None) -> Path:
    libtorch = sdk.manifest.files.get(LIBTORCH)
    key = digest_of(str(project), str(sdk.path), libtorch, str(toolchain), str(driver_root))
    return cache_folder() / "backends" / key[:16]


def compile_backend(
    name: str, project: Path, sdk: Sdk, toolchain: Toolchain, driver_root: Path | None, folder: Path
) -> Path:
    if damaged_files(folder / "build") != [] or damaged_files(folder / "lib") != []:
        for made in ("build", "lib"):
            shutil.rmtree(folder / made, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    log_file, environment, ninja = folder / "build.log", build_environment(), process.installed_tool("ninja")
    log_file.unlink(missing_ok=True)
    (folder / "toolchain.cmake").write_bytes(cmake_toolchain_file(sdk, toolchain, Launcher()))
    definitions = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_TOOLCHAIN_FILE": folder / "toolchain.cmake",
        "CMAKE_PREFIX_PATH": driver_root or "",
        "CMAKE_LIBRARY_PATH": ";".join(map(str, driver_folders(driver_root, sdk))),
        "CMAKE_LIBRARY_OUTPUT_DIRECTORY": folder / "lib",
        "CMAKE_SHARED_LINKER_FLAGS": f"-Wl,-z,max-page-size={sdk.manifest.arch.page_size}",
        "Torch_DIR": sdk.path / "share/cmake/Torch",
    }
    options = [f"-D{variable}={value}" for variable, value in definitions.items()]
    with step(f"Compiling the backend {name} with the {toolchain}"):
        try:
            run_logged(configure_command(project, folder / "build", *options), log_file, environment)
        except TorchpkgError:
            shutil.rmtree(folder / "build", ignore_errors=True)  # CMake would remember what it did not find
            raise
        try:
            run_logged([ninja, "-C", folder / "build", f"-j{process.usable_cores()}"], log_file, environment)
        finally:
            seal(folder / "build")
            seal(folder / "lib")
    library = folder / "lib" / f"libtorch_{name}.so"
    if not library.is_file():
        raise InputError(f"The project built no {library.name}.", f"Keep its add_library(torch_{name} SHARED ...).")
    return library


def driver_folders(root: Path | None, sdk: Sdk) -> tuple[Path, ...]:
    names = ("lib", "lib64", f"lib/{sdk.manifest.arch.machine}-linux-gnu", "")
    return tuple(root / name for name in names) if root else ()
