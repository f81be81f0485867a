"""The `torchpkg` command."""

import logging
import sys
from importlib import import_module

import click

from torchpkg.cli.common import reporting
from torchpkg.system.progress import log
from torchpkg.system.resources import VERSION

_COMMANDS = (
    "backend build bundle calibrate clean compare doctor estimate execute info optimize pack publish toolchain tune "
    "tune_kernel upgrade verify wheel"
)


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


for name in _COMMANDS.split():
    torchpkg.add_command(import_module(f"torchpkg.cli.{name}").command)


def main() -> None:
    with reporting("--json" in sys.argv):
        sys.exit(torchpkg.main(prog_name="torchpkg", standalone_mode=False))
