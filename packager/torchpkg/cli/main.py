"""The `torchpkg` command."""

import logging
import sys

import click

from torchpkg.cli import build, compare, doctor, execute, info, pack, publish, toolchain, verify
from torchpkg.cli.common import reporting
from torchpkg.system.progress import log
from torchpkg.system.resources import VERSION


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}, invoke_without_command=True
)
@click.version_option(VERSION, prog_name="torchpkg")
@click.option("-v", "--verbose", is_flag=True, help="Show every program that is run.")
@click.pass_context
def torchpkg(context: click.Context, verbose: bool) -> None:
    """Relocatable, verified libtorch SDKs for ARM64 Linux.

    Where no SDK is named, commands use TORCHPKG_SDK, else the one last built.
    """
    if verbose:
        log.setLevel(logging.DEBUG)
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


for module in (build, verify, info, publish, pack, compare, doctor, toolchain, execute):
    torchpkg.add_command(module.command)


def main() -> None:
    with reporting("--json" in sys.argv):
        sys.exit(torchpkg.main(prog_name="torchpkg", standalone_mode=False))
