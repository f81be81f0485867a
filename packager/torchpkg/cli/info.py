from pathlib import Path
from typing import Any

import click

from torchpkg.cli.common import json_option, sdk_argument, show, table
from torchpkg.sdk.folder import Sdk


def summary(sdk: Sdk) -> dict[str, Any]:
    return {"path": str(sdk.path), **sdk.manifest.as_json()}


def describe(sdk: Sdk) -> str:
    manifest = sdk.manifest
    blas = manifest.blas + (f" ({manifest.blas_variant})" if manifest.blas_variant else "")
    if manifest.blas_fallback_symbols:
        blas += f"; {len(manifest.blas_fallback_symbols)} routines that it lacks come from OpenBLAS"
    compiled = manifest.compiled
    origin = f"compiled by {compiled.compiler} with {' '.join(compiled.cpu_flags)}" if compiled else "from a wheel"
    return table(
        [
            ("SDK", str(sdk.path)),
            ("PyTorch", f"{manifest.torch_version} for {manifest.arch}, {origin}"),
            ("BLAS", blas),
            ("oneDNN", "on" if manifest.mkldnn else "off"),
            ("C++", f"C++{manifest.cxx_standard}, {'new' if manifest.cxx11_abi else 'old'} string ABI"),
            ("Needs", f"glibc {manifest.glibc_floor}, libstdc++ with GLIBCXX_{manifest.libstdcxx_floor}"),
            *((("Backends", ", ".join(each.name for each in manifest.backends)),) if manifest.backends else ()),
        ]
    )


@click.command("info")
@sdk_argument
@json_option
def command(sdk_folder: Path | None, as_json: bool) -> None:
    """Show an SDK's manifest."""
    sdk = Sdk.open(sdk_folder)
    inputs = [(each.name, each.version or "", each.license, each.source) for each in sdk.manifest.inputs]
    show(summary(sdk), f"{describe(sdk)}\n\n{table([('Input', 'Version', 'Licence', 'From'), *inputs])}", as_json)
