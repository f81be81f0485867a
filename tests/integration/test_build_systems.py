"""Projects that use an SDK otherwise than through CMake's targets."""

import re
from pathlib import Path

import pytest

from support.commands import require, run
from support.projects import built, write_project
from torchpkg.sdk.folder import BLAS_FIRST
from torchpkg.sdk.launch import consumer_toolchain, launcher_for
from torchpkg.system.elf import read_elf

# It reaches libtorch_cpu.so without the headers that take long to read.
PROGRAM = """#include <c10/macros/Macros.h>
#include <iostream>
namespace at { std::string show_config(); }
int main() { std::cout << at::show_config(); }
"""
QT_MACROS = (
    "#define slots\n#define signals public\n#define emit\n#define foreach(a, b) for (a : b)\n#define forever for (;;)\n"
)


@pytest.fixture
def sdk_link(arm_sdk, tmp_path):
    require("pkg-config")
    (tmp_path / "sdk").symlink_to(arm_sdk.path)  # pkg-config itself garbles names that are not ASCII
    return tmp_path / "sdk"


def write(folder, **files):
    folder.mkdir()
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text)
    return folder


def check_linked(sdk, program):
    assert read_elf(program).needed.count(BLAS_FIRST.removeprefix("lib/")) == 1
    # The loader's list, since libtorch takes long to start under QEMU.
    loaded = launcher_for(sdk).run_program(sdk, program, only={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout
    places = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.*) \(0x", loaded)}
    assert "not found" not in loaded and places["libtorch_cpu.so"] == sdk.path / "lib/libtorch_cpu.so"
    assert next(path for name, path in places.items() if "openblas" in name).parent == sdk.path / "lib"


def test_cmakes_pkg_check_modules_turns_flags_into_paths(arm_sdk, sdk_link, tmp_path):
    lists = """cmake_minimum_required(VERSION 3.18)
project(app CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBTORCH REQUIRED IMPORTED_TARGET torch)
add_executable(app main.cpp)
target_link_libraries(app PkgConfig::LIBTORCH)"""
    source = write(tmp_path / "app", CMakeLists_txt=lists, main_cpp=PROGRAM)
    check_linked(arm_sdk, built(arm_sdk, source, tmp_path / "b", env={"PKG_CONFIG_PATH": f"{sdk_link}/lib/pkgconfig"}))


@pytest.mark.parametrize("dependency", ["'torch', method: 'pkg-config'", "'Torch', method: 'cmake', modules: 'torch'"])
def test_meson(arm_sdk, sdk_link, tmp_path, dependency):
    project = f"project('app', 'cpp')\nexecutable('app', 'main.cpp', dependencies: dependency({dependency}))"
    cross = f"""[binaries]
cpp = '{consumer_toolchain(arm_sdk).cxx}'
pkg-config = 'pkg-config'
cmake = 'cmake'
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'"""
    source = write(tmp_path / "app", meson_build=project, main_cpp=PROGRAM, cross_ini=cross)
    paths = [f"-Dpkg_config_path={sdk_link}/lib/pkgconfig", f"-Dcmake_prefix_path={sdk_link}"]
    assert "not found" not in run("meson", "setup", "b", "--cross-file=cross.ini", *paths, cwd=source).stdout
    run("ninja", "-C", source / "b")
    check_linked(arm_sdk, source / "b/app")


def test_torch_libraries_as_plain_paths_as_ros_passes_them_on(arm_sdk, tmp_path):
    commands = """add_executable(app main.cpp)
target_include_directories(app PRIVATE ${TORCH_INCLUDE_DIRS})
target_compile_options(app PRIVATE ${TORCH_CXX_FLAGS})
foreach(library IN LISTS TORCH_LIBRARIES)
  if(TARGET "${library}")
    get_target_property(library "${library}" IMPORTED_LOCATION)
  endif()
  target_link_libraries(app "${library}")
endforeach()"""
    check_linked(arm_sdk, built(arm_sdk, write_project(tmp_path / "app", commands, main_cpp=PROGRAM), tmp_path / "b"))


def test_it_has_the_version_file_of_pytorchs_archives(arm_sdk):
    assert (arm_sdk.path / "build-version").read_text() == "2.5.1+cpu\n"


def compile_with_the_usual_folders(sdk, source, *flags):
    folders = [f"-I{sdk.path}/{folder}" for folder in ("include", "include/torch/csrc/api/include")]
    return run("g++", f"-std=c++{sdk.manifest.cxx_standard}", *folders, *flags, "-xc++", "-", input=source)


@pytest.mark.extended
def test_the_headers_compile_after_qts_and_leave_its_macros_as_they_were(arm_sdk):
    window = "class Window {\n public slots:\n  void open() { emit opened(); }\n signals:\n  void opened();\n};"
    headers = "#include <torch/script.h>\n#include <torchpkg/optimize.h>\n"
    compile_with_the_usual_folders(arm_sdk, QT_MACROS + headers + window, "-fsyntax-only")


def test_pytorchs_two_include_folders_lead_to_its_third_party_headers_last(arm_sdk, tmp_path):
    def found(*flags):
        return compile_with_the_usual_folders(
            arm_sdk, "#include <cpuinfo.h>", "-E", "-Wpedantic", "-Werror", *flags
        ).stdout

    assert "cpuinfo_initialize" in found()
    (tmp_path / "cpuinfo.h").write_text("int the_projects_own;\n")
    assert "the_projects_own" in found("-isystem", tmp_path) and "cpuinfo_initialize" not in found(f"-I{tmp_path}")
