"""One measurement by an SDK's own runner, in a process of its own."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE, Launcher, runs_natively
from torchpkg.system import process
from torchpkg.system.cache import scratch

_FAST_MATH_VARIABLES = ("DNNL_DEFAULT_FPMATH_MODE", "ONEDNN_DEFAULT_FPMATH_MODE")
# An SDK whose runner does not list its rewrites has these.
_FIRST_REWRITES = (
    "freeze reuse-buffers merge-qkv packed-linear packed-conv winograd packed-attention onednn-linear onednn-conv"
)


@dataclass(frozen=True)
class Ran:
    report: dict[str, Any]
    outputs: list[NDArray[Any]]


def run_runner(
    sdk: Sdk,
    arguments: Sequence[str | Path],
    *,
    launcher: Launcher = HERE,
    timeout: float = 3600,
    exact: bool = False,
) -> Ran:
    """`exact` is for a reference: oneDNN then multiplies in fp32, whatever the environment says."""
    with scratch() as folder:
        arguments = ["--json", "--output", folder / "out", *arguments]
        without = _FAST_MATH_VARIABLES if exact else ()
        report = _report_in(launcher.run_runner(sdk, arguments, without=without, timeout=timeout), sdk)
        files = sorted((folder / "out").glob("output_*.npy"), key=lambda path: (len(path.name), path.name))
        return Ran(report, [np.load(path) for path in files])


def report_of(sdk: Sdk, arguments: Sequence[str | Path], *, launcher: Launcher) -> dict[str, Any]:
    """A check that fails is in the report, and is no error."""
    return _report_in(launcher.run_runner(sdk, ["--json", *arguments]), sdk)


def _report_in(finished: process.Finished, sdk: Sdk) -> dict[str, Any]:
    try:
        report: dict[str, Any] = json.loads(finished.stdout)
    except ValueError as error:
        raise TorchpkgError(f"The runner {finished.ending}.\n{finished.tail}".strip()) from error
    if "error" not in report:
        return report
    if report["error"].get("code") == "unknown_option":
        raise sdk.old_error("for this")
    raise (InputError if finished.status == 2 else TorchpkgError)(**report["error"])


def known_rewrites(report: dict[str, Any]) -> list[str]:
    return list(report.get("known_rewrites", _FIRST_REWRITES.split()))


def describe_native(sdk: Sdk, job: str, launcher: Launcher = HERE) -> dict[str, Any]:
    """The runner's account of this machine. Refuses under emulation, whose times are not the CPU's."""
    trivial = ["--operator", "aten::relu", "--input", "1"]
    report = report_of(sdk, trivial, launcher=launcher) if launcher.host or runs_natively(sdk) else None
    if report is None or report["emulated"]:
        raise InputError(
            f"{sdk.path} runs under an emulator {f'on {launcher.host}' if launcher.host else 'here'}, "
            "and an emulator's times say nothing of the real CPU.",
            f"{job} on the machine that the SDK is for. `tune` and `calibrate` take --host, "
            "and `torchpkg estimate` needs no hardware.",
        )
    return report
