"""The Conan reference and options under which an SDK is published."""

import re
from dataclasses import dataclass
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.identity import identity_of
from torchpkg.sdk.manifest import Manifest


@dataclass(frozen=True)
class Variant:
    name: str
    version: str
    options: dict[str, str]
    is_named: bool = False  # by --label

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

    @property
    def exact_selection(self) -> dict[str, str]:
        """Conan asks its remotes before it falls back on a compatible binary, and fails if it cannot reach one."""
        return {
            name: value for name, value in self.options.items() if value not in ("default", "none")
        } | self.selection

    @property
    def naming(self) -> list[str]:
        return [f"--name={self.name}", f"--version={self.version}"]

    @property
    def option_flags(self) -> list[str]:
        return [f"-o={option}" for option in self.scoped(self.options)]

    def scoped(self, options: dict[str, str]) -> list[str]:
        return [f"{self.name}/*:{name}={value}" for name, value in options.items()]


def variant_of(manifest: Manifest, label: str | None) -> Variant:
    if label is not None and not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,49}", label):
        raise InputError(f"--label {label!r} cannot be a Conan option.", "Use up to 50 of a-z, 0-9, '.', '_' and '-'.")
    major, minor = manifest.torch_version.split(".")[:2]
    options = identity_of(manifest).options | ({"label": label} if label else {})
    return Variant(f"libtorch-{manifest.arch}", f"{major}.{minor}", options, is_named=label is not None)


def check_replaceable(variant: Variant, new: Path, published: Path, where: str) -> None:
    """Options cannot tell two releases of one BLAS apart, and neither may take the other's place unasked."""
    ours, theirs = (identity_of(Sdk.open(folder).manifest) for folder in (new, published))
    if not variant.is_named and ours.fingerprint != theirs.fingerprint:
        raise InputError(
            f"{where} has this variant of {variant.reference} from another build of PyTorch or of the BLAS.",
            f"Keep both with --label {ours.fingerprint}, or replace that one with --label {variant.options['label']}.",
        )
