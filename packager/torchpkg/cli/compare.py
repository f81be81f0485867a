from pathlib import Path
from typing import Any

import click

from torchpkg._native import USUAL_SHARE
from torchpkg.cli.common import EXISTING_FILE, NEW_FILE, PATH, host_option, input_option, json_option, show, table
from torchpkg.cli.mode_option import mode_option
from torchpkg.comparison.ratios import LEAST_ROUNDS
from torchpkg.errors import InputError
from torchpkg.remote import board_or_none
from torchpkg.runner.files_read import files_of_inputs
from torchpkg.sdk.folder import Sdk
from torchpkg.system.output_file import check_output, write_output


@click.command("compare", context_settings={"show_default": True})
@click.argument("model", type=EXISTING_FILE)
@click.argument("folders", metavar="SDK...", nargs=-1, required=True, type=PATH)
@input_option
@click.option("--method", default="forward")
@mode_option
@click.option("--threads", type=click.IntRange(min=1), metavar="N")
@click.option("--optimize", type=click.Choice(["none", "auto"]), default="none", help="auto may bypass the SDKs' BLAS.")
@click.option("--rounds", type=click.IntRange(LEAST_ROUNDS, 1000), default=15)
@click.option("--round-seconds", type=click.FloatRange(0, 3600, min_open=True), default=0.3, help="For each SDK.")
@click.option(
    "--tolerance", type=click.FloatRange(min=0), default=USUAL_SHARE, help="As a share of each output's scale."
)
@click.option("--html", type=NEW_FILE, help="Write a page with plots.")
@host_option
@json_option
def command(
    model: Path, folders: tuple[Path, ...], html: Path | None, host: str | None, as_json: bool, **options: Any
) -> int:
    """Check that SDKs agree on a model, and time them against the first."""
    from torchpkg.comparison.page import render  # NumPy is slow to import
    from torchpkg.comparison.rounds import compare

    if len(folders) < 2:
        raise InputError("A comparison takes at least two SDKs.", "For one, use `torchrun-cpp MODEL --bench`.")
    if html:
        check_output(html, [model, *files_of_inputs(options["inputs"])], "--html")
    sdks = [Sdk.open(folder) for folder in folders]
    with board_or_none(host) as board:
        comparison = compare(model, sdks, board=board, **options)
    if html:
        write_output(html, render(comparison).encode(errors="replace"))
    show(comparison.as_json(), "\n".join([table(comparison.table()), "", *comparison.notes]), as_json)
    return 0 if comparison.agrees else 1
