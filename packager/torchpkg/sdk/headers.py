"""Puts PyTorch's headers into an SDK so that they hide none of the system's."""

import shutil
from pathlib import Path

THIRD_PARTY = "include/third_party"
_OWN = ("ATen", "c10", "caffe2", "torch")


def install_headers(include: Path, root: Path) -> None:
    """Those of protobuf, fmt, pybind11 and the like go to a folder that consumers search last."""
    (root / "include").mkdir()
    shutil.move(include, root / THIRD_PARTY)
    for name in _OWN:
        if (root / THIRD_PARTY / name).exists():
            (root / THIRD_PARTY / name).rename(root / "include" / name)


def place_of_header(name: str) -> str:
    """Where `install_headers` puts the one that PyTorch has at `name`, such as include/fmt/core.h."""
    stays = name.startswith((f"{THIRD_PARTY}/", *(f"include/{own}/" for own in _OWN)))
    return name if stays else f"{THIRD_PARTY}/{name.removeprefix('include/')}"
