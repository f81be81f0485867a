"""Options, output and error handling that every command shares."""

import errno
import json
import logging
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.sdk.launch import Launcher
from torchpkg.system.distros import DISTROS
from torchpkg.system.progress import log

PATH = click.Path(path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
sdk_argument = click.argument("sdk_folder", metavar="[SDK]", required=False, type=PATH)
sdk_option = click.option(
    "--sdk", "sdk_folder", type=PATH, metavar="DIR", help="[default: TORCHPKG_SDK, else the one last built]"
)
input_option = click.option(
    "--input", "inputs", multiple=True, metavar="SPEC", help="As for torchrun-cpp: 1x3x224x224, 1x128:int64 or x.npy."
)
host_option = click.option("--host", metavar="[USER@]BOARD", help="Do the work on that machine, through ssh.")
target_option = click.option(
    "--target",
    type=click.Choice(list(DISTROS)),
    multiple=True,
    metavar="DISTRO",
    help=f"It must run on each one given: {', '.join(DISTROS)}.",
)
proprietary_option = click.option(
    "--allow-proprietary", is_flag=True, help="Pass on KML or ArmPL: your licence must allow that."
)
offline_option = click.option("--offline", is_flag=True, envvar="TORCHPKG_OFFLINE", help="Download nothing.")

_NEXT_STEPS = {
    errno.ENOSPC: "Free some disk space, or move the cache with TORCHPKG_CACHE, and run the command again.",
    errno.EDQUOT: "Free some of your quota, or move the cache with TORCHPKG_CACHE, and run the command again.",
    errno.EACCES: "Choose a folder that you may use; TORCHPKG_CACHE moves the cache.",
    errno.EROFS: "Choose a folder that can be written; TORCHPKG_CACHE moves the cache.",
}


class Positive(click.FloatRange):
    name = "number"

    def __init__(self, most: float) -> None:
        super().__init__(0, most, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if number != number:
            self.fail("it is not a number.", param, ctx)
        return number


def show(document: dict[str, Any], text: str, as_json: bool) -> None:
    click.echo(json.dumps(document, indent=2) if as_json else os.fsencode(text))  # a path need not be valid text


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def become(launcher: Launcher, program: Path, arguments: Sequence[str]) -> NoReturn:
    """Replace this process, so that signals, output and exit status are the program's own."""
    command = [*launcher.prefix, str(program), *arguments]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited
    try:
        os.execve(command[0], command, launcher.environment())
    except OSError as error:
        raise InputError(
            f"Cannot start {command[0]}: {error.strerror}.", "`torchpkg verify` tells whether the SDK is whole."
        ) from error


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()


@contextmanager
def reporting(as_json: bool) -> Iterator[None]:
    """Send progress to stderr, and turn every expected failure into a message and an exit status."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # a parent that ignores it passes that on, and hides exit statuses
    try:
        yield
    except TorchpkgError as error:
        _fail(error.cause, error.next_step, error.exit_status, as_json, error.code)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "torchpkg"
        _fail(error.format_message(), f"See `{command} --help`.", 2, as_json, "bad_option")
    except OSError as error:
        cause = f"{error.strerror}: {error.filename}" if error.filename else error.strerror or str(error)[:500]
        _fail(cause, _NEXT_STEPS.get(error.errno or 0, "Check that path, and run the command again."), 1, as_json)
    except (KeyboardInterrupt, click.Abort):
        _fail("Interrupted.", "Nothing was left half made: run the command again.", 130, as_json, "interrupted")


def _fail(cause: str, next_step: str, status: int, as_json: bool, code: str = "failed") -> NoReturn:
    click.echo(f"error: {cause}\n{next_step}".rstrip(), err=True)
    if as_json:
        click.echo(json.dumps({"error": {"cause": cause, "next_step": next_step, "code": code}}, indent=2))
    sys.exit(status)
