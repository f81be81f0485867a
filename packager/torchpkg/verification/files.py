"""Checks on an SDK's files as files: hashes, licences, and what consumers' build systems read."""

import os
import re
from collections.abc import Iterator

from torchpkg.sdk.consumer_files import abi_definition
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.linkage import Linkage
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.files import list_files, sha256
from torchpkg.verification.report import Failure

_CMAKE_CONFIG = "share/cmake/Torch/TorchConfig.cmake"
_PKG_CONFIG = "lib/pkgconfig/torch.pc"
_ADDED_BY_CONAN = ("conaninfo.txt", "conanmanifest.txt")
_ABSOLUTE_PATH = re.compile(r"""(?:^|[\s"';=(,:]|-[IL])(/[\w.+-][^\s"';)]*)""")


def check_hashes(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    kind, command = sdk.manifest.kind, "bundle" if sdk.manifest.bundle else "build"
    restore = f"Copy the {kind} again, whole, or move it away and make it again with `torchpkg {command}`."
    listed = sdk.manifest.files
    present = set(list_files(sdk.path)) - {MANIFEST_PATH, *_ADDED_BY_CONAN}
    for name in sorted(present | set(listed)):
        path = sdk.path / name
        if name not in listed:
            yield Failure(name, "is not in the manifest", f"Move it out of the {kind}.")
        elif name not in present or not path.is_file():
            yield Failure(name, "is missing", restore)
        elif path.is_symlink() and not path.resolve().is_relative_to(sdk.path):
            yield Failure(name, f"is a link to a file outside the {kind}", restore)
        elif sha256(path) != listed[name]:
            yield Failure(name, f"has changed since the {kind} was built", restore)
        elif name.startswith("bin/") and not os.access(path, os.X_OK):
            yield Failure(name, "cannot be executed", "Run chmod +x on it, on a disk that allows programs.")


def check_licenses(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    for each in sdk.manifest.inputs:
        if not each.license_files:
            yield Failure(MANIFEST_PATH, f"names no licence for {each.name}")
        for name in each.license_files:
            if not (sdk.path / name).is_file() or (sdk.path / name).stat().st_size == 0:
                yield Failure(name, f"the licence of {each.name} is missing or empty")
    owned = {name for each in sdk.manifest.inputs for name in each.files}
    for name in linkage.binaries:
        if name not in owned:
            yield Failure(name, "belongs to no input of the manifest, so no licence covers it")


def check_build_files(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    folders = ("share/cmake", "lib/pkgconfig")
    names = [f"{folder}/{name}" for folder in folders for name in list_files(sdk.path / folder)]
    texts = {name: (sdk.path / name).read_text(errors="replace") for name in names if (sdk.path / name).is_file()}
    for name, text in texts.items():
        for number, line in enumerate(text.splitlines(), 1):
            if match := _ABSOLUTE_PATH.search(line.partition("#")[0]):
                yield Failure(f"{name}:{number}", f"holds the absolute path {match[1]}")
    standard, abi = sdk.manifest.cxx_standard, abi_definition(sdk.manifest.cxx11_abi)
    for name, wanted in {
        _CMAKE_CONFIG: (f"cxx_std_{standard}", abi),
        _PKG_CONFIG: (f"-std=c++{standard}", abi),
    }.items():
        for setting in wanted:
            if setting not in texts.get(name, ""):
                yield Failure(name, f"does not pass on {setting}")
