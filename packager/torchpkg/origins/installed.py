"""Reads the facts about a libtorch from the include/ and share/ that PyTorch's build installs."""

import re
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError
from torchpkg.origins.download import OLDEST_TORCH
from torchpkg.sdk.raw_tree import RawTree
from torchpkg.system.distros import parse_version

_TORCH_CONFIG = "share/cmake/Torch/TorchConfig.cmake"
_VERSION_CONFIG = "share/cmake/Torch/TorchConfigVersion.cmake"
_TARGETS = "share/cmake/Caffe2/Caffe2Targets.cmake"
_ATEN_CONFIG = "include/ATen/Config.h"
DESCRIBING_FILES = (_TORCH_CONFIG, _VERSION_CONFIG, _TARGETS, _ATEN_CONFIG)


def read_installed(folder: Path, subject: str, **known: Any) -> RawTree:
    """`known` are the fields of the tree that only its origin knows."""

    def find(name: str, pattern: str) -> str:
        match = re.search(pattern, (folder / name).read_text(errors="replace"))
        if match is None:
            raise InputError(f"{subject} has an unfamiliar {name}.", "Use one that PyTorch's own build made.")
        return match[1]

    version = find(_VERSION_CONFIG, r'set\(PACKAGE_VERSION "([0-9]+\.[0-9]+\.[0-9]+)')
    if parse_version(version) < OLDEST_TORCH:
        raise InputError(f"{subject} is PyTorch {version}, which is too old.", "Use 2.5.0 or later.")
    targets = (folder / _TARGETS).read_text(errors="replace")
    definitions = re.search(r'torch_cpu PROPERTIES\s+INTERFACE_COMPILE_DEFINITIONS "([\w;=]+)"', targets)
    return RawTree(
        torch_version=version,
        include=folder / "include",
        mkldnn=find(_ATEN_CONFIG, r"#define AT_MKLDNN_ENABLED\(\) (\d)") == "1",
        mkl=find(_ATEN_CONFIG, r"#define AT_MKL_ENABLED\(\) (\d)") == "1",
        cxx_standard=int(find(_TORCH_CONFIG, r"(?:CXX_STANDARD |cxx_std_)(\d\d)")),
        definitions=tuple(definitions[1].split(";")) if definitions else (),
        **known,
    )
