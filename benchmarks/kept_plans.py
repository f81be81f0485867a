"""A workload's plan, saved once for everything that it depends on."""

from pathlib import Path

from arm_model.tools import kept
from peers.catalog import CALIBRATED
from workloads import Workload

import torchpkg
from torchpkg.sdk.folder import LIBTORCH, RUNNER_LIBRARY
from torchpkg.system.cpus import Cpu
from torchpkg.system.files import sha256


def kept_plan(sdk: torchpkg.Sdk, model: Workload, precision: str, cpu: Cpu | None) -> Path:
    def save(path: Path) -> None:
        options = {"precision": precision}
        if precision == CALIBRATED:
            options = {"precision": "int8", "calibrate": model.calibration()}
        inputs = list(map(str, model.inputs))
        torchpkg.optimize(model.script, path, sdk, inputs=inputs, cpu=cpu and cpu.name, standalone=True, **options)

    read = [sdk.path / LIBTORCH, sdk.path / RUNNER_LIBRARY, model.script, *model.inputs]
    read += model.samples() if precision == CALIBRATED else []
    return kept("model.plan", [precision, cpu and sorted(cpu.extensions), [sha256(path) for path in read]], save)
