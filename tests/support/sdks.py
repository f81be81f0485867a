"""Copies of an SDK that a test may break."""

import json
import shutil
import subprocess

from torchpkg import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.files import sha256


def linked_copy(sdk, destination):
    """Shares its files with the original: change one only through `own`."""
    subprocess.run(["cp", "-al", sdk.path, destination], check=True)
    return Sdk.open(destination)


def own(sdk, name):
    path = sdk.path / name
    shutil.copy(path, path.with_name("copy")).replace(path)
    return path


def edit_manifest(sdk, rehash=(), **changes):
    path = own(sdk, MANIFEST_PATH)
    document = json.loads(path.read_text()) | changes
    document["files"] |= {name: sha256(sdk.path / name) for name in rehash}
    path.write_text(json.dumps(document))
    return Sdk.open(sdk.path)
