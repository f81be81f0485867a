"""PyTorch's configure step: the files that steer it, and the tools that a cross build must run here."""

import os
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from torchpkg.compiling.compilers import TRIPLET, Compiler
from torchpkg.compiling.options import FLAG_VARIABLES
from torchpkg.compiling.outcome import hold_against_request
from torchpkg.compiling.recipe import Recipe
from torchpkg.sdk.consumer_files import cmake_text, fill_template
from torchpkg.system import process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cmake import configure_command
from torchpkg.system.files import digest_of
from torchpkg.system.logged import run_logged
from torchpkg.system.progress import step
from torchpkg.system.resources import CMAKE
from torchpkg.system.toolchain import build_environment

# The launcher comes from the environment, so that a change of it is no change of command, and nothing is recompiled.
_LAUNCH_SCRIPT = b'#!/bin/sh\nexec ${TORCHPKG_LAUNCHER:+"$TORCHPKG_LAUNCHER"} "$@"\n'
_STEERING_FILES = (
    *("adjust.cmake", "shorten.cmake", "precompile.cmake"),
    *("precompiled.h", "cblas.h", "without_onednn.h", "quantized_engine.cpp"),
)
_SLEEF_GENERATORS = ["addSuffix", "mkalias", "mkdisp", "mkmasked_gnuabi", "mkrename", "mkrename_gnuabi"]
_HOST_TOOLS = {
    "protobuf": ("third_party/protobuf/cmake", ["protoc"], ["-Dprotobuf_BUILD_TESTS=OFF", "-Dprotobuf_WITH_ZLIB=OFF"]),
    "sleef": ("third_party/sleef", _SLEEF_GENERATORS, ["-DSLEEF_BUILD_TESTS=OFF", "-DSLEEF_BUILD_DFT=OFF"]),
}


def needs_host_tools(recipe: Recipe) -> bool:
    return host_arch() is not Arch.ARM64 and not recipe.is_debian


def environment_for(recipe: Recipe) -> dict[str, str]:
    return build_environment() | ({"ACL_ROOT_DIR": str(recipe.acl)} if recipe.acl else {})


def configure(recipe: Recipe, compiler: Compiler, options: Mapping[str, str], openblas: Path, jobs: int) -> str:
    """Configure, unless that was done in just this way. Gives a hash of the way."""
    folder = recipe.folder
    files = {name: (CMAKE / "source" / name).read_bytes() for name in _STEERING_FILES}
    files |= {"toolchain.cmake": _toolchain_file(compiler, options), "launch": _LAUNCH_SCRIPT}
    paths = {
        "BLAS_LIBRARIES": openblas,
        "LAPACK_LIBRARIES": openblas,
        "CMAKE_C_COMPILER_LAUNCHER": folder / "launch",
        "CMAKE_CXX_COMPILER_LAUNCHER": folder / "launch",
        "CMAKE_INSTALL_PREFIX": folder / "install",
        f"CMAKE_PROJECT_{_project_name(folder / 'source')}_INCLUDE": folder / "adjust.cmake",
        "CMAKE_TOOLCHAIN_FILE": folder / "toolchain.cmake",
        "Python_EXECUTABLE": Path(sys.executable),
    }
    if needs_host_tools(recipe):
        paths |= dict.fromkeys(
            ("CAFFE2_CUSTOM_PROTOC_EXECUTABLE", "PROTOBUF_PROTOC_EXECUTABLE"), folder / "host/protobuf/protoc"
        )
        paths["NATIVE_BUILD_DIR"] = folder / "host/sleef"
    # PyTorch takes the first runtime that it finds, even one that is not this compiler's.
    if compiler.kind == "gcc" and (libgomp := compiler.library("libgomp.so")):
        paths["OpenMP_libomp_LIBRARY"] = libgomp
    passed = {name: value for name, value in options.items() if name not in FLAG_VARIABLES}
    definitions = [f"-D{name}={value}" for name, value in (paths | passed).items()]
    if needs_host_tools(recipe):
        definitions.append("-Dprotobuf_BUILD_PROTOC_BINARIES=OFF")  # one for the target would never run

    way, record = digest_of(files, definitions, compiler.version), folder / "configured"
    if record.exists() and record.read_text() == way and (folder / "build/build.ninja").exists():
        return way
    record.unlink(missing_ok=True)
    for name, content in files.items():
        # Ninja goes by a file's time.
        if not (folder / name).exists() or (folder / name).read_bytes() != content:
            (folder / name).write_bytes(content)
    (folder / "launch").chmod(0o755)
    if needs_host_tools(recipe):
        _build_host_tools(recipe, jobs)
    with step(f"Configuring PyTorch for the {compiler}"):
        # PyTorch caches what it concluded from a failed search, so nothing of an earlier attempt may stay.
        (folder / "build/CMakeCache.txt").unlink(missing_ok=True)
        command = configure_command(folder / "source", folder / "build", *definitions)
        output = run_logged(command, recipe.log, environment_for(recipe))
    hold_against_request(recipe, passed, output)
    record.write_text(way)
    return way


def _project_name(source: Path) -> str:
    found = re.search(r"^project\(\s*(\w+)", (source / "CMakeLists.txt").read_text(errors="replace"), re.MULTILINE)
    return found[1] if found else "Torch"


def _build_host_tools(recipe: Recipe, jobs: int) -> None:
    # They run for a second in all, so optimising them would only cost time.
    common = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG", "-DCMAKE_POLICY_VERSION_MINIMUM=3.5"]
    for name, (source, targets, definitions) in _HOST_TOOLS.items():
        build, environment = recipe.folder / "host" / name, build_environment()
        with step(f"Building {name}'s generators for this machine"):
            command = configure_command(recipe.folder / "source" / source, build, *common, *definitions)
            run_logged(command, recipe.log, environment)
            ninja: list[str | Path] = [process.installed_tool("ninja"), "-C", build]
            listed = process.run([*ninja, "-t", "targets", "all"]).stdout.split()
            # Not every release has each of them.
            present = [target for target in targets if f"{target}:" in listed]
            run_logged([*ninja, f"-j{jobs}", *present], recipe.log, environment)
    process.run([recipe.folder / "host/protobuf/protoc", "--version"])


def _toolchain_file(compiler: Compiler, options: Mapping[str, str]) -> bytes:
    def flags(variable: str, ours: list[str]) -> str:
        return cmake_text(f"{shlex.join(ours)} {options.get(variable, '')}".strip())

    common = [*compiler.cpu_flags, *compiler.search_flags]
    values = {
        "CROSS": "ON" if host_arch() is not Arch.ARM64 else "OFF",
        "SYSROOT": cmake_text(compiler.sysroot or ""),
        "TARGET": cmake_text("" if compiler.kind == "gcc" else TRIPLET),
        "C_COMPILER": cmake_text(compiler.cc),
        "CXX_COMPILER": cmake_text(compiler.cxx),
        "CPU_FLAGS": cmake_text(";".join(compiler.cpu_flags)),
        "C_FLAGS": flags("CMAKE_C_FLAGS", common),
        "CXX_FLAGS": flags("CMAKE_CXX_FLAGS", common + compiler.cxx_flags),
        "EXE_LINKER_FLAGS": flags("CMAKE_EXE_LINKER_FLAGS", compiler.link_flags),
        "SHARED_LINKER_FLAGS": flags("CMAKE_SHARED_LINKER_FLAGS", compiler.link_flags),
    }
    return os.fsencode(fill_template("source/toolchain.cmake.in", values))
