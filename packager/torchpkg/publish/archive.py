"""`torchpkg pack`: one SDK or bundle always gives the same archive, whoever packs it and when."""

import gzip
import json
import os
import tarfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from torchpkg.errors import InputError
from torchpkg.publish.sbom import bill_of_materials, fingerprint_in
from torchpkg.publish.terms import check_passed, check_redistributable
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.identity import identity_of
from torchpkg.sdk.manifest import MANIFEST_PATH, Manifest
from torchpkg.system.files import scratch_folder, sha256
from torchpkg.system.progress import step
from torchpkg.verification.run import check_files

_SUFFIXES = (".tar.gz", ".tgz")
_MODIFIED = 946684800  # 2000-01-01; tar warns of a time of 0


@dataclass(frozen=True)
class Packed:
    archive: Path
    sha256: str
    checksum_file: Path
    sbom: Path


def archive_name(manifest: Manifest) -> str:
    return manifest.bundle.name(manifest.arch) if manifest.bundle else identity_of(manifest).name


def pack(sdk: Sdk, output: Path | None, *, allow_proprietary: bool) -> Packed:
    name = archive_name(sdk.manifest)
    archive = (output or Path.cwd()).resolve()
    if archive.is_dir():
        archive /= f"{name}.tar.gz"
    if not archive.name.endswith(_SUFFIXES) or not archive.name.isprintable():
        raise InputError(f"{archive} is not a name for a gzipped tar archive.", "End it in .tar.gz, or name a folder.")
    if archive.is_relative_to(sdk.path):
        raise InputError(f"{archive} would be inside the {sdk.manifest.kind}.", "Give -o a place outside it.")
    checksum_file, sbom = (archive.with_name(archive.name + suffix) for suffix in (".sha256", ".cdx.json"))
    if archive.name == f"{name}.tar.gz" and (output is None or output.is_dir()) and archive.exists():
        _check_same_build(sdk.manifest, archive, sbom)
    check_redistributable(sdk, allow_proprietary)
    check_passed(sdk, check_files(sdk))

    with step(f"Packing {archive.name}"), scratch_folder(archive.parent) as scratch:
        _write_tar(sdk, name, scratch / archive.name)
        digest = sha256(scratch / archive.name)
        (scratch / checksum_file.name).write_bytes(os.fsencode(f"{digest}  {archive.name}\n"))
        (scratch / sbom.name).write_text(json.dumps(bill_of_materials(sdk.manifest, name, digest), indent=2) + "\n")
        for path in (archive, checksum_file, sbom):
            (scratch / path.name).replace(path)
    return Packed(archive, digest, checksum_file, sbom)


def _check_same_build(manifest: Manifest, archive: Path, sbom: Path) -> None:
    """Two releases of one BLAS share a name."""
    ours, theirs = identity_of(manifest).fingerprint, fingerprint_in(sbom)
    if theirs not in (None, ours):
        raise InputError(
            f"{archive} holds another build of PyTorch or of the BLAS.",
            f"Keep both with -o {archive_name(manifest)}-{ours}.tar.gz, or replace it with -o {archive.name}.",
        )


def _write_tar(sdk: Sdk, top: str, path: Path) -> None:
    files = {*sdk.manifest.files, MANIFEST_PATH}
    folders = {str(parent) for name in files for parent in PurePosixPath(name).parents}
    with (
        path.open("wb") as raw,
        gzip.GzipFile("", "wb", compresslevel=6, fileobj=raw, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w", format=tarfile.GNU_FORMAT) as tar,
    ):
        for name in sorted(files | folders, key=lambda name: PurePosixPath(name).parts):
            entry = tarfile.TarInfo(str(PurePosixPath(top, name)))
            entry.mtime = _MODIFIED
            entry.mode = 0o755 if name in folders or name.startswith("bin/") else 0o644
            if name in folders:
                entry.type = tarfile.DIRTYPE
                tar.addfile(entry)
            else:
                entry.size = (sdk.path / name).stat().st_size
                with (sdk.path / name).open("rb") as content:
                    tar.addfile(entry, content)
