from pathlib import Path
from typing import Any

import click

from torchpkg.bundling.run import bundle
from torchpkg.bundling.spec import BundleSpec
from torchpkg.cli.common import EXISTING_FOLDER, PATH, json_option, proprietary_option, show, target_option
from torchpkg.cli.info import describe, summary
from torchpkg.cli.mode_option import mode_option


@click.command("bundle")
@click.argument("programs", metavar="PROGRAM...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="A new folder, or an earlier bundle.")
@click.option("--sdk", type=PATH, metavar="DIR", help="[default: the one that the programs were built against]")
@click.option(
    "--add", multiple=True, type=PATH, metavar="FILE", help="A library goes to lib/; another file or folder to share/."
)
@click.option("--omit", multiple=True, metavar="PATTERN", help="Leave this out of the added folders, such as '.*'.")
@click.option(
    "--lib-dir", "lib_dirs", multiple=True, type=EXISTING_FOLDER, metavar="DIR", help="Look for libraries here too."
)
@click.option("--exclude", multiple=True, metavar="NAME", help="Leave a library to the target, such as 'libGL*'.")
@target_option
@click.option("--cpu", metavar="NAME", help="It must run on this CPU, such as pi4 or kunpeng920.")
@click.option(
    "--trim-to", multiple=True, type=PATH, metavar="MODEL", help="Keep only what this model needs of libtorch."
)
@click.option("--keep", multiple=True, metavar="OPERATOR", help="Keep this too, such as aten::topk.")
@click.option(
    "--input", "inputs", multiple=True, metavar="[MODEL=]SPEC", help="To check a model that has no example of its own."
)
@mode_option
@click.option("--build-dir", type=PATH, metavar="DIR", help="The SDK's compile. [default: where it was made]")
@proprietary_option
@json_option
def command(as_json: bool, programs: tuple[Path, ...], **options: Any) -> None:
    """Gather your programs and all that they need into one folder. One of them can be torchrun-cpp."""
    made = bundle(BundleSpec(programs=programs, **options))
    show(
        summary(made),
        f"{describe(made)}\n\nCopy the folder to the target, or archive it with `torchpkg pack`.",
        as_json,
    )
