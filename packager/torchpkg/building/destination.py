"""Where an SDK goes when -o does not say."""

import re
from pathlib import Path

from torchpkg.blas.provider import Blas
from torchpkg.building.spec import BuildSpec
from torchpkg.compiling.recipe import Recipe
from torchpkg.errors import InputError
from torchpkg.sdk.identity import Identity, identity_of
from torchpkg.sdk.install import check_sdk_destination
from torchpkg.sdk.manifest import Manifest
from torchpkg.sdk.official import INSTALLED_FOLDER, is_official_source, is_official_wheel
from torchpkg.system.arch import Arch
from torchpkg.system.files import real_path, sha256
from torchpkg.system.toolchain import ToolchainKind


def default_folder(manifest: Manifest) -> Path:
    identity = identity_of(manifest)
    folder = real_path(identity.folder)
    if earlier := check_sdk_destination(folder):
        there = identity_of(earlier.manifest)
        if (there.fingerprint, there.blas_variant) != (identity.fingerprint, identity.blas_variant):
            raise InputError(
                f"{folder} is an SDK from another build of PyTorch or of the BLAS.",
                f"Keep both with -o {identity.folder}-{identity.fingerprint}, or replace it with -o {identity.folder}.",
            )
    return folder


def expected_identity(
    spec: BuildSpec, torch: str | None, recipe: Recipe | None, blas: Blas | None, toolchain: ToolchainKind
) -> Identity:
    """A forecast for the plan. VERSION and HASH stand for what only the build will tell."""
    version = _wheel_version(spec.wheel) if spec.wheel else torch
    version = version if version and version.count(".") == 2 else "VERSION"
    return Identity(
        torch_version=version,
        arch=spec.arch,
        blas=blas_name(spec, blas),
        blas_variant=blas.variant if blas else None,
        mkldnn=spec.mkldnn is not False,
        cxx11_abi=spec.cxx11_abi if recipe or version != "VERSION" else None,
        toolchain=toolchain,
        source=recipe.source.kind if recipe else "wheel",
        cpu=recipe.cpu if recipe else None,
        is_stock=_is_stock(spec, recipe, version),
        fingerprint="HASH",
    )


def blas_name(spec: BuildSpec, blas: Blas | None) -> str:
    return blas.name if blas else "openblas" if spec.arch is Arch.ARM64 else "mkl"


def _wheel_version(wheel: Path) -> str | None:
    records = [*wheel.glob("torch-*.dist-info"), *wheel.resolve().parent.glob("torch-*.dist-info")]
    match = re.match(r"torch-([0-9]+\.[0-9]+\.[0-9]+)", records[0].name if wheel.is_dir() and records else wheel.name)
    return match[1] if match else None


def _is_stock(spec: BuildSpec, recipe: Recipe | None, version: str) -> bool:
    if recipe:
        is_official = recipe.is_debian or is_official_source(str(recipe.source), version)
        usual_compiler = "clang" if recipe.is_debian else "gcc"
        return is_official and recipe.compiler == usual_compiler and not (recipe.acl or recipe.defines)
    if spec.wheel and spec.wheel.is_file():
        return is_official_wheel(spec.wheel.name, sha256(spec.wheel), version, spec.arch)
    return spec.wheel is None or is_official_wheel(INSTALLED_FOLDER, None, version, spec.arch)
