"""The numerical probes. The SDK's own runner does them, in a child process that may crash or hang."""

import json
import re
import signal
from dataclasses import replace

from torchpkg.errors import BoardError, TorchpkgError
from torchpkg.sdk.folder import RUNNER_PROGRAM, Sdk
from torchpkg.sdk.launch import LOADER_VARIABLES, Launcher
from torchpkg.system import process
from torchpkg.verification.report import REBUILD, Check, Failure

_TIMEOUT_SECONDS = 600
_QEMUS_OWN_CRASH = re.compile(r"QEMU internal SIG|^qemu[\w-]*: (fatal|.*Assertion)|^ERROR:\S+\.c:\d+:", re.MULTILINE)


def run_probes(sdk: Sdk, launcher: Launcher) -> list[Check]:
    try:
        arguments = ["--self-test", "--json"]
        finished = launcher.run_command(sdk, arguments, without=LOADER_VARIABLES, timeout=_TIMEOUT_SECONDS)
    except BoardError:
        raise  # no fault of the SDK
    except TorchpkgError as error:
        return [Check("probes", (Failure(RUNNER_PROGRAM, error.cause, error.next_step),))]
    try:
        probes = json.loads(finished.stdout)["probes"]
    except (ValueError, KeyError):
        return [Check("probes", (crash_of(RUNNER_PROGRAM, finished, launcher),))]
    return [
        Check(probe["name"], detail=probe["detail"])
        if probe["passed"]
        else Check(probe["name"], (Failure(probe["file"], probe["detail"], probe["cure"]),))
        for probe in probes
    ]


def _error_code(finished: process.Finished) -> object:
    try:
        return json.loads(finished.stdout)["error"]["code"]
    except (ValueError, LookupError, TypeError):
        return None


def crash_of(file: str, finished: process.Finished, launcher: Launcher) -> Failure:
    tail = replace(finished, stdout="").tail
    if launcher.emulated and _QEMUS_OWN_CRASH.search(finished.stderr):
        cure = "This says nothing of the SDK. Verify it on an ARM machine, with --host, or as another --cpu."
        return Failure("QEMU", f"crashed while it ran {file}:\n{tail}", cure)
    if launcher.qemu and launcher.qemu.is_too_old and (finished.status < 0 or _error_code(finished) == "crashed"):
        return Failure(
            "QEMU",
            f"{launcher.qemu.version} is too old to judge by, and {file} crashed under it",
            "Run the command once with a network, so that torchpkg can download a newer one, or install QEMU 10.",
        )
    if finished.status == -signal.SIGILL or _error_code(finished) == "illegal_instruction":
        return Failure(
            file,
            f"met an instruction that {launcher.cpu or launcher.host or 'this CPU'} lacks",
            "Build with --torch 2.5.1, which runs on every ARMv8.0 CPU, and with a BLAS that is meant for this one.",
        )
    return Failure(file, f"{finished.ending}:\n{tail}", f"If you brought your own BLAS, try the wheel's. {REBUILD}")
