"""The parts of an SDK that are torchpkg's own. `build` adds them to libtorch, and `upgrade` makes them again."""

from collections.abc import Sequence
from pathlib import Path

from torchpkg.blas.link import ADAPTER, write_adapter, write_blas_first
from torchpkg.sdk.components import Component, known_component
from torchpkg.sdk.consumer_files import abi_definition, write_consumer_files
from torchpkg.sdk.folder import (
    BLAS_FIRST,
    BUILD_VERSION,
    PLAN_RUNTIME,
    PRIVATE_LIBRARIES,
    RUNNER_LIBRARY,
    RUNNER_PROGRAM,
)
from torchpkg.sdk.headers import is_forwarder, write_forwarders
from torchpkg.sdk.runner_build import PRODUCTS, add_runner, compile_runner, has_static_libstdcxx
from torchpkg.system.progress import step
from torchpkg.system.resources import VERSION
from torchpkg.system.toolchain import Toolchain

_FOLDERS = ("bin/", f"{PRIVATE_LIBRARIES}/", "lib/pkgconfig/", "include/torchpkg/", "share/cmake/")
_FILES = (RUNNER_LIBRARY, PLAN_RUNTIME, f"lib/{ADAPTER}", BLAS_FIRST, BUILD_VERSION)


def is_own_part(name: str) -> bool:
    """For a name in an SDK's manifest. Licences aside, `add_own_parts` writes no other file."""
    return name.startswith(_FOLDERS) or name in _FILES or is_forwarder(name)


def gcc_runtime_of(toolchain: Toolchain) -> Component:
    return known_component("gcc-runtime", str(toolchain), toolchain.version)


def add_own_parts(
    root: Path,
    toolchain: Toolchain,
    *,
    blas_libraries: Sequence[str],
    torch_version: str,
    cxx_standard: int,
    cxx11_abi: bool,
    definitions: Sequence[str],
    jobs: int,
) -> dict[Component, list[str]]:
    """`root` has libtorch's libraries and headers. Gives the new programs and libraries, by whose code they hold."""
    if blas_libraries:
        write_adapter(blas_libraries, toolchain, root / "lib")
        write_blas_first(blas_libraries, toolchain, root)
    with step(f"Compiling the runner with the {toolchain}"):
        compiled = compile_runner(toolchain, root, cxx_standard, (abi_definition(cxx11_abi), *definitions), jobs)
        runtime_files = add_runner(toolchain, compiled, root)
    write_forwarders(root)
    write_consumer_files(
        root, torch_version=torch_version, cxx_standard=cxx_standard, cxx11_abi=cxx11_abi, definitions=definitions
    )
    for_blas = [f"lib/{ADAPTER}", BLAS_FIRST] if blas_libraries else []
    owned = {
        known_component("torchpkg", "torchpkg", VERSION): [*PRODUCTS, *for_blas],
        known_component("nlohmann-json", "torchpkg", "3.12.0"): [RUNNER_PROGRAM, RUNNER_LIBRARY, PLAN_RUNTIME],
        known_component("zlib", "torchpkg", "1.3.2"): [RUNNER_PROGRAM, RUNNER_LIBRARY, PLAN_RUNTIME],
    }
    if has_static_libstdcxx(toolchain):
        runtime_files += [RUNNER_PROGRAM, PLAN_RUNTIME]
    return owned | ({gcc_runtime_of(toolchain): runtime_files} if runtime_files else {})
