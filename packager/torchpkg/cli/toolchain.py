from pathlib import Path

import click

from torchpkg.cli.common import json_option, offline_option, sdk_argument, show
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import cmake_toolchain_file, consumer_toolchain, launcher_for
from torchpkg.system.cache import cache_folder
from torchpkg.system.files import digest_of, write_atomically
from torchpkg.system.toolchain import get_toolchain


@click.command("toolchain")
@sdk_argument
@click.option("--pinned", is_flag=True, help="Use the pinned compiler even where the system has one.")
@offline_option
@json_option
def command(sdk_folder: Path | None, pinned: bool, offline: bool, as_json: bool) -> None:
    """Print the path of a CMake toolchain file that builds against an SDK."""
    sdk = Sdk.open(sdk_folder)
    toolchain = (
        get_toolchain("pinned", sdk.manifest.arch, offline=offline)
        if pinned
        else consumer_toolchain(sdk, offline=offline)
    )
    launcher = launcher_for(sdk, offline=offline)
    content = cmake_toolchain_file(sdk, toolchain, launcher)
    path = cache_folder() / "cmake" / f"{sdk.manifest.arch}-{digest_of(content)[:12]}.cmake"
    if not path.exists() or path.read_bytes() != content:  # rewriting it would make CMake configure again
        write_atomically(path, content)
    document = {"toolchain_file": str(path), "compiler": str(toolchain.cxx), "emulator": list(launcher.prefix)}
    show(document, str(path), as_json)
