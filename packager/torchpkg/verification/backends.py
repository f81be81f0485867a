"""Checks on an SDK's backends: that each was built for this libtorch, and that it loads."""

import re
from collections.abc import Iterator

from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import LOADER_VARIABLES, Launcher
from torchpkg.sdk.linkage import Linkage
from torchpkg.verification.report import Check, Failure

_REBUILD = "Build it again with `torchpkg backend build`, or remove it."
_ENTRY_POINTS = ("init", "finalize", "synchronize", "description", "bytes_in_use")


def check_backend_files(sdk: Sdk, linkage: Linkage) -> Iterator[Failure]:
    manifest = sdk.manifest
    ours = f"libtorch {manifest.torch_version} with the {'new' if manifest.cxx11_abi else 'old'} string ABI"
    for backend in manifest.backends:
        elf = linkage.binaries.get(backend.library)
        if elf is None:
            yield Failure(backend.library, "is missing or is not an ELF file", _REBUILD)
            continue
        stamp = re.search(rb"torchpkg backend for ([ -~]{1,80})", elf.path.read_bytes())
        built_for = stamp[1].decode() if stamp else "a libtorch that it does not name"
        if built_for != ours:
            yield Failure(backend.library, f"was built for {built_for}, but this SDK is {ours}", _REBUILD)
        if lacking := [name for each in _ENTRY_POINTS if (name := f"torch_{backend.name}_{each}") not in elf.exports]:
            yield Failure(backend.library, f"lacks {', '.join(lacking)}", _REBUILD)


def load_backends(sdk: Sdk, launcher: Launcher) -> list[Check]:
    """Loaded, but not started: the device itself need not be in this machine."""
    checks = []
    for backend in sdk.manifest.backends:
        arguments = ["--load-library", str(sdk.path / backend.library), "--operator", "aten::relu", "--input", "1"]
        ran = launcher.run_command(sdk, [*arguments, "--optimize", "none"], without=LOADER_VARIABLES, timeout=600)
        failures = (Failure(backend.library, f"does not load:\n{ran.tail}", _REBUILD),) if ran.status != 0 else ()
        checks.append(Check(f"backend {backend.name}", failures, "every symbol resolves"))
    return checks
