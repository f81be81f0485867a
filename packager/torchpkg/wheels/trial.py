"""Installs a new wheel with pip, and has an aarch64 Python import it and compute with it."""

import json
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import typing_extensions

from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import LOADER_VARIABLES, Launcher
from torchpkg.system import conda, process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.resources import WHEEL_PROBES
from torchpkg.verification.probes import crash_of
from torchpkg.verification.report import Check, Failure, Report
from torchpkg.wheels.libraries import LIB

_BINDING = re.compile(
    r"binding file .*/(libtorch_cpu|libtorchpkg_blas)\.so \[\d+\] to (.*) \[\d+\]: normal symbol `(\w+)'"
)
_OTHER_BLAS = "Build the SDK with a BLAS that has 32-bit integers and suits this CPU (--blas, --blas-variant)."


def get_python(version: str, *, offline: bool) -> Path:
    if host_arch() is Arch.ARM64 and version == f"{sys.version_info.major}.{sys.version_info.minor}":
        return Path(sys.executable)
    python = conda.Environment(
        name=f"python-{version}-{Arch.ARM64}",
        platform=Arch.ARM64.conda_platform,
        specs=(f"python={version}",),
        instead=f"Or run the command on an ARM64 machine, with torchpkg installed in Python {version}.",
    )
    return python.install(offline=offline) / f"bin/python{version}"


def install(wheel: Path, python: str, platform: str, site: Path) -> None:
    target = ["--target", str(site), f"--platform={platform}", f"--python-version={python}", "--only-binary=:all:"]
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    # The user's settings, such as a constraint on torch, are not about this folder.
    process.run([*pip, *target, wheel], env=process.environment_without("PIP_") | {"PIP_CONFIG_FILE": os.devnull})
    shutil.copy(typing_extensions.__file__, site)  # the one dependency that `import torch` needs


def try_installed(sdk: Sdk, site: Path, version: str, python: Path, launcher: Launcher) -> Report:
    logging = {"LD_DEBUG": "bindings"}
    environment = launcher.environment(LOADER_VARIABLES) | ({} if launcher.emulated else logging)
    for_qemu = ["-E", "LD_DEBUG=bindings"] if launcher.emulated else []
    command: process.Command = [*launcher.prefix, *for_qemu, python, "-I", "-S", "-B", WHEEL_PROBES, site]
    finished = process.run(command, check=False, env=environment)
    log, said = finished.stderr, re.sub(r"(?m)^ +\d+:\t.*\n| \[[\w.]+\]\n", "", finished.stderr)
    if finished.status != 0:
        crash = crash_of("import torch", process.Finished(finished.status, "", said), launcher)
        return Report((Check("import", (crash,)),), launcher.cpu)
    found = json.loads(finished.stdout.splitlines()[-1])
    is_ours = found["version"] == version
    checks = [Check("import", () if is_ours else (Failure("torch", f"is {found['version']}"),), f"torch {version}")]
    for name, problem in found["problems"].items():
        checks.append(Check(name, (Failure(sdk.manifest.blas, problem, _OTHER_BLAS),) if problem else ()))
    return Report((*checks, check_binding(sdk, site, log)), launcher.cpu)


def check_binding(sdk: Sdk, site: Path, loader_log: str) -> Check:
    """The loader binds a routine at its first call, and logs which library serves it."""
    expected = {routine: name for name, routines in sdk.manifest.blas_symbols.items() for routine in routines}
    served = {routine: Path(path) for _, path, routine in _BINDING.findall(loader_log) if routine in expected}

    def failures() -> Iterator[Failure]:
        if "sgemm_" not in served:
            yield Failure(f"{LIB}/libtorch_cpu.so", "never called sgemm_")
        for routine, path in served.items():
            if path.resolve() != (site / LIB / expected[routine]).resolve():
                yield Failure(f"{LIB}/{expected[routine]}", f"should serve {routine}, but {path} did")

    counts = ", ".join(f"{n} by {name}" for name, n in Counter(path.name for path in served.values()).items())
    return Check(
        "blas-binding",
        tuple(failures()),
        f"sgemm_ is in {served.get('sgemm_', Path()).name}; routines served: {counts}",
    )
