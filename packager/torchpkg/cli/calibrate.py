from pathlib import Path

import click

from torchpkg.cli.common import NEW_FILE, Positive, host_option, json_option, sdk_option, show, table
from torchpkg.remote import board_or_none
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE
from torchpkg.system.output_file import check_output, write_output


@click.command("calibrate")
@sdk_option
@click.option("-o", "--output", type=NEW_FILE, required=True, help="The chip file to write, such as mine.toml.")
@click.option("--budget", type=Positive(3600), default=100, show_default=True, metavar="SECONDS")
@host_option
@json_option
def command(sdk_folder: Path | None, output: Path, budget: float, host: str | None, as_json: bool) -> None:
    """Measure this machine or another, and write a chip file for `torchpkg estimate`."""
    from torchpkg.estimation.calibrate import calibrate  # NumPy is slow to import

    if output.suffix.lower() == ".json":
        raise click.UsageError("A chip file is TOML: give -o a name that ends in .toml.")
    sdk = Sdk.open(sdk_folder)
    check_output(output)
    output.parent.mkdir(parents=True, exist_ok=True)
    with board_or_none(host) as board:
        chip = calibrate(sdk, output.stem, budget, board or HERE)
    write_output(output, chip.as_toml().encode(errors="replace"))
    rows = [(name, f"{figure.value:.4g}", figure.source) for name, figure in chip.figures.items()]
    document = {"output": str(output.absolute()), "figures": {name: f.value for name, f in chip.figures.items()}}
    show(document, f"{table(rows)}\n\nWrote {output}. Use it with: torchpkg estimate MODEL --chip {output}", as_json)
