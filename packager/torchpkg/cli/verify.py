from pathlib import Path

import click

from torchpkg.cli.common import json_option, offline_option, sdk_argument, show
from torchpkg.sdk.folder import Sdk
from torchpkg.system.distros import DISTROS
from torchpkg.verification.run import verify


@click.command("verify")
@sdk_argument
@click.option(
    "--target", type=click.Choice(list(DISTROS)), metavar="DISTRO", help=f"It must run on: {', '.join(DISTROS)}."
)
@click.option("--cpu", metavar="NAME", help="Run the probes under QEMU as this CPU, such as cortex-a53 or kunpeng920.")
@offline_option
@json_option
def command(sdk_folder: Path | None, target: str | None, cpu: str | None, offline: bool, as_json: bool) -> int:
    """Check an SDK's files, its answers, and that CMake can use it."""
    sdk = Sdk.open(sdk_folder)
    report = verify(sdk, target=target, cpu=cpu, offline=offline)
    verdict = f"{sdk}: {'passed' if report.passed else 'FAILED'}"
    verdict += f" (emulated as {report.emulated_cpu})" if report.emulated_cpu else ""
    show({"path": str(sdk.path), **report.as_json()}, f"{report.describe()}\n\n{verdict}", as_json)
    return 0 if report.passed else 1
