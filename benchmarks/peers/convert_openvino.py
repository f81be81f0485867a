"""OpenVINO reads ONNX itself."""

import shutil
from pathlib import Path

from workloads import Workload


def convert(model: Workload, precision: str, folder: Path) -> None:
    shutil.copy(model.onnx, folder)
