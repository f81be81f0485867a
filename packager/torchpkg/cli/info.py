from pathlib import Path
from typing import Any

import click

from torchpkg.cli.common import json_option, sdk_argument, show, table
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import RUNNER_VERSION


def summary(sdk: Sdk) -> dict[str, Any]:
    return {"path": str(sdk.path), **sdk.manifest.as_json()}


def _bundle_rows(sdk: Sdk) -> list[tuple[str, str]]:
    bundle = sdk.manifest.bundle
    if bundle is None:
        return []
    size = sum(path.stat().st_size for name in sdk.manifest.files if (path := sdk.path / name).is_file())
    rows = [
        ("Programs", ", ".join(bundle.programs)),
        ("Size", f"{size / 1e6:.0f} MB in {len(sdk.manifest.files) + 1} files"),
    ]
    if trimmed := bundle.trimmed:
        named = ", ".join([*(model.name for model in trimmed.models), *trimmed.keep])
        rows += [
            ("Trimmed to", f"{named}: {len(trimmed.operators)} operators" if trimmed.libraries else named),
            ("Without", ", ".join(trimmed.without)),
        ]
    return rows + ([("Left to the target", ", ".join(bundle.excluded))] if bundle.excluded else [])


def _other_runner(sdk: Sdk) -> str:
    age = "a newer" if sdk.manifest.runner > RUNNER_VERSION else "an earlier"
    return f"from {age} torchpkg. {sdk.runner_error().next_step}"


def describe(sdk: Sdk) -> str:
    manifest = sdk.manifest
    blas = manifest.blas + (f" ({manifest.blas_variant})" if manifest.blas_variant else "")
    if manifest.blas_fallback_symbols:
        blas += f"; {len(manifest.blas_fallback_symbols)} routines that it lacks come from OpenBLAS"
    compiled = manifest.compiled
    origin = f"compiled by {compiled.compiler} with {' '.join(compiled.cpu_flags)}" if compiled else "from a wheel"
    cpu = f", a CPU with {', '.join(manifest.cpu_features)}" if manifest.cpu_features else ""
    return table(
        [
            ("Bundle" if manifest.bundle else "SDK", str(sdk.path)),
            *_bundle_rows(sdk),
            ("PyTorch", f"{manifest.torch_version} for {manifest.arch}, {origin}"),
            ("BLAS", blas),
            ("oneDNN", "on" if manifest.mkldnn else "off"),
            ("C++", f"C++{manifest.cxx_standard}, {'new' if manifest.cxx11_abi else 'old'} string ABI"),
            ("Needs", f"glibc {manifest.glibc_floor}, libstdc++ with GLIBCXX_{manifest.libstdcxx_floor}{cpu}"),
            *(() if sdk.has_current_runner else (("Runner", _other_runner(sdk)),)),
            *((("Backends", ", ".join(each.name for each in manifest.backends)),) if manifest.backends else ()),
        ]
    )


@click.command("info")
@sdk_argument
@json_option
def command(sdk_folder: Path | None, as_json: bool) -> None:
    """Show the manifest of an SDK or a bundle."""
    sdk = Sdk.open(sdk_folder, or_bundle=True)
    inputs = [(each.name, each.version or "", each.license, each.source) for each in sdk.manifest.inputs]
    show(summary(sdk), f"{describe(sdk)}\n\n{table([('Input', 'Version', 'Licence', 'From'), *inputs])}", as_json)
