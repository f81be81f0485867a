"""z = x + y over 4 MB vectors, a tile at a time: python vector_add.py [CHIP]"""

import sys

from torchpkg.dsl import Chip, Tensor, vadd

SIZE, TILE = 1 << 20, 2048

with Chip(sys.argv[1] if sys.argv[1:] else "kunpeng920", output="vector_add.estimate") as chip:
    chip.enable_trace()
    chip.enable_metrics()
    x, y, z = (Tensor("DRAM", "FP32", [SIZE]) for _ in range(3))
    for start in range(0, SIZE, TILE):
        x_tile, y_tile, z_tile = Tensor("L1"), Tensor("L1"), Tensor("L1")
        x_tile.load(x[start : start + TILE])
        y_tile.load(y[start : start + TILE])
        vadd(x_tile, y_tile, z_tile)()
        z[start : start + TILE].load(z_tile)

print(f"{chip.duration_us:.1f} us, estimated. See {chip.output}/report.html")
