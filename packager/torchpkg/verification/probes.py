"""The numerical probes. The SDK's own runner does them, in a child process that may crash or hang."""

import json
import signal
from dataclasses import replace

from torchpkg.errors import BoardError, TorchpkgError
from torchpkg.sdk.folder import RUNNER_PROGRAM, Sdk
from torchpkg.sdk.launch import LOADER_VARIABLES, Launcher
from torchpkg.system import process
from torchpkg.verification.report import REBUILD, Check, Failure

_TIMEOUT_SECONDS = 600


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
    if finished.status == -signal.SIGILL or _error_code(finished) == "illegal_instruction":
        return Failure(
            file,
            f"met an instruction that {launcher.cpu or launcher.host or 'this CPU'} lacks",
            "Build with --torch 2.5.1, which runs on every ARMv8.0 CPU, and with a BLAS that is meant for this one.",
        )
    cause = f"{finished.ending}:\n{replace(finished, stdout='').tail}"
    return Failure(file, cause, f"If it fails in the BLAS, try another. {REBUILD}")
