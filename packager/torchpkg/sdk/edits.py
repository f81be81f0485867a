"""What a user has done to an SDK or a bundle since torchpkg made it."""

import filecmp
import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.files import list_files, sha256


def edits_in(sdk: Sdk, kept: Mapping[str, Path]) -> Iterator[str]:
    """Those that replacing it would lose. `kept` are files that the replacement has, by their names in it."""
    listed = sdk.manifest.files
    for name in list_files(sdk.path):
        path = sdk.path / name
        is_known = name in listed or name == MANIFEST_PATH
        if path.is_symlink() and not is_second_name(sdk, name):
            yield f"{name} is a link that was {'put in its place' if is_known else 'added'}"
        elif not path.is_file():
            yield f"{name} is a pipe, a socket or a device"
        elif name == MANIFEST_PATH or (is_known and sha256(path) == listed[name]):
            continue
        elif not (name in kept and filecmp.cmp(path, kept[name], shallow=False)):
            yield f"{name} was {'changed' if is_known else 'added'}"
    folders = {parent for name in (*listed, *kept, MANIFEST_PATH) for parent in PurePosixPath(name).parents}
    for parent, below, files in os.walk(sdk.path):
        folder = PurePosixPath(os.path.relpath(parent, sdk.path))
        if not below and not files and folder not in folders:
            yield f"{folder}/ was added"


def is_second_name(sdk: Sdk, name: str) -> bool:
    """A bundle has such links of its own, for a library that is opened by two names."""
    target = str(PurePosixPath(name).parent / (sdk.path / name).readlink())
    return name in sdk.manifest.files and sdk.manifest.files.get(target) == sdk.manifest.files[name]
