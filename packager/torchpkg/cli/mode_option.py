"""--mode, for the commands that open a model."""

import click

mode_option = click.option(
    "--mode",
    type=click.Choice(["eval", "saved"]),
    help="For a file saved in training mode: run it as after eval(), or as saved.",
)
