"""Builds a user's CMake project as the docs say to."""

import shlex

from support.commands import ROOT, SCRIPTS, require, run, torchpkg
from torchpkg import Arch
from torchpkg.system.toolchain import get_toolchain

PROGRAMS = ROOT / "tests/programs"


def configure(sdk, source, build, *options, toolchain=True, **how):
    found = ["--toolchain", torchpkg("toolchain", sdk).stdout.strip()] if toolchain else []
    return run(
        SCRIPTS / "cmake",
        "-GNinja",
        "-S",
        source,
        "-B",
        build,
        *found,
        f"-DCMAKE_PREFIX_PATH={sdk.path}",
        *options,
        **how,
    )


def built(sdk, source, build, *options, **how):
    """The program that has the project's name."""
    assert configure(sdk, source, build, *options, **how).stderr == ""
    run(SCRIPTS / "cmake", "--build", build)
    return build / source.name


def write_project(folder, commands, **sources):
    """`main_cpp` is main.cpp."""
    folder.mkdir(parents=True)
    start = "cmake_minimum_required(VERSION 3.18)\nproject(p CXX)\nfind_package(Torch REQUIRED)\n"
    (folder / "CMakeLists.txt").write_text(start + commands + "\n")
    for name, text in sources.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(text)
    return folder


def compile_for_arm(output, source, *flags):
    """With the pinned compiler, and none of torchpkg's flags."""
    output.parent.mkdir(parents=True, exist_ok=True)
    compiler = get_toolchain("pinned", Arch.ARM64, offline=False).cxx
    run(compiler, "-xc++", "-", "-xnone", "-O2", "-o", output, *flags, input=source)
    return output


def pkg_config(sdk, folder, module="torch"):
    require("pkg-config")
    (folder / "sdk").symlink_to(sdk.path)  # pkg-config itself garbles names that are not ASCII
    environment = {"PKG_CONFIG_PATH": f"{folder}/sdk/lib/pkgconfig"}
    return shlex.split(run("pkg-config", "--cflags", "--libs", module, env=environment).stdout)


def make_program(path, source="int main() {}", *flags):
    path.parent.mkdir(parents=True, exist_ok=True)
    run("g++", "-xc++", "-", "-xnone", "-o", path, "-Wl,--no-as-needed", *flags, input=source)
    return path
