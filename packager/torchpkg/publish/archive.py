"""`torchpkg pack`: one SDK or bundle always gives the same archive, whoever packs it and when."""

import gzip
import json
import os
import stat
import tarfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from torchpkg.errors import InputError
from torchpkg.publish.sbom import bill_of_materials, fingerprint_in
from torchpkg.publish.terms import check_passed, check_redistributable
from torchpkg.sdk.edits import is_second_name
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.identity import identity_of
from torchpkg.sdk.manifest import MANIFEST_PATH, Manifest
from torchpkg.sdk.modes import usual_mode
from torchpkg.system.files import real_path, sha256
from torchpkg.system.output_file import check_output, staged_output
from torchpkg.system.permissions import mode_of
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
    archive = real_path(output or Path.cwd())
    if archive.is_dir():
        archive /= f"{name}.tar.gz"
    if not archive.name.endswith(_SUFFIXES) or not archive.name.isprintable():
        raise InputError(f"{archive} is not a name for a gzipped tar archive.", "End it in .tar.gz, or name a folder.")
    checksum_file, sbom = (archive.with_name(archive.name + suffix) for suffix in (".sha256", ".cdx.json"))
    for path in (archive, checksum_file, sbom):
        if real_path(path).is_relative_to(sdk.path):
            raise InputError(f"{path} would be inside the {sdk.manifest.kind}.", "Give -o a place outside it.")
        check_output(path, (sdk.path / each for each in sdk.manifest.files))
    if archive.name == f"{name}.tar.gz" and (output is None or output.is_dir()) and archive.exists() and sbom.is_file():
        _check_same_build(sdk.manifest, archive, sbom)
    check_redistributable(sdk, allow_proprietary)
    check_passed(sdk, check_files(sdk))

    with (
        step(f"Packing {archive.name}"),
        staged_output(sbom) as new_sbom,
        staged_output(checksum_file) as new_checksum,
        staged_output(archive, most=_widest_mode(sdk)) as new_archive,
    ):
        _write_tar(sdk, name, new_archive)
        digest = sha256(new_archive)
        new_checksum.write_bytes(os.fsencode(f"{digest}  {archive.name}\n"))
        new_sbom.write_text(json.dumps(bill_of_materials(sdk.manifest, name, digest), indent=2) + "\n")
    return Packed(archive, digest, checksum_file, sbom)


def _check_same_build(manifest: Manifest, archive: Path, sbom: Path) -> None:
    """Two releases of one BLAS share a name."""
    ours, theirs = identity_of(manifest).fingerprint, fingerprint_in(sbom)
    if theirs not in (None, ours):
        raise InputError(
            f"{archive} holds another build of PyTorch or of the BLAS.",
            f"Keep both with -o {archive_name(manifest)}-{ours}.tar.gz, or replace it with -o {archive.name}.",
        )


def _members(sdk: Sdk) -> list[str]:
    """Its files and folders, in the archive's order."""
    files = {*sdk.manifest.files, MANIFEST_PATH}
    folders = {str(parent) for name in files for parent in PurePosixPath(name).parents}
    return sorted(files | folders, key=lambda name: PurePosixPath(name).parts)


def _widest_mode(sdk: Sdk) -> int:
    """Whoever can read the archive can read all that is in it."""
    return 0o777 if all(mode_of(sdk.path / name) & stat.S_IROTH for name in _members(sdk)) else 0o700


def _write_tar(sdk: Sdk, top: str, path: Path) -> None:
    with (
        path.open("wb") as raw,
        gzip.GzipFile("", "wb", compresslevel=6, fileobj=raw, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w", format=tarfile.GNU_FORMAT) as tar,
    ):
        for name in _members(sdk):
            member, entry = sdk.path / name, tarfile.TarInfo(str(PurePosixPath(top, name)))
            entry.mtime = _MODIFIED
            entry.mode = usual_mode(name, is_folder=member.is_dir()) & mode_of(member)
            if member.is_dir():
                entry.type = tarfile.DIRTYPE
                tar.addfile(entry)
            elif member.is_symlink() and is_second_name(sdk, name):
                entry.type, entry.linkname = tarfile.SYMTYPE, str(member.readlink())
                tar.addfile(entry)
            else:
                entry.size = member.stat().st_size
                with member.open("rb") as content:
                    tar.addfile(entry, content)
