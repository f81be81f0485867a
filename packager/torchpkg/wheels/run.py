"""The official wheel gets the SDK's libraries, is tried by a real Python, and only then is put in place."""

import os
import shutil
import stat
import sys
from dataclasses import dataclass
from pathlib import Path

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.origins.wheel import unpack_whole
from torchpkg.publish.terms import check_passed, check_redistributable
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.system import process
from torchpkg.system.cache import scratch
from torchpkg.system.distros import parse_version
from torchpkg.system.elf import is_elf
from torchpkg.system.files import list_files, real_path, sha256
from torchpkg.system.output_file import check_output, staged_output
from torchpkg.system.permissions import mode_of
from torchpkg.system.progress import step
from torchpkg.verification.report import Report
from torchpkg.verification.run import check_files
from torchpkg.wheels import trial
from torchpkg.wheels.libraries import check_fit, exchange_libraries, libraries_of, linkage_of
from torchpkg.wheels.metadata import license_files_of, platform_tags, version_of, write_metadata
from torchpkg.wheels.official import check_origin, check_python, official_wheel

_MODIFIED = 946684800  # 2000-01-01
_GLIBC_OF_PYTHON = "2.28"  # conda-forge's


@dataclass(frozen=True)
class Wheel:
    path: Path
    sha256: str
    version: str
    glibc_floor: str
    libstdcxx_floor: str
    report: Report


def make_wheel(
    sdk: Sdk, python: str, folder: Path, *, official: Path | None, allow_proprietary: bool, offline: bool
) -> Wheel:
    check_python(python)
    check_origin(sdk)
    check_redistributable(sdk, allow_proprietary)
    folder = _checked_folder(folder, sdk)
    sdk.require_current_runner()  # `upgrade` also makes the BLAS adapter again
    check_passed(sdk, check_files(sdk))
    official = official_wheel(sdk, python, official, offline=offline)
    interpreter, version = trial.get_python(python, offline=offline), version_of(sdk.manifest)
    with scratch() as work:
        with step(f"Putting {sdk} into {official.name}"):
            unpack_whole(official, work / "tree")
            check_fit(sdk, work / "tree", official)
            exchange_libraries(sdk, work / "tree")
            floors = linkage_of(work / "tree").floors()
            platforms = platform_tags(*floors)
            write_metadata(sdk, work / "tree", python, platforms)
            made = _pack(work / "tree", work)
        check_output(folder / made.name, [official])
        launcher = launcher_for(sdk, glibc=max(floors[0], _GLIBC_OF_PYTHON, key=parse_version), offline=offline)
        with step(f"Trying it in Python {python}" + (f" as {launcher.cpu}, under QEMU" if launcher.cpu else "")):
            trial.install(made, python, platforms[0], work / "site")
            report = trial.try_installed(sdk, work / "site", version, interpreter, launcher)
        if not report.passed:
            raise TorchpkgError(
                f"The new wheel failed its checks:\n{report.describe(failures_only=True)}", "No wheel was written."
            )
        with staged_output(folder / made.name, most=_widest_mode(sdk)) as staged:
            shutil.copyfile(made, staged)
        return Wheel(folder / made.name, sha256(made), version, *floors, report)


def _checked_folder(given: Path, sdk: Sdk) -> Path:
    folder = real_path(given)
    existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if folder.is_relative_to(sdk.path):
        raise InputError(f"{folder} is inside the SDK.", "Give -o a folder outside it.")
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{existing} is not a folder that you can write to.", "Give -o another folder.")
    return folder


def _pack(tree: Path, folder: Path) -> Path:
    """`wheel pack` writes the RECORD. With fixed times and modes, it gives the same bytes."""
    for name in list_files(tree):
        (tree / name).chmod(0o755 if is_elf(tree / name) else 0o644)
    command: process.Command = [sys.executable, "-m", "wheel", "pack", "--dest-dir", folder, tree]
    process.run(command, env=os.environ | {"SOURCE_DATE_EPOCH": str(_MODIFIED)})
    return next(folder.glob("*.whl"))


def _widest_mode(sdk: Sdk) -> int:
    """Whoever can read the wheel can read the BLAS in it."""
    names = (*libraries_of(sdk), *license_files_of(sdk))
    return 0o777 if all(mode_of(sdk.path / name) & stat.S_IROTH for name in names) else 0o700
