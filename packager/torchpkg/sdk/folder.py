"""An SDK or a bundle on disk, and how one is found when the user names none."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.sdk.manifest import MANIFEST_PATH, RUNNER_VERSION, Manifest, read_manifest
from torchpkg.system.cache import cache_folder
from torchpkg.system.files import real_path, write_atomically

BUILD_VERSION = "build-version"
LIBTORCH = "lib/libtorch_cpu.so"
RUNNER_PROGRAM = "bin/torchrun-cpp"
RUNNER_LIBRARY = "lib/libtorchrun.so"
PLAN_RUNTIME = "lib/libtorchpkg_runtime.so"  # the runner without libtorch
# Apart from lib/, so that a consumer whose compiler has a newer libstdc++ can keep its own.
PRIVATE_LIBRARIES = "lib/torchpkg"
CXX_RUNTIME = f"{PRIVATE_LIBRARIES}/libstdc++.so.6"
NO_PYTHON = f"{PRIVATE_LIBRARIES}/libno_python.so"
BLAS_FIRST = "lib/libtorchpkg_blas_first.so"


@dataclass(frozen=True)
class Sdk:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None, *, or_bundle: bool = False) -> "Sdk":
        """Open the named SDK, else the one in TORCHPKG_SDK, else the one last built."""
        if path is None:
            path = os.environ.get("TORCHPKG_SDK") or _last_built()
        folder = real_path(Path(path).expanduser())
        if not (folder / MANIFEST_PATH).is_file():
            raise InputError(
                f"{folder} is not an SDK: "
                + (f"it has no {MANIFEST_PATH}." if folder.exists() else "it does not exist."),
                "Name a folder that `torchpkg build` made.",
            )
        manifest = read_manifest(folder / MANIFEST_PATH)
        if manifest.bundle and not or_bundle:
            raise InputError(f"{folder} is a bundle, not an SDK.", "Name a folder that `torchpkg build` made.")
        return cls(folder, manifest)

    def __str__(self) -> str:
        return f"libtorch {self.manifest.torch_version} for {self.manifest.arch} with {self.manifest.blas}"

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def changed_error(self, name: str) -> InputError:
        return InputError(
            f"{self.path / name} has changed since the SDK was built.",
            "Copy the SDK again, whole, or delete that file and make the SDK again with `torchpkg build`.",
        )

    @property
    def has_current_runner(self) -> bool:
        return self.manifest.runner == RUNNER_VERSION

    def require_current_runner(self) -> None:
        if not self.has_current_runner:
            raise self.runner_error()

    def runner_error(self) -> InputError:
        versions = f"its version is {self.manifest.runner}, and this torchpkg uses {RUNNER_VERSION}"
        if self.manifest.runner > RUNNER_VERSION:
            return InputError(f"The runner of {self.path} is too new: {versions}.", "Upgrade torchpkg.", "newer_sdk")
        cure = (
            "Run `torchpkg upgrade` on its SDK, and make the bundle again."
            if self.manifest.bundle
            else f"Run `torchpkg upgrade {shlex.quote(str(self.path))}`."
        )
        return InputError(f"The runner of {self.path} is too old: {versions}.", cure, "old_sdk")

    def remember(self) -> None:
        write_atomically(cache_folder() / "last-sdk", bytes(self.path))


def _last_built() -> str:
    record = cache_folder() / "last-sdk"
    if not record.exists():
        raise InputError(
            "No SDK was named, and none has been built yet.",
            "Run `torchpkg build`, or name an SDK's folder, or set TORCHPKG_SDK.",
        )
    return os.fsdecode(record.read_bytes())
