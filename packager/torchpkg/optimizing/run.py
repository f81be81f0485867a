"""The runner lowers the model, writes the plan and checks it. The file takes its place only after that."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from torchpkg.runner.files_read import files_of_inputs
from torchpkg.runner.process import RunnerProcess
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.system.cache import is_offline
from torchpkg.system.cpus import cpu_named
from torchpkg.system.output_file import check_output, staged_output
from torchpkg.system.progress import step

StrPath = str | os.PathLike[str]

_REPORTED = ("model", "standalone", "obstacles", "carries_model", "methods", "has_state", "optimization", "warnings")


def optimize(
    model: StrPath,
    output: StrPath,
    sdk: Sdk | StrPath | None = None,
    *,
    inputs: Sequence[str] = (),
    method: str | None = None,
    precision: str | None = None,
    calibrate: StrPath | None = None,
    keep_fp32: Sequence[str] = (),
    config: StrPath | None = None,
    cpu: str | None = None,
    standalone: bool = False,
    mode: str | None = None,
    libraries: Sequence[StrPath] = (),
) -> dict[str, Any]:
    """Save a model's plan, and return the report of `torchpkg optimize --json`. The keywords are its flags."""
    opened, output = sdk if isinstance(sdk, Sdk) else Sdk.open(sdk), Path(output)
    named_cpu = cpu_named(cpu) if cpu else None
    read = [model, *libraries, *filter(None, [config])]
    check_output(output, [*map(Path, read), *files_of_inputs(inputs)])
    opening = {
        "model": model,
        "method": method,
        "precision": precision,
        "keep-fp32": ",".join(keep_fp32) or None,
        "config": config,
        "mode": mode,
        "load-library": list(libraries),
    }
    saving = {
        "input": list(inputs),
        "features": ",".join(named_cpu.kernel_features) if named_cpu else None,
        "standalone": standalone or None,
        "calibrate": calibrate,
        "first-of": calibrate,
    }
    launcher = launcher_for(opened, offline=is_offline())
    # Written in place, a plan would be spoilt for every process that has it open.
    with step(f"Optimising {Path(model).name}"), staged_output(output, breaks_links=True) as staged:
        with RunnerProcess(opened, launcher, exact=True) as runner:
            report = runner.open(opening).request("save-plan", {**saving, "plan": staged}).report
            if calibrate:
                judging = {name: opening[name] for name in ("method", "mode", "load-library")}
                judging |= {"model": staged, "reference": model, "dataset": calibrate, "precision": "int8"}
                report["calibration"]["dataset"] = runner.open(judging).request("dataset").report
        with staged.open("rb") as written:
            os.fsync(written.fileno())
        size = staged.stat().st_size
    laid_out_for = named_cpu.name if named_cpu else launcher.cpu or report["cpu"]["name"]
    reported = {key: report[key] for key in (*_REPORTED, *(["calibration"] if calibrate else []))}
    return {"plan": str(output), "bytes": size, "cpu": laid_out_for, **reported}
