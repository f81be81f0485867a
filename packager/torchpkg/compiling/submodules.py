"""Which of PyTorch's submodules a build needs, and which of those a tree lacks."""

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
    listing = source / ".gitmodules"
    listed = listing.read_text(errors="replace").split() if listing.is_file() else []
    names = {*_ALWAYS, *(name for name in _IN_SOME_RELEASES if f"third_party/{name}" in listed)}
    names.update(name for option, needs in _FOR_OPTION.items() if as_switch(options[option]) for name in needs)
    return [f"third_party/{name}" for name in sorted(names)]


def check_submodules(source: Path, options: Mapping[str, str]) -> None:
    missing = [name for name in needed_submodules(source, options) if not _has_files(source / name)]
    if missing:
        raise InputError(
            f"The source lacks these submodules: {', '.join(missing)}.",
            "In a checkout, run `git submodule update --init --recursive`. Of a release's archives, only "
            "pytorch-vVERSION.tar.gz has them; the one called Source code does not.",
        )


def _has_files(folder: Path) -> bool:
    return folder.is_dir() and any(entry.name != ".git" for entry in folder.iterdir())
