import click

from torchpkg.cli.common import json_option, show


@click.command("clean")
@click.option("--host", required=True, metavar="[USER@]BOARD")
@json_option
def command(host: str, as_json: bool) -> None:
    """Remove the SDKs, models and data that --host has left on a machine."""
    from torchpkg.remote.store import clear
    from torchpkg.remote.visit import visiting

    with visiting(host) as visit:
        freed, folder = clear(visit), visit.facts["cache"]
    text = f"Removed {freed / 1e6:.0f} MB from {folder} on {host}."
    show({"host": host, "folder": folder, "freed_bytes": freed}, text, as_json)
