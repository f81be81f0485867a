"""Runs a plan: origin, assembly, verification, and one rename into place."""

from pathlib import Path

from torchpkg.blas.link import fixed_blas_error
from torchpkg.building.assemble import assemble
from torchpkg.building.destination import default_folder
from torchpkg.building.plan import Plan, make_plan
from torchpkg.building.source_plan import source_options
from torchpkg.building.spec import BuildSpec
from torchpkg.compiling.collect import collect
from torchpkg.compiling.recipe import Recipe
from torchpkg.compiling.run import compile_and_install, configured
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.origins.cuda import without_cuda
from torchpkg.origins.download import fetch_wheel, matches
from torchpkg.origins.wheel import unpack
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.install import install
from torchpkg.sdk.launch import runs_natively
from torchpkg.sdk.linkage import uses_cxx11_abi
from torchpkg.sdk.raw_tree import RawTree
from torchpkg.system.arch import host_arch
from torchpkg.system.distros import parse_version
from torchpkg.system.elf import read_elf
from torchpkg.system.files import scratch_folder
from torchpkg.system.progress import log, step
from torchpkg.system.toolchain import get_toolchain
from torchpkg.verification.run import verify


def build(spec: BuildSpec) -> Sdk:
    """Make an SDK. Whatever was at its place stays there until the new one has passed every check."""
    plan = make_plan(spec)
    # Beside the destination, since a rename cannot cross file systems.
    with scratch_folder(plan.output.parent) as scratch:
        tree = _compile(plan, plan.recipe, scratch / "raw") if plan.recipe else _unpack(plan, scratch / "raw")
        _check_against_request(tree, plan)
        toolchain = get_toolchain(plan.toolchain, spec.arch, offline=spec.offline)
        if tree.has_cuda:
            with step("Leaving CUDA out"):
                tree = without_cuda(tree, toolchain, offline=spec.offline)
        staged = assemble(plan, tree, toolchain, scratch / "sdk")
        output = plan.output if spec.output else default_folder(staged.manifest)
        report = verify(staged, cpu=plan.target_cpu, offline=spec.offline)
        if not report.passed:
            raise TorchpkgError(
                f"The new SDK failed verification:\n{report.describe(failures_only=True)}",
                f"{output} was left as it was.",
            )
        _warn_of_floors(plan, staged)
        return install(staged, output)


def _warn_of_floors(plan: Plan, sdk: Sdk) -> None:
    manifest = sdk.manifest
    if plan.toolchain == "system" and parse_version(manifest.glibc_floor) > (2, 28):
        log.warning("This SDK needs glibc %s. For older systems, pass --toolchain pinned.", manifest.glibc_floor)
    if manifest.arch is host_arch() and not plan.target_cpu and not runs_natively(sdk):
        log.warning(
            "This SDK needs %s, so on this CPU it runs only under QEMU. PyTorch 2.5.1 with OpenBLAS runs on every one.",
            ", ".join(manifest.cpu_features),
        )


def _unpack(plan: Plan, folder: Path) -> RawTree:
    spec = plan.spec
    wheel = spec.wheel or fetch_wheel(plan.torch or "", spec.arch, offline=spec.offline)
    with step(f"Unpacking {wheel.name}"):
        return unpack(wheel, spec.arch, folder)


def _compile(plan: Plan, recipe: Recipe, folder: Path) -> RawTree:
    log.info(
        "%s: PyTorch is compiled from source, which takes hours on a small machine. The same command resumes it.",
        ", ".join(source_options(plan.spec)),
    )
    with configured(recipe) as ready:
        # What the last steps download is fetched now, not found missing hours later.
        get_toolchain(plan.toolchain, plan.spec.arch, offline=recipe.offline)
        compile_and_install(ready)
        return collect(ready, folder)


def _check_against_request(tree: RawTree, plan: Plan) -> None:
    wanted_abi = plan.spec.cxx11_abi
    if wanted_abi is not None and wanted_abi != uses_cxx11_abi(read_elf(tree.library_folders[0] / "libc10.so")):
        raise InputError(
            f"This PyTorch has the {'old' if wanted_abi else 'new'} string ABI, and the other was asked for.",
            "Compile a release that offers both: --torch 2.5.1, without --wheel.",
        )
    if plan.torch and not matches(plan.torch, tree.torch_version):
        raise InputError(
            f"The wheel is PyTorch {tree.torch_version}, but --torch asks for {plan.torch}.",
            "Leave --torch out, or pass the matching wheel.",
        )
    if plan.spec.mkldnn and not tree.mkldnn:
        raise InputError("--mkldnn: this wheel was built without oneDNN.", "Use an official wheel.")
    if plan.spec.blas and tree.mkl:
        raise fixed_blas_error(tree)
