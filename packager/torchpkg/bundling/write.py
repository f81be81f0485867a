"""Copies what was gathered into a folder, and describes it in a manifest and a bill of materials."""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from torchpkg.bundling.gather import Contents, OwnFile
from torchpkg.bundling.named import Named
from torchpkg.publish.sbom import bill_of_materials
from torchpkg.sdk.components import Component, install_licenses, license_originals
from torchpkg.sdk.folder import PRIVATE_LIBRARIES, Sdk
from torchpkg.sdk.linkage import Linkage
from torchpkg.sdk.manifest import MANIFEST_PATH, Bundled, Input, Manifest, Trimmed
from torchpkg.sdk.modes import set_modes
from torchpkg.system.arch import Arch
from torchpkg.system.files import digest_of, hash_files
from torchpkg.system.patcher import Patcher
from torchpkg.system.resources import VERSION

BILL_OF_MATERIALS = "share/torchpkg/bom.cdx.json"
_OWN_LICENSES = "share/licenses/bundled"


def inputs_from_sdk(manifest: Manifest, files: set[str]) -> list[Input]:
    taken = (replace(each, files=tuple(name for name in each.files if name in files)) for each in manifest.inputs)
    return [each for each in taken if each.files]


def write_bundle(
    sdk: Sdk,
    contents: Contents,
    named: Named,
    owners: Mapping[str, Component],
    trimmed: Trimmed | None,
    root: Path,
) -> Sdk:
    inputs = inputs_from_sdk(sdk.manifest, contents.from_sdk.files)
    from_sdk = sorted(contents.from_sdk.files.union(*(each.license_files for each in inputs)))
    sources = {name: sdk.path / name for name in from_sdk} | {file.place: file.elf.path for file in contents.own}
    for name, source in (sources | named.data).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, root / name)
    backends = tuple(each for each in sdk.manifest.backends if each.library in from_sdk)
    folders = ["lib", PRIVATE_LIBRARIES, *(str(PurePosixPath(each.library).parent) for each in backends)]
    for file in contents.own:
        _relocate(file, Patcher(root / file.place, sdk.manifest.arch), folders, sdk.manifest.arch)
        for place in file.other_places:
            (root / place).symlink_to(PurePosixPath(file.place).name)

    owned: defaultdict[Component, list[str]] = defaultdict(list)
    for name, component in owners.items():
        owned[component].append(name)
    inputs += install_licenses(root, owned, _OWN_LICENSES)
    files = hash_files(root)
    if changed := [name for name in from_sdk if files[name] != sdk.manifest.files.get(name)]:
        raise sdk.changed_error(changed[0])
    glibc_floor, libstdcxx_floor = Linkage(root).floors()
    bundled = Bundled(
        programs=tuple(
            name
            for name in dict.fromkeys([*(file.place for file in contents.own), *from_sdk])
            if name.startswith("bin/")
        ),
        own_files=tuple(sorted(place for file in contents.own for place in (file.place, *file.other_places))),
        excluded=tuple(sorted(contents.excluded)),
        trimmed=trimmed,
    )
    manifest = replace(
        sdk.manifest,
        torchpkg_version=VERSION,
        glibc_floor=glibc_floor,
        libstdcxx_floor=libstdcxx_floor,
        backends=backends,
        bundle=bundled,
        inputs=tuple(inputs),
        files=files,
    )
    written = _describe(root, manifest, bundled)
    set_modes(root, sources | named.data | named.folders | license_originals(owned, _OWN_LICENSES))
    return written


def _relocate(file: OwnFile, patcher: Patcher, folders: list[str], arch: Arch) -> None:
    if not file.elf.needed:
        return
    for old, new in file.needs.items():
        name = PurePosixPath(new.place).name if isinstance(new, OwnFile) else new
        if name is None:
            patcher.remove_needed(old)
        elif name != old:
            patcher.replace_needed(old, name)
    if file.elf.is_program and file.elf.interpreter not in (None, arch.loader_path):
        patcher.set_interpreter(arch.loader_path)
    relative = (os.path.relpath(folder, PurePosixPath(file.place).parent) for folder in folders)
    patcher.set_run_path(":".join(f"$ORIGIN/{path}".removesuffix("/.") for path in relative))


def _describe(root: Path, manifest: Manifest, bundled: Bundled) -> Sdk:
    (root / MANIFEST_PATH).parent.mkdir(parents=True)
    bill = bill_of_materials(manifest, bundled.name(manifest.arch), contents_digest=digest_of(manifest.files))
    (root / BILL_OF_MATERIALS).write_text(json.dumps(bill, indent=2) + "\n")
    added = {f"share/torchpkg/{name}": digest for name, digest in hash_files(root / "share/torchpkg").items()}
    manifest = replace(manifest, files=dict(sorted((manifest.files | added).items())))
    (root / MANIFEST_PATH).write_bytes(manifest.encode())
    return Sdk(root, manifest)
