import shlex
from pathlib import Path
from typing import Any

import click

from torchpkg.cli.common import json_option, offline_option, proprietary_option, sdk_argument, show
from torchpkg.publish.consumer import conan_arch
from torchpkg.publish.run import publish
from torchpkg.sdk.folder import Sdk
from torchpkg.system.arch import host_arch


@click.command("publish")
@sdk_argument
@click.option("--remote", metavar="NAME", help="Also upload it to this Conan remote.")
@click.option("--label", metavar="NAME", help="A package ID of its own, for an SDK that no other option sets apart.")
@proprietary_option
@offline_option
@json_option
def command(sdk_folder: Path | None, as_json: bool, **options: Any) -> None:
    """Verify an SDK, and put it into Conan's cache or on a remote."""
    sdk = Sdk.open(sdk_folder)
    published = publish(sdk, **options)
    variant, remote = published.variant, options["remote"]
    is_foreign = sdk.manifest.arch is not host_arch()
    here = f"conan install {variant.reference}" + (f" -pr:h {variant.reference}/profile" if is_foreign else "")
    anywhere = ["conan", "install", f"--requires={variant.reference}"]
    anywhere += ["-s:h", f"arch={conan_arch(sdk.manifest.arch)}"] if is_foreign else []
    anywhere += [word for option in variant.scoped(variant.selection) for word in ("-o", option)]
    document = {
        "reference": variant.reference,
        "package": published.package,
        "package_id": published.package.partition(":")[2].partition("#")[0],
        "options": variant.options,
        "remote": remote,
        "consumer": str(published.consumer),
        "profile": str(published.consumer / "profile"),
    }
    text = (
        f"Published {sdk} as {variant.reference}, in Conan's cache{f' and on {remote}' if remote else ''}.\n\n"
        f"A consumer and a host profile are in {variant.reference}/, so from this folder:\n  {here}\n"
        f"From anywhere:\n  {shlex.join(anywhere)}"
    )
    show(document, text, as_json)
