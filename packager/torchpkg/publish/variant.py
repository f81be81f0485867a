"""The Conan reference and options under which an SDK is published."""

import re
from dataclasses import dataclass

from torchpkg.errors import InputError
from torchpkg.sdk.manifest import Manifest


@dataclass(frozen=True)
class Variant:
    name: str
    version: str
    options: dict[str, str]

    @property
    def reference(self) -> str:
        return f"{self.name}/{self.version}"

    @property
    def selection(self) -> dict[str, str]:
        """The options that a consumer has to set: the recipe's defaults find the others."""
        found_by_default = {
            "blas": ("openblas" if self.name.endswith("arm64") else "mkl",),
            "mkldnn": ("True",),
            "blas_variant": ("default", "neon-gcc", "neon-bisheng"),
            "patch": ("0", "1", "2"),
            "label": ("none",),
        }
        return {k: v for k, v in self.options.items() if k in found_by_default and v not in found_by_default[k]}

    def scoped(self, options: dict[str, str]) -> list[str]:
        return [f"{self.name}/*:{name}={value}" for name, value in options.items()]


def variant_of(manifest: Manifest, label: str | None) -> Variant:
    if label is not None and not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,49}", label):
        raise InputError(f"--label {label!r} cannot be a Conan option.", "Use up to 50 of a-z, 0-9, '.', '_' and '-'.")
    major, minor, *patch = manifest.torch_version.split(".")
    options = {
        "blas": manifest.blas,
        "mkldnn": str(manifest.mkldnn),
        "blas_variant": manifest.blas_variant or "default",
        "patch": ".".join(patch),
        "cxx11_abi": str(manifest.cxx11_abi),
        "toolchain": manifest.toolchain,
        "label": label or _default_label(manifest),
    }
    return Variant(f"libtorch-{manifest.arch}", f"{major}.{minor}", options)


def _default_label(manifest: Manifest) -> str:
    """An SDK with a backend, or one that runs on fewer machines, must not take the usual one's place."""
    compiled = manifest.compiled
    parts = ["debian" if compiled.source == "debian" else None, compiled.cpu] if compiled else []
    return "-".join(filter(None, [*parts, *(backend.name for backend in manifest.backends)])) or "none"
