"""Which of PyTorch's submodules a build needs, and which of those a tree lacks."""

import re
from collections.abc import Mapping
from pathlib import Path

from torchpkg.compiling.options import as_switch
from torchpkg.errors import InputError

_ALWAYS = (
    *("FP16", "cpp-httplib", "cpuinfo", "flatbuffers", "fmt", "nlohmann", "onnx", "pocketfft", "protobuf", "psimd"),
    *("pybind11", "sleef"),
    "kineto",  # for a header, even with the profiler off
)
# Needed by the releases that list them.
_IN_SOME_RELEASES = ("eigen", "kleidiai", "mimalloc", "opentelemetry-cpp")
_DROPPED_BY_SOME_RELEASES = ("gemmlowp/gemmlowp",)
# Where this file is, CMake wants a sign of every submodule, whether or not it builds it.
_CHECK_OF_ALL = "cmake/PreBuildSteps.cmake"
_CHECKED_WITHOUT_A_LISTING = ("third_party/gloo", "third_party/fbgemm", "third_party/cutlass")
_FOR_OPTION = {
    "USE_MKLDNN": ("ideep", "ideep/mkl-dnn"),
    "USE_PYTORCH_QNNPACK": ("FXdiv", "gemmlowp/gemmlowp", "pthreadpool"),
    "USE_XNNPACK": ("FXdiv", "XNNPACK", "pthreadpool"),
    "USE_NNPACK": ("FXdiv", "NNPACK", "pthreadpool", "python-peachpy"),
    "USE_KINETO": ("kineto/libkineto/third_party/dynolog", "kineto/libkineto/third_party/fmt"),
    "USE_DISTRIBUTED": ("gloo", "tensorpipe", "tensorpipe/third_party/libnop", "tensorpipe/third_party/libuv"),
    "USE_ITT": ("ittapi",),
    "BUILD_TEST": ("benchmark", "googletest"),
}


def needed_submodules(source: Path, options: Mapping[str, str]) -> list[str]:
    """Paths from the top of the source. One that is inside another comes after it."""
    listed = _listed(source)
    names = {*_ALWAYS, *(name for name in _IN_SOME_RELEASES if f"third_party/{name}" in listed)}
    names.update(name for option, needs in _FOR_OPTION.items() if as_switch(options[option]) for name in needs)
    names -= {name for name in _DROPPED_BY_SOME_RELEASES if listed and f"third_party/{name}" not in listed}
    return [f"third_party/{name}" for name in sorted(names)]


def _listed(source: Path) -> list[str]:
    listing = source / ".gitmodules"
    text = listing.read_text(errors="replace") if listing.is_file() else ""
    return re.findall(r"^\s*path\s*=\s*(\S+)", text, re.MULTILINE)


def excuse_unused_submodules(copy: Path) -> None:
    """Leave an empty file, in our own copy of the source, wherever that check would find nothing."""
    if not (copy / _CHECK_OF_ALL).exists():
        return
    for name in (*(_listed(copy) or _CHECKED_WITHOUT_A_LISTING), "third_party/fbgemm/external/asmjit"):
        folder = (copy / name).resolve()
        if folder.is_relative_to(copy.resolve()) and not _has_files(folder):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "CMakeLists.txt").touch()


def check_submodules(source: Path, options: Mapping[str, str]) -> None:
    missing = [name for name in needed_submodules(source, options) if not _has_files(source / name)]
    if missing:
        raise InputError(
            f"The source lacks these submodules: {', '.join(missing)}.",
            "In a checkout, run `git submodule update --init --recursive`. Of a release's archives, only "
            "pytorch-vVERSION.tar.gz has them; the one called Source code does not.",
        )


def _has_files(folder: Path) -> bool:
    return any(path.name != ".git" and path.is_file() and path.stat().st_size for path in folder.rglob("*"))
