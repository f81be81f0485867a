"""A bundle's own files, with the runner beside them if it has none, so that models can be checked on them."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from torchpkg.bundling.sdk_part import SdkPart
from torchpkg.sdk.folder import CXX_RUNTIME, Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.distros import parse_version
from torchpkg.system.files import link_or_copy


def with_runner(bundle: Sdk, sdk: Sdk, root: Path, *, libtorch: bool = True) -> Sdk:
    link_files(bundle.path, [*bundle.manifest.files, MANIFEST_PATH], root)
    link_files(sdk.path, files_of_runner(sdk, libtorch=libtorch).difference(bundle.manifest.files), root)
    # The runner may need a newer glibc than the programs do.
    floor = max(bundle.manifest.glibc_floor, sdk.manifest.glibc_floor, key=parse_version)
    return Sdk(root, replace(bundle.manifest, glibc_floor=floor))


def files_of_runner(sdk: Sdk, *, libtorch: bool = True) -> set[str]:
    part = SdkPart(sdk)
    part.take_runner(libtorch=libtorch)
    return part.files | ({CXX_RUNTIME} & sdk.manifest.files.keys() if libtorch else set())


def link_files(source: Path, names: Iterable[str], destination: Path) -> None:
    for name in names:
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        link_or_copy(str(source / name), str(destination / name))
