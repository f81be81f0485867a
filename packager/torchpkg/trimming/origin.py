"""The finished compile behind an SDK, or the command that makes one."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from torchpkg.compiling.record import code_digest, known_folders, lock_of
from torchpkg.errors import InputError
from torchpkg.sdk.folder import LIBTORCH, Sdk
from torchpkg.sdk.manifest import Manifest
from torchpkg.system.arch import Arch
from torchpkg.system.seal import damaged_files
from torchpkg.trimming.commands import Commands, read_commands

_SOURCES = {"debian": "debian", "folder": "FOLDER", "archive": "ARCHIVE"}


def build_line(manifest: Manifest) -> str:
    """The options that the manifest knows. A compiler alone asks for upstream's source."""
    compiled, words = manifest.compiled, ["torchpkg", "build"]
    if compiled and compiled.source in _SOURCES:
        words += ["--source", _SOURCES[compiled.source]]
    else:
        words += ["--torch", manifest.torch_version]
    words += ["--compiler", compiled.compiler.split()[0].lower() if compiled else "gcc"]
    words += ["--cpu", compiled.cpu] if compiled and compiled.cpu else []
    words += [] if manifest.mkldnn else ["--no-mkldnn"]
    words += [] if manifest.blas in ("openblas", "mkl", "custom") else ["--blas", manifest.blas]
    return shlex.join(words)


def find_build_folder(sdk: Sdk, given: Path | None) -> Path:
    manifest = sdk.manifest
    if manifest.compiled is None:
        only_arm = "" if manifest.arch is Arch.ARM64 else " PyTorch is compiled for arm64 only."
        raise InputError(
            f"{sdk.path} was made from a wheel, so there is nothing to link again.{only_arm}",
            f"Make an SDK that can be trimmed with `{build_line(manifest)}` or, sooner, with "
            "`torchpkg build --source debian`. Build your program against that.",
        )
    wanted = code_digest(sdk.path / LIBTORCH)
    for folder in [Path(given).expanduser().resolve()] if given else known_folders():
        if wanted and code_digest(folder / "build" / LIBTORCH) == wanted:
            return folder
    raise InputError(
        f"{given} does not hold the compile that {sdk.path} was made from."
        if given
        else f"The build folder of {sdk.path} was deleted, moved or compiled again, or is on another machine.",
        f"Name it with --build-dir DIR, or compile again with `{build_line(manifest)}`.",
    )


@contextmanager
def finished_compile(folder: Path, manifest: Manifest) -> Iterator[Commands]:
    """No build changes the folder meanwhile."""
    mend = f"Run the `{build_line(manifest)}` that made it again. It redoes only what is missing."
    with lock_of(folder):
        if not (folder / "installed").exists():
            raise InputError(f"The compile in {folder} is not finished.", mend)
        if damaged := [name for name in damaged_files(folder) or () if name.startswith("build/")]:
            raise InputError(f"{folder / damaged[0]} is missing or has changed since the compile.", mend)
        commands = read_commands(folder / "build", LIBTORCH)
        if not Path(commands.link[0]).exists():
            raise InputError(f"{commands.link[0]}, which compiled {folder}, is gone.", mend)
        yield commands
