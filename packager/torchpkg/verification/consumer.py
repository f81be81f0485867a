"""Builds and runs a CMake project against a moved copy of the SDK."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from torchpkg.sdk.folder import CXX_RUNTIME, Sdk
from torchpkg.sdk.launch import Launcher, cmake_toolchain_file
from torchpkg.sdk.linkage import ANY_OPENMP, SYSTEM_LIBRARY
from torchpkg.system import process
from torchpkg.system.cache import scratch
from torchpkg.system.cmake import configure_command
from torchpkg.system.files import link_or_copy
from torchpkg.system.resources import CMAKE
from torchpkg.system.toolchain import Toolchain
from torchpkg.verification.probes import crash_of
from torchpkg.verification.report import Check, Failure

_CONFIG = "share/cmake/Torch/TorchConfig.cmake"
# The user's settings for other projects, which could point CMake at another libtorch or compiler.
_BUILD_VARIABLES = ("CMAKE_", "CXXFLAGS", "LDFLAGS", "CPATH", "CPLUS_", "LIBRARY_PATH", "Torch_", "TORCH_")


def check_consumer(sdk: Sdk, toolchain: Toolchain, launcher: Launcher) -> list[Check]:
    with scratch() as folder:
        moved = Sdk(folder.resolve() / "moved sdk", sdk.manifest)
        shutil.copytree(sdk.path, moved.path, symlinks=True, copy_function=link_or_copy)
        failures = tuple(_build_and_run(moved, toolchain, launcher, folder))
    return [Check("consumer", failures, f"find_package(Torch) on a moved copy, {toolchain}")]


def _build_and_run(sdk: Sdk, toolchain: Toolchain, launcher: Launcher, folder: Path) -> Iterator[Failure]:
    cmake, build = process.installed_tool("cmake"), folder / "build"
    (folder / "toolchain.cmake").write_bytes(cmake_toolchain_file(sdk, toolchain, launcher))
    environment = process.environment_without(*_BUILD_VARIABLES)
    command = configure_command(CMAKE / "consumer", build, "--toolchain", folder / "toolchain.cmake")
    configured = process.run(command, check=False, env=environment)
    if configured.status != 0 or any(word in configured.stdout + configured.stderr for word in ("Warning", "NOTFOUND")):
        yield Failure(_CONFIG, f"find_package(Torch) fails or warns:\n{configured.tail}")
        return
    built = process.run([cmake, "--build", build], check=False, env=environment)
    if built.status != 0:
        yield Failure(_CONFIG, f"a program does not compile or link with the {toolchain}:\n{built.tail}")
        return
    ran = launcher.run_program(sdk, build / "consumer")
    if ran.status != 0:
        yield crash_of("a program linked to lib/libtorch.so", ran, launcher)
        return
    loaded = [Path(line.removeprefix("loaded ")) for line in ran.stdout.splitlines() if line.startswith("loaded /")]
    for path in loaded:
        if not SYSTEM_LIBRARY.fullmatch(path.name) and not path.resolve().is_relative_to(sdk.path):
            yield Failure(f"lib/{path.name}", f"was loaded from {path.parent}, outside the SDK")
    # The emulated system has the pinned compiler's libstdc++, so a program would start there without the SDK's.
    carried = sdk.path / CXX_RUNTIME
    if toolchain.kind == "pinned" and carried.exists() and carried not in map(Path.resolve, loaded):
        yield Failure(_CONFIG, f"a program takes the system's libstdc++ and not {CXX_RUNTIME}")
    if len(runtimes := [path.name for path in loaded if ANY_OPENMP.fullmatch(path.name)]) > 1:
        yield Failure(f"lib/{runtimes[-1]}", f"a program with -fopenmp loads {' and '.join(runtimes)}")
