"""Usage: call_onnxruntime.py WARMUPS MODEL INPUT.npy...

Counts one call, then prints a report and the memory map. With no warm-up, it counts from after NumPy's import.
"""

import json
import os
import sys
from pathlib import Path

import numpy as np

START_COUNTING, STOP_COUNTING = 2_000_000_001, 2_000_000_002  # as in marker.h


def mark(descriptor: int) -> None:
    try:  # noqa: SIM105 (a context manager's own code would be counted)
        os.close(descriptor)
    except OSError:
        pass


mark(START_COUNTING)
import onnxruntime  # noqa: E402

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(sys.argv[2], options)
inputs = {wanted.name: np.load(path) for wanted, path in zip(session.get_inputs(), sys.argv[3:], strict=True)}
for _ in range(int(sys.argv[1])):
    session.run(None, inputs)
    mark(START_COUNTING)
session.run(None, inputs)
mark(STOP_COUNTING)
print(json.dumps({"version": onnxruntime.__version__}))
print(Path("/proc/self/maps").read_text())
print(Path("/proc/thread-self/smaps").read_text())
