"""A stand-in for PyTorch's source: its layout, its options and its habits, with a dozen tiny files to compile."""

import re

from support.commands import run
from torchpkg.compiling.submodules import needed_submodules
from torchpkg.system.resources import CMAKE

PARTS = 12

_LISTS = r"""
cmake_minimum_required(VERSION 3.18)
project(Torch CXX C)
option(USE_MKLDNN "" OFF)
if(LOSE_ONEDNN)
  message(WARNING "MKLDNN could not be found.")
  set(USE_MKLDNN OFF CACHE BOOL "" FORCE)
endif()
set(onednn 0)
if(USE_MKLDNN)
  set(onednn 1)
endif()
if(CMAKE_CROSSCOMPILING)
  execute_process(COMMAND "${CAFFE2_CUSTOM_PROTOC_EXECUTABLE}" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${NATIVE_BUILD_DIR}/bin/mkalias" COMMAND_ERROR_IS_FATAL ANY)
endif()
# PyTorch writes into its own source.
file(CONFIGURE OUTPUT "${PROJECT_SOURCE_DIR}/aten/src/ATen/Config.h" CONTENT "#pragma once
#define AT_MKLDNN_ENABLED() ${onednn}
#define AT_MKL_ENABLED() 0\n#define AT_BUILD_WITH_BLAS() 1\n#define AT_BUILD_WITH_LAPACK() 1
#define AT_PARALLEL_OPENMP 1\n")

file(GLOB_RECURSE parts parts/*.cpp)
add_library(c10 SHARED empty.cpp)
add_library(torch_cpu SHARED ${parts})
add_library(torch SHARED empty.cpp)
target_include_directories(torch_cpu PRIVATE include aten/src)
set_source_files_properties(parts/part0.cpp PROPERTIES COMPILE_FLAGS "-O3 -DCPU_CAPABILITY=DEFAULT")
set_source_files_properties(parts/part1.cpp PROPERTIES COMPILE_DEFINITIONS TORCH_ASSERT_NO_OPERATORS)
target_compile_definitions(torch_cpu PRIVATE "COMPILER=\"${CMAKE_CXX_COMPILER}\"")
target_link_libraries(torch_cpu PRIVATE c10 "${BLAS_LIBRARIES}")
target_link_libraries(torch PRIVATE torch_cpu)
install(TARGETS c10 torch_cpu torch DESTINATION lib)
install(FILES aten/src/ATen/Config.h DESTINATION include/ATen)
install(DIRECTORY share DESTINATION .)
"""
_TOOL = """cmake_minimum_required(VERSION 3.1)
project(tool C)
file(WRITE "${{CMAKE_BINARY_DIR}}/main.c" "int main() {{ return 0; }}")
add_executable({name} "${{CMAKE_BINARY_DIR}}/main.c")
set_target_properties({name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${{CMAKE_BINARY_DIR}}/{folder}")
"""
_PRECOMPILED = re.findall(r"#include <(.+)>", (CMAKE / "source/precompiled.h").read_text())
_FILES = {
    "CMakeLists.txt": _LISTS,
    "version.txt": "2.5.0a0\n",
    "LICENSE": "BSD",
    "empty.cpp": "",
    **{f"include/{name}": "#ifdef TORCH_ASSERT_NO_OPERATORS\n#error\n#endif\n" for name in _PRECOMPILED},
    "share/cmake/Torch/TorchConfig.cmake": "# CXX_STANDARD 17",
    "share/cmake/Torch/TorchConfigVersion.cmake": 'set(PACKAGE_VERSION "2.5.1")',
    "share/cmake/Caffe2/Caffe2Targets.cmake": "",
    "third_party/protobuf/cmake/CMakeLists.txt": _TOOL.format(name="protoc", folder=""),
    "third_party/sleef/CMakeLists.txt": _TOOL.format(name="mkalias", folder="bin"),
    "parts/RegisterMeta.cpp": 'extern "C" int sgemm_(); const char* config() { sgemm_(); return COMPILER; }',
    **{f"parts/part{number}.cpp": f"int part{number}() {{ return {number}; }}\n" for number in range(PARTS - 1)},
}
_EVERY_OPTION = dict.fromkeys(
    ("USE_XNNPACK", "USE_NNPACK", "USE_KINETO", "USE_DISTRIBUTED", "USE_ITT", "BUILD_TEST"), "OFF"
)


def make_source(folder):
    submodules = needed_submodules(folder, _EVERY_OPTION | {"USE_MKLDNN": "ON", "USE_PYTORCH_QNNPACK": "ON"})
    for name, text in (_FILES | {f"{path}/LICENSE": path for path in submodules}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "protocol.file.allow=always"]
    return run("git", *identity, *arguments, cwd=folder).stdout.strip()


def make_repository(folder, files=None, submodules=None):
    """Two commits, so that a shallow fetch shows. `submodules` maps a path to a repository."""
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q")
    git(folder, "commit", "-q", "--allow-empty", "-m", "first")
    for name, text in (files or {"LICENSE": folder.name}).items():
        (folder / name).write_text(text)
    for path, repository in (submodules or {}).items():
        git(folder, "submodule", "add", "-q", repository.as_uri(), path)
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", "second")
    return folder
