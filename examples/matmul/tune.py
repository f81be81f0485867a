"""The same search from Python, with NumPy as the reference: python tune.py [SDK]"""

import sys
from pathlib import Path

import numpy as np

from torchpkg import autotune

CONFIGS = [
    {"CacheTile": "Shape<24, 48, 32>", "RegisterTile": "Shape<2, 8>"},
    {"CacheTile": "Shape<192, 384, 256>", "RegisterTile": "Shape<6, 16>"},
]


@autotune(configs=CONFIGS, source=Path(__file__).with_name("matmul.cpp"), sdk=sys.argv[1] if sys.argv[1:] else None)
def matmul(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a @ b


random = np.random.default_rng(0)
tuned = matmul(random.standard_normal((301, 257), np.float32), random.standard_normal((257, 203), np.float32))
print(tuned.config, f"{tuned.microseconds:.0f} us")
