from dataclasses import asdict
from pathlib import Path

import click

from torchpkg.cli.common import PATH, json_option, proprietary_option, sdk_argument, show, table
from torchpkg.publish.archive import pack
from torchpkg.sdk.folder import Sdk


@click.command("pack")
@sdk_argument
@click.option("-o", "--output", type=PATH, metavar="FILE", help="[default: libtorch-VERSION-ARCH-BLAS.tar.gz]")
@proprietary_option
@json_option
def command(sdk_folder: Path | None, output: Path | None, allow_proprietary: bool, as_json: bool) -> None:
    """Make a reproducible archive of an SDK, with its SHA-256 and a bill of materials."""
    packed = pack(Sdk.open(sdk_folder), output, allow_proprietary=allow_proprietary)
    rows = [("Archive", str(packed.archive)), ("SHA-256", packed.sha256), ("Bill of materials", str(packed.sbom))]
    advice = "On the target, unpack it with `tar xf` and run `bin/torchrun-cpp --self-test`."
    show({key: str(value) for key, value in asdict(packed).items()}, f"{table(rows)}\n\n{advice}", as_json)
