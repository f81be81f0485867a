from pathlib import Path
from typing import Any

import click

from torchpkg.building.pipeline import build
from torchpkg.building.plan import make_plan
from torchpkg.building.spec import BuildSpec
from torchpkg.cli.common import EXISTING_FILE, EXISTING_FOLDER, PATH, json_option, offline_option, show
from torchpkg.cli.info import describe, summary
from torchpkg.compiling.run import configured
from torchpkg.errors import InputError
from torchpkg.system.arch import Arch

_ARCHES = {"arm64": Arch.ARM64, "aarch64": Arch.ARM64, "x86_64": Arch.X86_64}


@click.command("build")
@click.option("--torch", metavar="VERSION", help="PyTorch release, 2.5.0 or later.  [default: 2.5.1]")
@click.option("--arch", type=click.Choice(list(_ARCHES)), default="arm64", show_default=True)
@click.option("--blas", metavar="NAME|FILE", help="openblas (the default), kml, blis, armpl, or a library file.")
@click.option("--blas-root", type=EXISTING_FOLDER, help="Where the BLAS is.")
@click.option("--blas-variant", metavar="NAME", help="KML's build: neon, sve, sve512 or sme, and gcc or bisheng.")
@click.option("--blas-license", type=EXISTING_FILE, help="The BLAS's licence, if it is not found beside it.")
@click.option("--target-cpu", metavar="NAME", help="The CPU to choose KML's variant for, and to verify as.")
@click.option("--mkldnn/--no-mkldnn", default=None, help="oneDNN. Leaving it out takes a compile.  [default: on]")
@click.option("--wheel", type=click.Path(exists=True, path_type=Path), help="A wheel, or an installed torch folder.")
@click.option(
    "--toolchain",
    type=click.Choice(["pinned", "system"]),
    help="Downloaded compilers, or the system's.  [default: system with --wheel if there is one, else pinned]",
)
@click.option("--source", metavar="DIR|URL|debian", help="Compile a folder, a release archive, URL#REF or debian.")
@click.option("--compiler", type=click.Choice(["gcc", "clang", "bisheng"]), help="Compile PyTorch with this.")
@click.option("--cpu", metavar="NAME", help="Compile for this CPU, or `native`.  [default: any ARMv8.0 CPU]")
@click.option("--acl", type=EXISTING_FOLDER, help="Compile oneDNN with this build of the Arm Compute Library.")
@click.option("--cxx11-abi/--no-cxx11-abi", default=None, help="The string ABI.  [default: old for 2.5, else new]")
@click.option("-D", "defines", multiple=True, metavar="NAME=VALUE", help="Compile with this CMake option.")
@click.option("--launcher", metavar="PROGRAM", help="distcc, icecc or sccache.  [default: ccache, if installed]")
@click.option("--build-dir", type=PATH, metavar="DIR", help="Where to compile.  [default: in the cache]")
@click.option("--configure-only", is_flag=True, help="Stop once PyTorch is configured as asked.")
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Compilers to run at once.")
@offline_option
@click.option("--dry-run", is_flag=True, help="Print the plan, and do nothing.")
@click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="The SDK's folder.  [default: libtorch-VERSION-ARCH-BLAS]"
)
@json_option
def command(arch: str, dry_run: bool, configure_only: bool, as_json: bool, **options: Any) -> None:
    """Make a relocatable libtorch SDK, and verify it.

    PyTorch's own binaries are relinked, unless an option asks for what only a compile can give.
    """
    spec = BuildSpec(arch=_ARCHES[arch], **options)
    if dry_run:
        plan = make_plan(spec)
        lines = [f"{n}. {step}" for n, step in enumerate(plan.steps(), 1)]
        if plan.recipe:
            lines += ["", "CMake options:", *(f"  {name}={value}" for name, value in plan.cmake_options.items())]
        show(plan.as_json(), "\n".join(lines), as_json)
        return
    if configure_only:
        plan = make_plan(spec)
        if plan.recipe is None:
            raise InputError("--configure-only: this build compiles no PyTorch.", "Add --source, or leave it out.")
        with configured(plan.recipe, will_run=False):
            show(plan.as_json(), f"Configured as asked, in {plan.recipe.folder}.", as_json)
        return
    sdk = build(spec)
    document = summary(sdk)
    del document["files"]
    show(document, f"{describe(sdk)}\n\nBuilt and verified.", as_json)
