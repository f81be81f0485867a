"""Usage: time_onnxruntime.py PACKAGES SECONDS MODEL INPUT.npy...

Prints the median milliseconds of a call on one thread.
"""

import statistics
import sys
import time

sys.path.insert(0, sys.argv[1])
import numpy as np
import onnxruntime

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(sys.argv[3], options)
inputs = {wanted.name: np.load(path) for wanted, path in zip(session.get_inputs(), sys.argv[4:], strict=True)}
for _ in range(3):
    session.run(None, inputs)
times: list[float] = []
while sum(times) < float(sys.argv[2]) or len(times) < 10:
    started = time.perf_counter()
    session.run(None, inputs)
    times.append(time.perf_counter() - started)
print(1000 * statistics.median(times))
