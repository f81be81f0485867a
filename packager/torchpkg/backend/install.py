"""Adds a backend to an SDK, or removes one. A copy is changed and verified, then takes the SDK's place."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from torchpkg.backend.compile import build_folder, compile_backend, driver_folders
from torchpkg.backend.project import name_of
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.sdk.components import Component, install_licenses, license_files_in, license_originals
from torchpkg.sdk.consumer_files import write_backend_file
from torchpkg.sdk.folder import PRIVATE_LIBRARIES, Sdk
from torchpkg.sdk.install import check_destination, lock_for_change, put_in_place
from torchpkg.sdk.library_set import LibrarySet, Supplier
from torchpkg.sdk.linkage import Linkage
from torchpkg.sdk.manifest import MANIFEST_PATH, Backend, Input
from torchpkg.sdk.modes import set_modes
from torchpkg.sdk.relocate import write_libraries
from torchpkg.system.elf import read_elf
from torchpkg.system.files import hash_files, link_or_copy, scratch_folder
from torchpkg.system.resources import LICENSES
from torchpkg.system.screening import listed, screen
from torchpkg.system.toolchain import Toolchain, get_toolchain
from torchpkg.verification.files import check_hashes
from torchpkg.verification.run import verify

_CONFIG_FOLDER = "share/cmake/Torch"
_KEEP_APART = "Run the command from outside the SDK, and keep your own files elsewhere."


def add_backend(project: Path, sdk_folder: Path, driver_root: Path | None, *, offline: bool) -> tuple[Sdk, Backend]:
    project, driver_root = project.resolve(), driver_root.resolve() if driver_root else None
    name = name_of(project)
    backend = Backend(name=name, library=f"lib/backends/{name}/libtorch_{name}.so")
    headers = _headers_of(name, project)
    with _changing(sdk_folder, name) as (sdk, copy):
        sdk.require_current_runner()
        toolchain = get_toolchain(sdk.manifest.toolchain, sdk.manifest.arch, offline=offline)
        folder = build_folder(project, sdk, toolchain, driver_root)
        library = compile_backend(name, project, sdk, toolchain, driver_root, folder)
        others, inputs = _take_out(name, sdk, copy)
        added, originals = _put_in(backend, project, library, driver_root, Sdk(copy, sdk.manifest), toolchain)
        for place, header in headers.items():
            (copy / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(header, copy / place)
        originals |= headers | {str(Path(place).parent): header.parent for place, header in headers.items()}
        backends = tuple(sorted((*others, backend), key=lambda each: each.name))
        staged = _record(sdk, copy, backends, inputs + added, originals)
        report = verify(staged, offline=offline)
        if not report.passed:
            raise TorchpkgError(
                f"With {name}, the SDK fails verification:\n{report.describe(failures_only=True)}",
                f"{sdk.path} was left as it was.",
            )
    return Sdk.open(sdk_folder), backend


def remove_backend(name: str, sdk_folder: Path) -> Sdk:
    with _changing(sdk_folder, name) as (sdk, copy):
        backend_named(name, sdk)
        _record(sdk, copy, *_take_out(name, sdk, copy), {})
    return Sdk.open(sdk_folder)


def backend_named(name: str, sdk: Sdk) -> Backend:
    for backend in sdk.manifest.backends:
        if backend.name == name:
            return backend
    names = ", ".join(backend.name for backend in sdk.manifest.backends)
    raise InputError(
        f"{sdk.path} has no backend {name!r}.",
        f"It has: {names}." if names else "Add one with `torchpkg backend build`.",
    )


@contextmanager
def _changing(folder: Path, name: str) -> Iterator[tuple[Sdk, Path]]:
    """The copy shares the SDK's files, so one of them may be removed from it but never written to."""
    with lock_for_change(folder):
        sdk = Sdk.open(folder)
        check_destination(sdk.path, _KEEP_APART)
        # The new manifest would bless the lack of a file.
        changes = check_hashes(sdk, Linkage(sdk.path))
        if damaged := [each for each in changes if not each.file.startswith(f"lib/backends/{name}/")]:
            raise InputError(f"{sdk.path / damaged[0].file} {damaged[0].problem}.", damaged[0].cure)
        with scratch_folder(sdk.path.parent) as scratch:
            shutil.copytree(sdk.path, scratch / "sdk", symlinks=True, copy_function=link_or_copy)
            yield sdk, scratch / "sdk"
            if check_destination(sdk.path, _KEEP_APART) != sdk:
                raise TorchpkgError(f"{sdk.path} was replaced meanwhile.", "Run the command again.")
            put_in_place(scratch / "sdk", sdk.path)


def _headers_of(name: str, project: Path) -> dict[str, Path]:
    """By their names in the SDK."""
    place = f"include/torch_{name}"
    if not (project / place).is_dir():
        return {}
    screened = screen(project / place, omit=[".*"], within=[project])
    odd = {each: "is not a file" for each in screened.files if not (project / place / each).is_file()}
    if doubts := [f"{each} {doubt}" for each, doubt in (screened.doubts | odd).items()]:
        raise InputError(
            f"All of {project / place} would go into the SDK, but:\n{listed(doubts)}",
            "Keep only public headers there, as plain files with the folder's own permissions.",
        )
    return {f"{place}/{each}": project / place / each for each in screened.files}


def _take_out(name: str, sdk: Sdk, copy: Path) -> tuple[tuple[Backend, ...], tuple[Input, ...]]:
    """Gives the backends and the inputs that stay."""
    for folder in (f"lib/backends/{name}", f"include/torch_{name}", f"share/licenses/backends/{name}"):
        shutil.rmtree(copy / folder, ignore_errors=True)
    (copy / _CONFIG_FOLDER / "backends" / f"{name}.cmake").unlink(missing_ok=True)
    for parent in (copy / top / "backends" for top in ("lib", "share/licenses", _CONFIG_FOLDER)):
        if parent.is_dir() and not any(parent.iterdir()):
            parent.rmdir()
    prefix = f"lib/backends/{name}/"
    inputs = tuple(each for each in sdk.manifest.inputs if not any(file.startswith(prefix) for file in each.files))
    return tuple(each for each in sdk.manifest.backends if each.name != name), inputs


def _put_in(
    backend: Backend, project: Path, library: Path, driver_root: Path | None, copy: Sdk, toolchain: Toolchain
) -> tuple[tuple[Input, ...], dict[str, Path]]:
    """Gives the new inputs, and the originals of the new files."""
    name, root = backend.name, copy.path
    own = _component(f"torch_{name}", "a backend's project", project, redistributable=True)
    # Nothing is known of a vendor's terms, so publishing asks first.
    vendor = _component(f"{name}-driver", "the backend's driver", driver_root or project, redistributable=False)
    libraries = LibrarySet(copy.manifest.arch, "Pass the folder that has the vendor's lib/ with --driver-root.")
    libraries.redirects.update({path.name: path.name for path in (root / "lib").glob("*.so*")})
    folders = (library.parent, *driver_folders(driver_root, copy))
    owners = {path.resolve(): own for path in library.parent.iterdir()}
    libraries.add(read_elf(library), Supplier(vendor, folders, strip=False, owners=owners), library.name)
    folder = Path(backend.library).parent
    write_libraries(libraries, toolchain, root / folder, f"$ORIGIN:$ORIGIN/../..:$ORIGIN/../../../{PRIVATE_LIBRARIES}")

    write_backend_file(root, name)
    owned: defaultdict[Component, list[str]] = defaultdict(list)
    for member in libraries.members.values():
        owned[member.component].append(f"{folder}/{member.name}")
    licenses = f"share/licenses/backends/{name}"
    originals = {f"{folder}/{member.name}": member.elf.path for member in libraries.members.values()}
    return install_licenses(root, owned, licenses), originals | license_originals(owned, licenses)


def _component(name: str, source: str, folder: Path, *, redistributable: bool) -> Component:
    texts = license_files_in(folder) or [LICENSES / "NO-LICENSE-FOUND"]
    files = tuple((text.name, text) for text in texts)
    return Component(
        name=name, source=source, license="NOASSERTION", license_files=files, redistributable=redistributable
    )


def _record(
    sdk: Sdk, copy: Path, backends: tuple[Backend, ...], inputs: tuple[Input, ...], originals: Mapping[str, Path]
) -> Sdk:
    (copy / MANIFEST_PATH).unlink()
    glibc_floor, libstdcxx_floor = Linkage(copy).floors()
    manifest = msgspec.structs.replace(
        sdk.manifest,
        backends=backends,
        inputs=inputs,
        glibc_floor=glibc_floor,
        libstdcxx_floor=libstdcxx_floor,
        files=hash_files(copy),
    )
    (copy / MANIFEST_PATH).write_bytes(manifest.encode())
    set_modes(copy, originals, shared_with=sdk.path)
    return Sdk(copy, manifest)
