"""Every check, in order: first those that read files, then those that run them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.remote import board_or_none
from torchpkg.sdk.folder import RUNNER_LIBRARY, RUNNER_PROGRAM, Sdk
from torchpkg.sdk.launch import Launcher, consumer_toolchain, launcher_for
from torchpkg.sdk.linkage import Linkage
from torchpkg.system.arch import Arch
from torchpkg.system.cpus import cpu_named
from torchpkg.system.distros import DISTROS, parse_version
from torchpkg.system.emulator import GLIBC_RELEASES
from torchpkg.system.process import in_parallel
from torchpkg.system.progress import step
from torchpkg.verification import backends, binaries, bundles, files
from torchpkg.verification.consumer import check_consumer
from torchpkg.verification.probes import run_probes
from torchpkg.verification.report import Check, Failure, Report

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
_ALSO_FOR_BUNDLES = ("hashes", "architecture", "dependencies", "run-paths", "alignment", "floors", "licenses")
BUNDLE_CHECKS = {name: FILE_CHECKS[name] for name in _ALSO_FOR_BUNDLES} | {
    "libtorch-symbols": bundles.check_libtorch_symbols
}


def _targets_in(given: str | Sequence[str] | None) -> list[str]:
    names = [given] if isinstance(given, str) else list(dict.fromkeys(given or ()))
    if unknown := [name for name in names if name not in DISTROS]:
        raise InputError(f"Unknown target {unknown[0]!r}.", f"Choose one of: {', '.join(DISTROS)}.")
    return names


def check_files(sdk: Sdk, target: str | Sequence[str] | None = None, cpu: str | None = None) -> Report:
    """The checks that run nothing. `cpu` is for a bundle: an SDK has probes that can be run as that CPU."""
    targets = _targets_in(target)
    named_cpu = cpu_named(cpu) if cpu else None
    if cpu and sdk.manifest.arch is not Arch.ARM64:
        raise InputError(f"--cpu names an ARM CPU, but this is {sdk}.", "Leave --cpu out.")
    with step("Checking the files"):
        linkage = Linkage(sdk.path)
        table = BUNDLE_CHECKS if sdk.manifest.bundle else FILE_CHECKS
        checks = [Check(name, tuple(check(sdk, linkage))) for name, check in table.items()]
        if sdk.manifest.backends:
            checks.append(Check("backends", tuple(backends.check_backend_files(sdk, linkage))))
        checks += [Check("target", tuple(binaries.check_target(name, sdk, linkage)), name) for name in targets]
        if named_cpu and sdk.manifest.bundle:
            from torchpkg.verification.cpu import check_cpu  # NumPy is slow to import

            checks.append(Check("cpu", tuple(check_cpu(sdk, linkage, named_cpu)), named_cpu.name))
    return Report(
        tuple(bundles.judged_as_bundle(check, sdk, targets) if sdk.manifest.bundle else check for check in checks)
    )


def _check_copy(sdk: Sdk, board: Launcher) -> list[Check]:
    if (changed := board.changed_files(sdk)) is None:
        return []
    cure = f"Run `torchpkg clean --host {board.host}`, and verify again."
    failures = tuple(Failure(name, f"has changed on {board.host}", cure) for name in changed)
    return [Check("copy", failures, f"the hashes of the files on {board.host}")]


def _glibc_to_emulate(targets: Sequence[str]) -> str | None:
    return min(GLIBC_RELEASES[-1], *(DISTROS[name].glibc for name in targets), key=parse_version) if targets else None


def verify(
    sdk: Sdk,
    *,
    target: str | Sequence[str] | None = None,
    cpu: str | None = None,
    model: Path | None = None,
    onnx: Path | None = None,
    inputs: Sequence[str] = (),
    mode: str | None = None,
    offline: bool = False,
    host: str | Launcher | None = None,
) -> Report:
    """With `model`, also run it; with `onnx` too, hold its answers against ONNX's reference evaluator.

    With `host`, all that runs does so on that machine. It is a name as for ssh, or a board that is open already.
    """
    if host is not None and cpu is not None:
        raise InputError("--cpu emulates a CPU here, and --host uses a real one.", "Leave one out.")
    if model is None and (onnx or inputs or mode):
        raise InputError("--onnx, --input and --mode are about a model.", "Name it with --model.")
    has_runner = RUNNER_PROGRAM in sdk.manifest.files or not sdk.manifest.bundle
    if model is not None and not has_runner:
        raise InputError(
            "This bundle has no torchrun-cpp to run a model with.", "Name it among the programs, or verify the SDK."
        )
    if model is not None:
        sdk.require_current_runner()
    with board_or_none(host) as board:
        on_files = check_files(sdk, target, cpu)
        # A bundle is finished, and answers for itself with the runner that it has.
        if on_files.passed and not sdk.manifest.bundle and not sdk.has_current_runner:
            error = sdk.runner_error()
            runner = Check("runner", (Failure(RUNNER_PROGRAM, error.cause, error.next_step),))
            skipped = (Check(name, detail="the runner failed", skipped=True) for name in ("probes", "consumer"))
            return Report((*on_files.checks, runner, *skipped))
        if board and on_files.passed:
            board.expect([sdk], {"model": model, "input": inputs})
            on_files = Report((*on_files.checks, *_check_copy(sdk, board)))
        if not on_files.passed:
            # Code that is not what the manifest describes is never run.
            names = ("loading",) if sdk.manifest.bundle else ("probes", "consumer")
            skipped = (Check(name, detail="the files failed", skipped=True) for name in names)
            return Report((*on_files.checks, *skipped))
        launcher = board or launcher_for(sdk, cpu=cpu, glibc=_glibc_to_emulate(_targets_in(target)), offline=offline)
        can_probe = has_runner and (RUNNER_LIBRARY in sdk.manifest.files or not sdk.manifest.bundle)
        tasks = [partial(run_probes, sdk, launcher)] if can_probe else []
        if sdk.manifest.bundle:
            doing = "Loading the programs"
            tasks.append(partial(bundles.load_programs, sdk, launcher))
        else:
            doing = "Running the probes and a CMake consumer"
            tasks.append(
                partial(check_consumer, sdk, consumer_toolchain(sdk, offline=offline, launcher=board), launcher)
            )
        tasks += [partial(backends.load_backends, sdk, launcher)] if can_probe else []
        on_model = []
        if model is not None:
            from torchpkg.verification.model import check_model  # NumPy and ONNX are slow to import

            with step(f"Running {model.name}"):
                on_model = check_model(sdk, launcher, model, onnx, inputs, mode)
        with step(
            doing + (f" as {launcher.cpu}, under QEMU" if launcher.cpu else f" on {board.host}" if board else "")
        ):
            ran = [check for checks in in_parallel(tasks, 2) for check in checks]
        return Report((*on_files.checks, *ran, *on_model), launcher.cpu)
