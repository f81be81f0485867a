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
    """Make a reproducible archive of an SDK or a bundle, with its SHA-256 and a bill of materials."""
    sdk = Sdk.open(sdk_folder, or_bundle=True)
    packed = pack(sdk, output, allow_proprietary=allow_proprietary)
    rows = [("Archive", str(packed.archive)), ("SHA-256", packed.sha256), ("Bill of materials", str(packed.sbom))]
    first = sdk.manifest.bundle.programs[0] if sdk.manifest.bundle else "bin/torchrun-cpp --self-test"
    advice = f"On the target, unpack it with `tar xf` and run `{first}`."
    show({key: str(value) for key, value in asdict(packed).items()}, f"{table(rows)}\n\n{advice}", as_json)
