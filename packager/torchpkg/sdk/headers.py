"""Puts PyTorch's headers into an SDK so that they hide none of the system's, and compile after Qt's."""

import os
import re
import shutil
from pathlib import Path

from torchpkg.system.files import list_files

THIRD_PARTY = "include/third_party"
_OWN = ("ATen", "c10", "caffe2", "torch")
_API = "include/torch/csrc/api/include"

_QT_MACROS = ("slots", "signals", "emit", "foreach", "forever")
_CLASHES_WITH_QT = re.compile(
    rf"^(?![ \t]*(//|/?\*)).*(\b({'|'.join(_QT_MACROS)})\b|<Python\.h>)".encode(), re.MULTILINE
)
_GUARD_NOTE = b"// torchpkg: this header uses names that Qt defines as macros.\n"

_FORWARDER = """// torchpkg: leads to the project's or the system's copy, or else to PyTorch's.
#pragma GCC system_header
#if __has_include_next(<{name}>)
#include_next <{name}>
#else
#include "{fallback}"
#endif
"""


def install_headers(include: Path, root: Path) -> None:
    """Those of protobuf, fmt, pybind11 and the like go to a folder that consumers search last."""
    (root / "include").mkdir()
    shutil.move(include, root / THIRD_PARTY)
    for name in _OWN:
        if (root / THIRD_PARTY / name).exists():
            (root / THIRD_PARTY / name).rename(root / "include" / name)
    for name in list_files(root / "include"):
        if guarded := guarded_from_qt(root, f"include/{name}"):
            (root / "include" / name).unlink()  # it may be a link into a build folder
            (root / "include" / name).write_bytes(guarded)


def place_of_header(name: str) -> str:
    """Where `install_headers` puts the one that PyTorch has at `name`, such as include/fmt/core.h."""
    stays = name.startswith(f"{THIRD_PARTY}/") or _is_pytorchs(name)
    return name if stays else f"{THIRD_PARTY}/{name.removeprefix('include/')}"


def _is_pytorchs(name: str) -> bool:
    return name.startswith(tuple(f"include/{own}/" for own in _OWN))


def guarded_from_qt(root: Path, name: str) -> bytes | None:
    """The header's text with Qt's macros set aside for its length, if it needs that."""
    text = (root / name).read_bytes() if _is_pytorchs(name) else b""
    might_clash = any(word.encode() in text for word in (*_QT_MACROS, "Python.h"))  # the pattern alone takes seconds
    if not might_clash or text.startswith(_GUARD_NOTE) or not _CLASHES_WITH_QT.search(text):
        return None
    before = "".join(f'#pragma push_macro("{macro}")\n#undef {macro}\n' for macro in _QT_MACROS) + "#line 1\n"
    after = "".join(f'\n#pragma pop_macro("{macro}")' for macro in _QT_MACROS) + "\n"
    return _GUARD_NOTE + before.encode() + text + after.encode()


def write_forwarders(root: Path) -> None:
    """For build systems that pass on only PyTorch's two usual include folders, as ROS and Rust's tch do.

    They are not in include/ itself, where CMake's find_path would take them for an installation of protobuf.
    """
    for name in list_files(root / THIRD_PARTY):
        if re.fullmatch(r"[\w./+-]+", name):
            path = root / _API / name
            path.parent.mkdir(parents=True, exist_ok=True)
            fallback = os.path.relpath(root / THIRD_PARTY / name, path.parent)
            path.write_text(_FORWARDER.format(name=name, fallback=fallback), encoding="utf-8")


def is_forwarder(name: str) -> bool:
    return name.startswith(f"{_API}/") and not name.startswith(f"{_API}/torch/")
