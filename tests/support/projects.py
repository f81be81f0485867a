"""Builds a user's CMake project as the docs say to."""

from support.commands import ROOT, SCRIPTS, run, torchpkg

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
