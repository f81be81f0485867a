"""Every check, in order: first those that read files, then those that run them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import consumer_toolchain, launcher_for
from torchpkg.sdk.linkage import Linkage
from torchpkg.system.cpus import cpu_named
from torchpkg.system.distros import DISTROS
from torchpkg.system.process import in_parallel
from torchpkg.system.progress import step
from torchpkg.verification import backends, binaries, files
from torchpkg.verification.consumer import check_consumer
from torchpkg.verification.probes import run_probes
from torchpkg.verification.report import Check, Report

FILE_CHECKS = {
    "hashes": files.check_hashes,
    "architecture": binaries.check_architecture,
    "dependencies": binaries.check_dependencies,
    "blas-symbols": binaries.check_blas_symbols,
    "run-paths": binaries.check_run_paths,
    "alignment": binaries.check_alignment,
    "no-python": binaries.check_no_python,
    "openmp": binaries.check_openmp,
    "string-abi": binaries.check_string_abi,
    "floors": binaries.check_floors,
    "build-files": files.check_build_files,
    "licenses": files.check_licenses,
}


def check_files(sdk: Sdk, target: str | None = None) -> Report:
    """The checks that run nothing from the SDK."""
    if target is not None and target not in DISTROS:
        raise InputError(f"Unknown target {target!r}.", f"Choose one of: {', '.join(DISTROS)}.")
    with step("Checking the files"):
        linkage = Linkage(sdk.path)
        checks = [Check(name, tuple(check(sdk, linkage))) for name, check in FILE_CHECKS.items()]
        if sdk.manifest.backends:
            checks.append(Check("backends", tuple(backends.check_backend_files(sdk, linkage))))
        if target is not None:
            checks.append(Check("target", tuple(binaries.check_target(target, linkage)), target))
    return Report(tuple(checks))


def verify(
    sdk: Sdk,
    *,
    target: str | None = None,
    cpu: str | None = None,
    model: Path | None = None,
    onnx: Path | None = None,
    inputs: Sequence[str] = (),
    offline: bool = False,
) -> Report:
    """With `model`, also run it; with `onnx` too, hold its answers against ONNX's reference evaluator."""
    if model is None and (onnx or inputs):
        raise InputError("--onnx and --input are about a model.", "Name it with --model.")
    if cpu is not None:
        cpu_named(cpu)
    on_files = check_files(sdk, target)
    if not on_files.passed:
        # Code that is not what the manifest describes is never run.
        skipped = (Check(name, detail="the files failed", skipped=True) for name in ("probes", "consumer"))
        return Report((*on_files.checks, *skipped))
    launcher = launcher_for(sdk, cpu=cpu, glibc=DISTROS[target].glibc if target else None, offline=offline)
    toolchain = consumer_toolchain(sdk, offline=offline)
    on_model = []
    if model is not None:
        from torchpkg.verification.model import check_model  # NumPy and ONNX are slow to import

        launcher_for(sdk, cpu=cpu, offline=offline)  # fetches, or under --offline refuses, what the runner will need
        with step(f"Running {model.name}"):
            on_model = check_model(sdk, cpu, model, onnx, inputs)
    with step("Running the probes and a CMake consumer" + (f" as {launcher.cpu}, under QEMU" if launcher.cpu else "")):
        tasks = [partial(run_probes, sdk, launcher), partial(check_consumer, sdk, toolchain, launcher)]
        tasks.append(partial(backends.load_backends, sdk, launcher))
        ran = [check for checks in in_parallel(tasks, 2) for check in checks]
    return Report((*on_files.checks, *ran, *on_model), launcher.cpu)
