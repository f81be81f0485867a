import click

from torchpkg.cli.common import json_option, show


@click.command("clean")
@click.option("--host", required=True, metavar="[USER@]BOARD")
@json_option
def command(host: str, as_json: bool) -> None:
    """Remove the SDKs, models and data that --host has left on a machine."""
    from torchpkg.remote.session import open_session
    from torchpkg.remote.store import clear

    with open_session(host) as session:
        freed, folder = clear(session), session.facts["cache"]
    text = f"Removed {freed / 1e6:.0f} MB from {folder} on {host}."
    show({"host": host, "folder": folder, "freed_bytes": freed}, text, as_json)
