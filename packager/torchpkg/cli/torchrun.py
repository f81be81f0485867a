"""The `torchrun-cpp` command: finds the SDK and becomes its runner, which parses everything else."""

import json
import os
import sys

import click

from torchpkg import _native
from torchpkg.cli.common import become, reporting
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.options import map_options
from torchpkg.sdk.folder import RUNNER_PROGRAM, Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.system.cache import is_offline

_LONGEST_SECONDS = 30 * 86400


def split_own(arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    """--sdk and --host, and the rest."""
    own: dict[str, str] = {}

    def take(name: str, value: str) -> str | None:
        if name not in ("sdk", "host"):
            return value
        if not value:
            what, example = ("a folder", "DIR") if name == "sdk" else ("a machine", "[USER@]BOARD")
            raise InputError(f"--{name} needs {what}.", f"Write --{name} {example}.")
        own[name] = value
        return None

    return own, map_options(arguments, take)


def run_on(host: str, sdk: Sdk, arguments: list[str]) -> int:
    from torchpkg.remote.board import board_at  # a local run is not to wait for this

    with board_at(host) as board:
        finished = board.run_command(sdk, arguments, timeout=_LONGEST_SECONDS)
    if finished.status not in (0, 1, 2):
        raise TorchpkgError(
            f"On {host}, the runner {finished.ending}.\n{finished.tail}".strip(),
            f"If memory was not short, check the SDK with `torchpkg verify --host {host}`.",
        )
    if "--json" in arguments and finished.stdout.startswith("{"):
        click.echo(json.dumps({**json.loads(finished.stdout), "host": host}, indent=2))
    elif finished.stdout:
        click.echo(os.fsencode(f"{'Host':12} {host}\n{finished.stdout}"), nl=False)
    click.echo(os.fsencode(finished.stderr), nl=False, err=True)
    return finished.status


def main() -> None:
    with reporting("--json" in sys.argv):
        if "--help" in sys.argv or "-h" in sys.argv:
            print(_native.usage(), end="")  # so that help needs no SDK
            return
        own, arguments = split_own(sys.argv[1:])
        sdk = Sdk.open(own.get("sdk"))
        sdk.require_current_runner()
        if "host" in own:
            sys.exit(run_on(own["host"], sdk, arguments))
        become(launcher_for(sdk, offline=is_offline()), sdk.path / RUNNER_PROGRAM, arguments)
