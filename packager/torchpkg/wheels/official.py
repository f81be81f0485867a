"""The official wheel whose Python half fits an SDK's libtorch."""

import re
from pathlib import Path

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from torchpkg.errors import InputError
from torchpkg.origins.cuda import NO_CUDA
from torchpkg.origins.download import fetch_wheel
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.identity import identity_of
from torchpkg.system.arch import Arch
from torchpkg.system.files import sha256

FROM_A_CPU_WHEEL = (
    "Build the SDK from a CPU wheel: with --torch 2.10 or earlier, or with --wheel and a +cpu wheel from PyTorch's own "
    "index, which `torchpkg wheel --wheel` then needs too."
)


def check_python(python: str) -> None:
    if not re.fullmatch(r"3\.(9|[1-9][0-9])", python):
        raise InputError(f"--python {python} is not a Python that PyTorch supports.", "Write it as 3.11.")


def check_origin(sdk: Sdk) -> None:
    manifest = sdk.manifest
    if manifest.arch is not Arch.ARM64:
        raise InputError(
            f"{sdk.path} is for {manifest.arch}, where the BLAS is part of libtorch.", "Install the official wheel."
        )
    if manifest.compiled:
        raise InputError(
            f"{sdk.path} was compiled from source, without parts that the official libtorch_python.so calls, "
            "such as torch.distributed.",
            "Build the SDK from a wheel, with the same --blas.",
        )
    if f"lib/{NO_CUDA}" in manifest.files:
        raise InputError(
            f"{sdk.path} was cut from a CUDA wheel, whose libtorch_python.so needs the CUDA half that the SDK lacks.",
            FROM_A_CPU_WHEEL,
        )


def official_wheel(sdk: Sdk, python: str, given: Path | None, *, offline: bool) -> Path:
    manifest = sdk.manifest
    origin = next(each for each in manifest.inputs if each.name == "pytorch")
    if not identity_of(manifest).is_stock and (given is None or sha256(given) != origin.sha256):
        raise InputError(
            f"{sdk.path} was built from {origin.source}, which is no official wheel. Only its own Python half fits.",
            "Pass that file with --wheel.",
        )
    if given is None and "+cpu" in origin.source:
        raise InputError(
            f"{sdk.path} was built from {origin.source}, which is from PyTorch's own index.",
            f"Download that release's wheel for Python {python} there, and pass it with --wheel.",
        )
    if given is None:
        return fetch_wheel(manifest.torch_version, manifest.arch, python=python, offline=offline)
    _check_name(given, manifest.torch_version, python)
    return given


def _check_name(wheel: Path, release: str, python: str) -> None:
    advice = f"Give --wheel the aarch64 wheel of PyTorch {release} for Python {python}, under its own name."
    try:
        name, version, _, tags = parse_wheel_filename(wheel.name)
    except InvalidWheelFilename as error:
        raise InputError(f"{wheel.name} is not a wheel's name.", advice) from error
    fits = any(tag.abi == f"cp{python.replace('.', '')}" and tag.platform.endswith("_aarch64") for tag in tags)
    if (name, version.base_version) != ("torch", release) or not fits:
        raise InputError(f"{wheel.name} is for another release, Python or CPU.", advice)
