"""Relocatable, verified libtorch SDKs for ARM64 Linux, and a C++ runner for their models.

The names below are the public Python interface. Submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from torchpkg.errors import InputError, RunnerWarning, TorchpkgError

if TYPE_CHECKING:
    from torchpkg.building.pipeline import build
    from torchpkg.building.spec import BuildSpec
    from torchpkg.bundling.run import bundle
    from torchpkg.bundling.spec import BundleSpec
    from torchpkg.optimizing.run import optimize
    from torchpkg.runner.api import Runner
    from torchpkg.sdk.folder import Sdk
    from torchpkg.system.arch import Arch
    from torchpkg.tuning.decorator import autotune
    from torchpkg.verification.run import verify

__all__ = [
    "Arch",
    "BuildSpec",
    "BundleSpec",
    "InputError",
    "Runner",
    "RunnerWarning",
    "Sdk",
    "TorchpkgError",
    "autotune",
    "build",
    "bundle",
    "optimize",
    "verify",
]

# Imported on first use, so that `torchrun-cpp` starts without loading the packager.
_HOMES = {
    "Arch": "system.arch",
    "BuildSpec": "building.spec",
    "BundleSpec": "bundling.spec",
    "Runner": "runner.api",
    "Sdk": "sdk.folder",
    "autotune": "tuning.decorator",
    "build": "building.pipeline",
    "bundle": "bundling.run",
    "optimize": "optimizing.run",
    "verify": "verification.run",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'torchpkg' has no attribute {name!r}")
    return getattr(import_module(f"torchpkg.{_HOMES[name]}"), name)
