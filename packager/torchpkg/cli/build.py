from pathlib import Path
from typing import Any

import click

from torchpkg.building.pipeline import build
from torchpkg.building.plan import BuildSpec, make_plan
from torchpkg.cli.common import EXISTING_FILE, PATH, json_option, offline_option, show
from torchpkg.cli.info import describe, summary
from torchpkg.system.arch import Arch

_ARCHES = {"arm64": Arch.ARM64, "aarch64": Arch.ARM64, "x86_64": Arch.X86_64}
_NEEDS_SOURCE = "Needs a compile from source, which this release refuses."


@click.command("build")
@click.option("--torch", metavar="VERSION", help="PyTorch release, 2.5.0 to 2.10.  [default: 2.5.1]")
@click.option("--arch", type=click.Choice(list(_ARCHES)), default="arm64", show_default=True)
@click.option("--blas", metavar="NAME|FILE", help="openblas (the default), kml, blis, armpl, or a library file.")
@click.option("--blas-root", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Where the BLAS is.")
@click.option("--blas-variant", metavar="NAME", help="KML's build: neon, sve, sve512 or sme, and gcc or bisheng.")
@click.option("--blas-license", type=EXISTING_FILE, help="The BLAS's licence, if it is not found beside it.")
@click.option("--target-cpu", metavar="NAME", help="The CPU to choose KML's variant for, and to verify as.")
@click.option("--mkldnn/--no-mkldnn", default=None, help="oneDNN. Every official wheel has it.")
@click.option("--wheel", type=click.Path(exists=True, path_type=Path), help="A wheel, or an installed torch folder.")
@click.option(
    "--toolchain",
    type=click.Choice(["pinned", "system"]),
    help="The GCC for the runner.  [default: system with --wheel if there is one, else pinned]",
)
@click.option("--source", metavar="DIR|URL|debian", help=_NEEDS_SOURCE)
@click.option("--compiler", type=click.Choice(["gcc", "clang", "bisheng"]), help=_NEEDS_SOURCE)
@click.option("--cpu", metavar="NAME", help=_NEEDS_SOURCE)
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Compilers to run at once.")
@offline_option
@click.option("--dry-run", is_flag=True, help="Print the plan, and do nothing.")
@click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="The SDK's folder.  [default: libtorch-VERSION-ARCH-BLAS]"
)
@json_option
def command(arch: str, dry_run: bool, as_json: bool, **options: Any) -> None:
    """Make a relocatable libtorch SDK, and verify it."""
    spec = BuildSpec(arch=_ARCHES[arch], **options)
    if dry_run:
        plan = make_plan(spec)
        show(plan.as_json(), "\n".join(f"{n}. {step}" for n, step in enumerate(plan.steps(), 1)), as_json)
        return
    sdk = build(spec)
    document = summary(sdk)
    del document["files"]
    show(document, f"{describe(sdk)}\n\nBuilt and verified.", as_json)
