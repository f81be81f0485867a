from pathlib import Path

import click

from torchpkg.cli.common import EXISTING_FILE, PATH, become, offline_option
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.distros import parse_version
from torchpkg.system.elf import read_elf


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.option(
    "--sdk",
    "sdk_folder",
    type=PATH,
    metavar="DIR",
    help="The SDK that the program was built against. A bundle's needs none.",
)
@click.option("--cpu", metavar="NAME", help="Emulate this CPU.")
@offline_option
@click.argument("program", type=EXISTING_FILE)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(sdk_folder: Path | None, cpu: str | None, offline: bool, program: Path, arguments: tuple[str, ...]) -> None:
    """Run your program, under QEMU where the SDK is for another machine."""
    versions = [
        v.removeprefix("GLIBC_") for _, v in read_elf(program).versions_needed.values() if v.startswith("GLIBC_2")
    ]
    glibc = max(versions, key=parse_version, default=None)
    around = program.resolve().parent.parent
    sdk = Sdk.open(sdk_folder or (around if (around / MANIFEST_PATH).is_file() else None), or_bundle=True)
    become(launcher_for(sdk, cpu=cpu, glibc=glibc, offline=offline), program.absolute(), arguments)
