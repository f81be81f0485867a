"""Puts a finished SDK in its place without ever losing what was there."""

import os
import stat
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.sdk.edits import edits_in
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.sdk.modes import inherit_modes
from torchpkg.system.cache import locked
from torchpkg.system.files import digest_of, replace_folder
from torchpkg.system.permissions import mode_of
from torchpkg.system.screening import listed


def check_destination(
    destination: Path, advice: str | None = None, kind: str = "SDK", kept: Mapping[str, Path] | None = None
) -> Sdk | None:
    """Refuse a place where installing would delete something that torchpkg did not make. Gives what is there.

    `kept` are files that what is installed will have, by their names in it.
    """
    another = advice or "Give -o a new or empty folder."
    one = "an SDK" if kind == "SDK" else f"a {kind}"
    if not os.path.lexists(destination):
        return None
    if not destination.is_dir():
        raise InputError(f"{destination} is {'a loop of links' if destination.is_symlink() else 'a file'}.", another)
    inside = destination / ("libtorch" if kind == "SDK" else kind)
    check_swappable(destination, advice or f"Name a folder inside it, such as -o {inside}.")
    if not any(destination.iterdir()):
        return None
    if not (destination / MANIFEST_PATH).is_file():
        raise InputError(f"{destination} is not empty and is not {one}.", another)
    try:
        earlier = Sdk.open(destination, or_bundle=True)
    except InputError as error:
        raise InputError(error.cause, f"Delete that folder yourself if it can go. {another}") from error
    if earlier.manifest.kind != kind:
        raise InputError(f"{destination} is {'a bundle' if earlier.manifest.bundle else 'an SDK'}, not {one}.", another)
    check_writable(destination, another)
    if edits := list(edits_in(earlier, kept or {})):
        raise InputError(
            f"{destination} is {one}, but replacing it would lose what was done to it:\n{listed(edits)}",
            f"Move those files out first, or delete them if they can go. {another}",
        )
    return earlier


def check_swappable(folder: Path, advice: str) -> None:
    if os.path.ismount(folder) or Path.cwd().is_relative_to(folder):
        raise InputError(f"{folder} is a mount point or holds the current folder, so it cannot be replaced.", advice)


def check_writable(top: Path, advice: str) -> None:
    for folder, _, _ in os.walk(top, onerror=_raise):
        if not mode_of(Path(folder)) & stat.S_IWUSR:
            raise InputError(f"{folder} is write-protected.", f"If it may be replaced, run chmod -R u+w. {advice}")


def _raise(error: OSError) -> None:
    raise error


def check_sdk_destination(destination: Path) -> Sdk | None:
    """For an SDK that is built anew, and so has no backends."""
    earlier = check_destination(destination)
    if earlier and earlier.manifest.backends:
        name = earlier.manifest.backends[0].name
        raise InputError(
            f"{destination} has the backend {name}, which a new SDK would lack.",
            f"Run `torchpkg backend remove {name}` on it first, or give -o a new or empty folder.",
        )
    return earlier


def lock_for_change(folder: Path) -> AbstractContextManager[None]:
    """Keeps two commands from each changing a copy of one SDK."""
    return locked(f"the SDK {digest_of(str(folder))[:8]}")


def put_in_place(staged: Path, destination: Path) -> None:
    """Check the destination just before: minutes may have passed since the work began."""
    if destination.exists():
        inherit_modes(staged, destination)
    replace_folder(staged, destination)


def install(staged: Sdk, destination: Path) -> Sdk:
    check_sdk_destination(destination)
    put_in_place(staged.path, destination)
    sdk = Sdk(destination, staged.manifest)
    sdk.remember()
    return sdk
