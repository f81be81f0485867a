"""What the user has changed in an SDK or added to it, and how that reaches the upgraded one."""

import itertools
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from torchpkg.blas.link import ADAPTER
from torchpkg.building.own_parts import is_own_part
from torchpkg.errors import InputError
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.files import link_or_copy, list_files, sha256
from torchpkg.system.screening import listed

_SET_ASIDE = ".before-upgrade"


def changed_files(sdk: Sdk) -> dict[str, str | None]:
    """Those of the manifest that differ from it, with their hashes. None: missing, or no longer a plain file."""
    present = set(list_files(sdk.path))  # unlike exists(), this follows no link and never leaves the SDK

    def hash_of(name: str) -> str | None:
        path = sdk.path / name
        return sha256(path) if name in present and path.is_file() and not path.is_symlink() else None

    return {name: found for name, recorded in sdk.manifest.files.items() if (found := hash_of(name)) != recorded}


def check_repairable(sdk: Sdk, changed: dict[str, str | None]) -> None:
    """An edited header or licence can stay. A library that is not the manifest's would be run, and pass as verified."""
    damage = [
        f"{name} {'has changed' if found else 'is missing or is not a plain file'}"
        for name, found in changed.items()
        # The adapter is rebuilt, but it alone records which libraries make up the BLAS.
        if (not is_own_part(name) or name == f"lib/{ADAPTER}") and (found is None or name.startswith("lib/"))
    ]
    if damage:
        raise InputError(
            f"{sdk.path} has changes that an upgrade can neither verify nor mend:\n{listed(damage)}",
            "Restore those files from a copy of the SDK, or make a new one with `torchpkg build`.",
        )


def carry_over(sdk: Sdk, root: Path, replaced: Iterable[str]) -> dict[str, str]:
    """Put the user's files and folders into `root`. Gives each file's name there, by its name in the SDK.

    `replaced` are files that the user edited and that `root` has anew. These, and added files whose name `root` now
    needs, are set aside under another name.
    """
    known = {*sdk.manifest.files, MANIFEST_PATH}
    own_folders = {parent for name in known for parent in Path(name).parents}
    added = [name for name in list_files(sdk.path) if name not in known]
    folders = [Path(folder).relative_to(sdk.path) for folder, _, _ in os.walk(sdk.path)]
    files = [*added, *(name for name in replaced if os.path.lexists(sdk.path / name))]
    in_use = {parent for name in files for parent in Path(name).parents}
    for folder in folders:
        if (folder in in_use or folder not in own_folders) and not (root / folder).is_dir():
            if (root / folder).exists():
                raise InputError(f"{sdk.path / folder} is a folder, where the SDK needs a file.", "Move it away.")
            (root / folder).mkdir(parents=True)
            shutil.copymode(sdk.path / folder, root / folder)

    places = {}
    for name in (name for name in files if Path(name) not in folders):
        place = places[name] = _free_name(name, sdk.path, root) if os.path.lexists(root / name) else name
        if (sdk.path / name).is_symlink():
            (root / place).symlink_to((sdk.path / name).readlink())
        else:
            link_or_copy(str(sdk.path / name), str(root / place))
    return places


def _free_name(name: str, *folders: Path) -> str:
    names = (f"{name}{_SET_ASIDE}{f'-{number}' if number > 1 else ''}" for number in itertools.count(1))
    return next(each for each in names if not any(os.path.lexists(folder / each) for folder in folders))
