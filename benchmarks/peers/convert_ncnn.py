"""TorchScript to ncnn, by pnnx."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from workloads import Workload

from torchpkg.system import process

_TYPES = {"float32": "f32", "int64": "i64"}


def convert(model: Workload, precision: str, folder: Path) -> None:
    script = shutil.copy(model.script, "model.pt")  # pnnx writes beside its input
    arrays = [np.load(path) for path in model.inputs]
    shapes = ",".join(f"[{','.join(map(str, array.shape))}]{_TYPES[array.dtype.name]}" for array in arrays)
    pnnx = str(distribution("pnnx").locate_file("pnnx/pnnx"))
    written = [f"ncnnparam={folder / 'graph.param'}", f"ncnnbin={folder / 'weights.bin'}"]
    process.run([pnnx, script, f"inputshape={shapes}", "fp16=0", *written])
