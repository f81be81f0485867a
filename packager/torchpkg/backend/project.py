"""A backend's CMake project: its name, and a new one from the template."""

import re
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system.files import list_files, scratch_folder
from torchpkg.system.resources import TEMPLATES

_PLACEHOLDER = "mydevice"
_LIBTORCH_DEVICES = (
    "cpu cuda fpga hip hpu ideep ipu lazy maia meta metal mkldnn mps msnpu mtia opencl opengl ort privateuseone ve "
    "vulkan xla xpu"
)
# torch_NAME is one of libtorch's libraries, or of the SDK's CMake targets.
_LIBTORCH_TARGETS = "cpu_library global_deps library openmp python"


def check_name(name: str) -> None:
    # libtorch parses "name:1", and takes a digit for the start of the index.
    if not re.fullmatch(r"[a-z][a-z_]{0,31}", name):
        raise InputError(
            f"{name!r} cannot name a device: libtorch reads only letters and _ in one.",
            "Use up to 32 of a-z and _, starting with a letter, such as my_npu.",
        )
    if name in _LIBTORCH_DEVICES.split():
        raise InputError(f"{name} is reserved: libtorch has a device of that name.", "Choose another.")
    if name in _LIBTORCH_TARGETS.split():
        raise InputError(f"{name} is reserved: torch_{name} is a part of libtorch.", "Choose another.")


def new_project(name: str, parent: Path) -> Path:
    check_name(name)
    folder, template = parent / name, TEMPLATES / "backend"
    if folder.exists() or folder.is_symlink():
        raise InputError(f"{folder} exists already.", "Choose another name, or move it away.")
    with scratch_folder(parent) as scratch:
        for file in list_files(template):
            path = scratch / name / file.replace(_PLACEHOLDER, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes((template / file).read_bytes().replace(_PLACEHOLDER.encode(), name.encode()))
        (scratch / name).rename(folder)
    return folder


def name_of(project: Path) -> str:
    lists = project / "CMakeLists.txt"
    text = lists.read_text(encoding="utf-8-sig", errors="replace") if lists.is_file() else ""
    if "\0" in text:
        raise InputError(f"{lists} is in UTF-16, which CMake cannot read.", "Save it as UTF-8.")
    match = re.search(r'^\s*(?i:project)\s*\(\s*"?torch_([^\s")]+)', text, re.MULTILINE)
    if match is None:
        raise InputError(
            f"{project} is not a backend: it has no CMakeLists.txt with project(torch_NAME).",
            "Start one with `torchpkg backend new NAME`.",
        )
    check_name(match[1])
    return match[1]
