"""Puts a finished SDK in its place without ever losing what was there."""

import os
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.files import list_files, replace_folder


def check_destination(destination: Path, advice: str | None = None, kind: str = "SDK") -> None:
    """Refuse a place where installing would delete something that torchpkg did not make."""
    another = advice or "Give -o a new or empty folder."
    one = "an SDK" if kind == "SDK" else f"a {kind}"
    if not destination.exists():
        return
    if not destination.is_dir():
        raise InputError(f"{destination} is a file.", another)
    if os.path.ismount(destination) or Path.cwd().is_relative_to(destination):
        raise InputError(
            f"{destination} is a mount point or holds the current folder, so it cannot be replaced.",
            advice or f"Name a folder inside it, such as -o {destination / ('libtorch' if kind == 'SDK' else kind)}.",
        )
    if not any(destination.iterdir()):
        return
    if not (destination / MANIFEST_PATH).is_file():
        raise InputError(f"{destination} is not empty and is not {one}.", another)
    try:
        manifest = Sdk.open(destination, or_bundle=True).manifest
    except InputError as error:
        raise InputError(error.cause, f"Delete that folder yourself if it can go. {another}") from error
    if manifest.kind != kind:
        raise InputError(f"{destination} is {'a bundle' if manifest.bundle else 'an SDK'}, not {one}.", another)
    added = [name for name in list_files(destination) if name not in manifest.files and name != MANIFEST_PATH]
    if added:
        raise InputError(
            f"{destination} is {one}, but replacing it would delete files added to it: {', '.join(added[:5])}.",
            f"Move them out first. {another}",
        )


def normalise_modes(root: Path) -> None:
    """Make permissions independent of the builder's umask and of the inputs."""
    for parent, _, files in os.walk(root):
        Path(parent).chmod(0o755)
        for name in files:
            Path(parent, name).chmod(0o755 if Path(parent) == root / "bin" else 0o644)


def install(staged: Sdk, destination: Path) -> Sdk:
    check_destination(destination)  # again: minutes have passed since the plan was made
    replace_folder(staged.path, destination)
    sdk = Sdk(destination, staged.manifest)
    sdk.remember()
    return sdk
