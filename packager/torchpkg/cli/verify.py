from pathlib import Path
from typing import Any

import click

from torchpkg.cli.common import (
    EXISTING_FILE,
    host_option,
    input_option,
    json_option,
    offline_option,
    sdk_argument,
    show,
    target_option,
)
from torchpkg.cli.mode_option import mode_option
from torchpkg.sdk.folder import Sdk
from torchpkg.verification.run import verify


@click.command("verify")
@sdk_argument
@target_option
@click.option("--cpu", metavar="NAME", help="Run the probes under QEMU as this CPU, such as cortex-a53 or kunpeng920.")
@click.option("--model", type=EXISTING_FILE, help="Also run this model, a .pt2, TorchScript or a plan.")
@click.option("--onnx", type=EXISTING_FILE, help="The same model as ONNX, whose answers it must give.")
@input_option
@mode_option
@host_option
@offline_option
@json_option
def command(sdk_folder: Path | None, as_json: bool, **options: Any) -> int:
    """Check an SDK's files, its answers, and that CMake can use it. A bundle can take its place."""
    sdk = Sdk.open(sdk_folder, or_bundle=True)
    report = verify(sdk, **options)
    verdict = f"{'A bundle with ' if sdk.manifest.bundle else ''}{sdk}: {'passed' if report.passed else 'FAILED'}"
    verdict += f" (emulated as {report.emulated_cpu})" if report.emulated_cpu else ""
    verdict += f" on {options['host']}" if options["host"] else ""
    document = {"path": str(sdk.path), "host": options["host"], **report.as_json()}
    show(document, f"{report.describe()}\n\n{verdict}", as_json)
    return 0 if report.passed else 1
