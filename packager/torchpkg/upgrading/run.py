"""An SDK is staged beside the old one and verified, then takes its place in one rename."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from torchpkg.building.own_parts import is_own_part
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.install import check_swappable, check_writable, lock_for_change, put_in_place
from torchpkg.sdk.manifest import MANIFEST_PATH, RUNNER_VERSION, Manifest
from torchpkg.system.distros import parse_version
from torchpkg.system.files import scratch_folder
from torchpkg.system.progress import log
from torchpkg.upgrading.changes import carry_over, changed_files, check_repairable
from torchpkg.upgrading.stage import new_name_of, stage
from torchpkg.verification.run import verify

_FROM_OUTSIDE = "Run the command from outside the SDK, or on a copy of it that you can write to."


@dataclass(frozen=True)
class Upgrade:
    sdk: Sdk
    was_current: bool = False
    users_files: dict[str, str] = field(default_factory=dict)  # added or edited: the name before, and the name now


def upgrade(folder: Path, *, offline: bool = False, jobs: int | None = None) -> Upgrade:
    """`folder` is a real path. It stays as it is until the new SDK has passed every check."""
    with lock_for_change(folder):
        sdk = Sdk.open(folder, or_bundle=True)
        _check_upgradable(sdk)
        changed = changed_files(sdk)
        check_repairable(sdk, changed)
        # Beside the SDK, since a rename cannot cross file systems.
        with scratch_folder(folder.parent) as scratch:
            staged = stage(sdk, scratch / "sdk", offline=offline, jobs=jobs)
            edited = _edits_that_stay(sdk, staged, changed)
            # With their first hashes, so that `verify` still reports them and `build` does not replace them.
            first_hashes = {place: sdk.manifest.files[name] for name, place in edited.items()}
            manifest = replace(staged.manifest, files=staged.manifest.files | first_hashes)
            if manifest == sdk.manifest and edited.keys() == changed.keys():
                return Upgrade(sdk, was_current=True)

            report = verify(staged, offline=offline)
            if not report.passed:
                raise TorchpkgError(
                    f"The upgraded SDK failed verification:\n{report.describe(failures_only=True)}",
                    f"{folder} was left as it was.",
                )
            if Sdk.open(folder) != sdk or changed_files(sdk) != changed:
                raise TorchpkgError(f"{folder} was changed meanwhile.", "Run the command again.")
            (staged.path / MANIFEST_PATH).write_bytes(manifest.encode())
            carried = carry_over(sdk, staged.path, [name for name in changed if name not in edited])
            put_in_place(staged.path, folder)
    _warn_of_floors(sdk.manifest, manifest)
    return Upgrade(Sdk(folder, manifest), users_files=dict(sorted((edited | carried).items())))


def _check_upgradable(sdk: Sdk) -> None:
    if sdk.manifest.bundle:
        raise InputError(
            f"{sdk.path} is a bundle, not an SDK. It runs as it is.",
            "For a newer runner in it, upgrade its SDK and run `torchpkg bundle` again.",
        )
    if sdk.manifest.runner > RUNNER_VERSION:
        raise sdk.runner_error()
    if (sdk.path / "conanmanifest.txt").exists() and any((up / "cache.sqlite3").exists() for up in sdk.path.parents):
        raise InputError(
            f"{sdk.path} is a package in Conan's cache, which only Conan may change.",
            "Upgrade the SDK that was published, or a copy of this folder, and run `torchpkg publish` on that.",
        )
    check_swappable(sdk.path, _FROM_OUTSIDE)
    check_writable(sdk.path, _FROM_OUTSIDE)
    if not os.access(sdk.path.parent, os.W_OK) or not os.access(sdk.path, os.W_OK):
        raise InputError(
            f"You cannot write to {sdk.path} and to the folder that holds it.",
            "Run the command as their owner, or on a copy of the SDK that you can write to.",
        )


def _edits_that_stay(sdk: Sdk, staged: Sdk, changed: dict[str, str | None]) -> dict[str, str]:
    """The edited files that the staged SDK has as the user left them, and their names there."""
    places = {name: new_name_of(name, sdk.manifest) for name in changed if not is_own_part(name)}
    return {name: place for name, place in places.items() if staged.manifest.files[place] == changed[name]}


def _warn_of_floors(old: Manifest, new: Manifest) -> None:
    floors = {"glibc ": (old.glibc_floor, new.glibc_floor), "GLIBCXX_": (old.libstdcxx_floor, new.libstdcxx_floor)}
    for library, (before, now) in floors.items():
        if parse_version(now) > parse_version(before):
            log.warning(
                "The SDK now needs %s, where %s was enough. Check your targets with `torchpkg verify --target`.",
                library + now,
                before,
            )
