"""An SDK's libtorch, BLAS and backends with this torchpkg's own parts, in a new folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from torchpkg.blas.link import ADAPTER
from torchpkg.building.own_parts import add_own_parts, is_own_part
from torchpkg.errors import InputError
from torchpkg.sdk.components import install_licenses
from torchpkg.sdk.consumer_files import write_backend_file
from torchpkg.sdk.floors import extensions_used
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.headers import guarded_from_qt, place_of_header
from torchpkg.sdk.linkage import Linkage
from torchpkg.sdk.manifest import MANIFEST_PATH, RUNNER_VERSION, Input, Manifest
from torchpkg.sdk.modes import set_modes
from torchpkg.system.elf import read_elf
from torchpkg.system.files import hash_files, link_or_copy, sha256
from torchpkg.system.process import usable_cores
from torchpkg.system.resources import VERSION
from torchpkg.system.toolchain import Toolchain, get_toolchain


def stage(sdk: Sdk, root: Path, *, offline: bool = False, jobs: int | None = None) -> Sdk:
    """Makes `root`, and leaves `sdk` as it is. The result is not verified, and has no file that the user added.

    The two share libraries and headers by hard links, so neither's may be written to.
    """
    old, toolchain = sdk.manifest, _toolchain_of(sdk.manifest, offline)
    kept = [name for name in old.files if not is_own_part(name)]
    originals = _take_over(sdk, [name for name in kept if not _is_backend_header(name, old)], root)
    needed = read_elf(sdk.path / "lib" / ADAPTER).needed if f"lib/{ADAPTER}" in old.files else ()
    owned = add_own_parts(
        root,
        toolchain,
        blas_libraries=[name for name in needed if f"lib/{name}" in old.files],
        torch_version=old.torch_version,
        cxx_standard=old.cxx_standard,
        cxx11_abi=old.cxx11_abi,
        definitions=old.compile_definitions,
        jobs=jobs or usable_cores(),
    )
    # Only now, since the compiled runner is cached by the headers that it can see.
    originals |= _take_over(sdk, [name for name in kept if _is_backend_header(name, old)], root)
    for backend in old.backends:
        write_backend_file(root, backend.name)
    inputs = _merged(old.inputs, install_licenses(root, owned))
    glibc_floor, libstdcxx_floor = Linkage(root).floors()
    of_libtorch = () if old.compiled else extensions_used(read_elf(root / "lib/libc10.so"))
    manifest = replace(
        old,
        torchpkg_version=VERSION,
        runner=RUNNER_VERSION,
        compiler=f"GCC {toolchain.version}",
        glibc_floor=glibc_floor,
        libstdcxx_floor=libstdcxx_floor,
        cpu_floor=tuple(dict.fromkeys((*old.cpu_floor, *of_libtorch))),
        inputs=inputs,
        files=hash_files(root),
    )
    (root / MANIFEST_PATH).parent.mkdir(parents=True, exist_ok=True)
    (root / MANIFEST_PATH).write_bytes(manifest.encode())
    set_modes(root, originals, shared_with=sdk.path)
    return Sdk(root, manifest)


def new_name_of(name: str, manifest: Manifest) -> str:
    """PyTorch's third-party headers move to their own folder, if they are not there yet."""
    stays = not name.startswith("include/") or _is_backend_header(name, manifest) or is_own_part(name)
    return name if stays else place_of_header(name)


def _is_backend_header(name: str, manifest: Manifest) -> bool:
    return any(name.startswith(f"include/torch_{backend.name}/") for backend in manifest.backends)


def _toolchain_of(manifest: Manifest, offline: bool) -> Toolchain:
    """The same kind as before: it is part of the SDK's name, and of its Conan package's ID."""
    try:
        return get_toolchain(manifest.toolchain, manifest.arch, offline=offline)
    except InputError as error:
        raise InputError(
            error.cause,
            f"This SDK was built with the system's GCC. Install {manifest.arch.machine}-linux-gnu-g++, "
            "or upgrade it on a machine that has that.",
        ) from error


def _take_over(sdk: Sdk, names: Sequence[str], root: Path) -> dict[str, Path]:
    """Gives the originals of the files and folders that are not hard links."""
    originals = {}
    for name in names:
        place = new_name_of(name, sdk.manifest)
        (root / place).parent.mkdir(parents=True, exist_ok=True)
        guarded = guarded_from_qt(sdk.path, name)
        if guarded and sha256(sdk.path / name) == sdk.manifest.files[name]:  # one that the user edited stays as it is
            (root / place).write_bytes(guarded)
            originals[place] = sdk.path / name
            continue
        if place == name and name.startswith(("lib/", "include/")):
            link_or_copy(str(sdk.path / name), str(root / place))
            continue
        # A licence may be written again, and a moved header has its mode set. Neither must reach the old SDK.
        shutil.copyfile(sdk.path / name, root / place)
        originals[place] = sdk.path / name
        originals |= {
            str(new): sdk.path / old for new, old in zip(Path(place).parents, Path(name).parents[:-1], strict=False)
        }
    return originals


def _merged(old: Sequence[Input], new: Sequence[Input]) -> tuple[Input, ...]:
    """In the order that a build gives. A component, such as GCC's runtime, can have both kept and new files."""
    added = {(each.name, each.source): each for each in new}
    of_libtorch, of_backends = [], []
    for each in old:
        kept = tuple(name for name in each.files if not is_own_part(name))
        if any(name.startswith("lib/backends/") for name in kept):
            of_backends.append(each)
        elif same := added.pop((each.name, each.source), None):
            of_libtorch.append(replace(same, files=tuple(sorted((*kept, *same.files)))))
        elif kept or not each.files:
            of_libtorch.append(replace(each, files=kept))
    return (*sorted([*of_libtorch, *added.values()], key=lambda each: (each.name, each.source)), *of_backends)
