"""The CMake and pkg-config files through which a C++ project uses an SDK.

They replace PyTorch's own, which look for libraries that it does not ship and hold its builder's paths.
"""

import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from torchpkg.sdk.folder import BLAS_FIRST, BUILD_VERSION, CXX_RUNTIME, PRIVATE_LIBRARIES
from torchpkg.system.distros import parse_version
from torchpkg.system.elf import read_elf
from torchpkg.system.resources import CMAKE

_TEMPLATES = {
    "TorchConfig.cmake.in": "share/cmake/Torch/TorchConfig.cmake",
    "TorchConfigVersion.cmake.in": "share/cmake/Torch/TorchConfigVersion.cmake",
    "ATenConfig.cmake.in": "share/cmake/ATen/ATenConfig.cmake",
    "Caffe2Config.cmake.in": "share/cmake/Caffe2/Caffe2Config.cmake",
    "torch.pc.in": "lib/pkgconfig/torch.pc",
    "torchrun.pc.in": "lib/pkgconfig/torchrun.pc",
    "torchpkgConfig.cmake.in": "share/cmake/torchpkg/torchpkgConfig.cmake",
    "torchpkg-runtime.pc.in": "lib/pkgconfig/torchpkg-runtime.pc",
}


def abi_definition(cxx11_abi: bool) -> str:
    return f"_GLIBCXX_USE_CXX11_ABI={int(cxx11_abi)}"


def cmake_text(value: str | Path) -> str:
    escaped = "".join(f"\\{character}" if character in '\\"$' else character for character in str(value))
    return f'"{escaped}"'


def fill_template(name: str, values: Mapping[str, str]) -> str:
    return re.sub(r"@([A-Z_]+)@", lambda match: values[match[1]], (CMAKE / name).read_text(encoding="utf-8"))


def write_consumer_files(
    root: Path, *, torch_version: str, cxx_standard: int, cxx11_abi: bool, definitions: Sequence[str]
) -> None:
    has_runtime, has_blas = (root / CXX_RUNTIME).exists(), (root / BLAS_FIRST).exists()
    # The pinned compiler links against an older glibc than the SDK's libraries may need.
    runtime_flags = f"${{prefix}}/{CXX_RUNTIME} -Wl,--allow-shlib-undefined -Wl,-rpath,${{prefix}}/{PRIVATE_LIBRARIES}"
    # One word with a whole path, since build systems reorder words and drop -L.
    blas_flags = f"-Wl,--push-state,--no-as-needed,${{prefix}}/{BLAS_FIRST},--pop-state"
    values = {
        "RUNTIME": CXX_RUNTIME,
        "RUNTIME_FLAGS": runtime_flags if has_runtime else "",
        "NEXT_GLIBCXX": _version_after(root / CXX_RUNTIME) if has_runtime else "",
        "BLAS_FIRST": BLAS_FIRST,
        "BLAS_FLAGS": blas_flags if has_blas else "",
        "VERSION": torch_version,
        "CXX_STANDARD": str(cxx_standard),
        "ABI_DEFINITION": abi_definition(cxx11_abi),
        "DEFINITION_LIST": ";".join(definitions),
        "DEFINITION_FLAGS": " ".join(f"-D{definition}" for definition in definitions),
    }
    for template, name in _TEMPLATES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(fill_template(template, values), encoding="utf-8")
    # As in PyTorch's own archives. Rust's tch checks the release by it.
    (root / BUILD_VERSION).write_text(f"{torch_version}+cpu\n", encoding="utf-8")
    if not cxx11_abi:
        shutil.copy(CMAKE / "TorchStringAbi.cmake", root / "share/cmake/Torch")


def write_backend_file(root: Path, name: str) -> None:
    path = root / "share/cmake/Torch/backends" / f"{name}.cmake"
    path.parent.mkdir(exist_ok=True)
    path.write_text(fill_template("backend.cmake.in", {"NAME": name}), encoding="utf-8")


def _version_after(libstdcxx: Path) -> str:
    """The symbol version that only a newer libstdc++ has."""
    defined = read_elf(libstdcxx).versions_defined
    newest = max(parse_version(version) for version in defined if version.startswith("GLIBCXX_3.4."))
    return f"GLIBCXX_3.4.{newest[2] + 1}"
