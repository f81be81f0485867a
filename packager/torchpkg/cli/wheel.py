import shlex
import sys
from pathlib import Path

import click

from torchpkg.cli.common import (
    EXISTING_FILE,
    PATH,
    json_option,
    offline_option,
    proprietary_option,
    sdk_argument,
    show,
    table,
)
from torchpkg.sdk.folder import Sdk


@click.command("wheel")
@sdk_argument
@click.option(
    "--python",
    default=f"{sys.version_info.major}.{sys.version_info.minor}",
    metavar="VERSION",
    help="The Python that will install it, such as 3.11.  [default: this one]",
)
@click.option("-o", "--output", type=PATH, default=Path(), metavar="DIR", help="[default: the current folder]")
@click.option("--wheel", "official", type=EXISTING_FILE, help="Start from this official wheel, instead of a download.")
@proprietary_option
@offline_option
@json_option
def command(
    sdk_folder: Path | None,
    python: str,
    output: Path,
    official: Path | None,
    allow_proprietary: bool,
    offline: bool,
    as_json: bool,
) -> None:
    """Make a `torch` wheel for pip, with an SDK's libtorch and BLAS in it."""
    from torchpkg.wheels.run import make_wheel

    sdk = Sdk.open(sdk_folder)
    wheel = make_wheel(sdk, python, output, official=official, allow_proprietary=allow_proprietary, offline=offline)
    document = {
        "wheel": str(wheel.path),
        "sha256": wheel.sha256,
        "version": wheel.version,
        "glibc_floor": wheel.glibc_floor,
        "libstdcxx_floor": wheel.libstdcxx_floor,
        "cpu_floor": list(sdk.manifest.cpu_features),
        "verification": wheel.report.as_json(),
    }
    needs = [f"glibc {wheel.glibc_floor}", f"GLIBCXX_{wheel.libstdcxx_floor}", *sdk.manifest.cpu_features]
    rows = [("Wheel", str(wheel.path)), ("SHA-256", wheel.sha256), ("Needs", ", ".join(needs))]
    advice = f"On the target: pip install {shlex.quote(wheel.path.name)}"
    show(document, f"{wheel.report.describe()}\n\n{table(rows)}\n\n{advice}", as_json)
