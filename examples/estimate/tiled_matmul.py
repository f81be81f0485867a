"""C = A @ B in tiles, with one buffer in L1 for A and then with two: python tiled_matmul.py [CHIP]"""

import sys

from torchpkg.dsl import Chip, Tensor, mmad

M = N = K = 512
ROWS, COLUMNS, DEPTH = 32, 32, 128


def matmul(buffers: int) -> None:
    a, b, c = Tensor("DRAM", "FP32", [M, K]), Tensor("DRAM", "FP32", [K, N]), Tensor("DRAM", "FP32", [M, N])
    a_cached = Tensor("L3")
    a_tiles, c_panel = [Tensor("L1") for _ in range(buffers)], Tensor("L1", "FP32", [ROWS, COLUMNS])
    a_cached.load(a)
    for j in range(0, N, COLUMNS):
        b_panel = Tensor("L2")
        b_panel.load(b[:, j : j + COLUMNS])
        for i in range(0, M, ROWS):
            for step, k in enumerate(range(0, K, DEPTH)):
                # With one buffer, this load has to wait for the product that is still reading it.
                a_tile = a_tiles[step % buffers]
                a_tile.load(a_cached[i : i + ROWS, k : k + DEPTH])
                b_tile = Tensor("L1")
                b_tile.load(b_panel[k : k + DEPTH])
                mmad(a_tile, b_tile, c_panel, k > 0)()
            c[i : i + ROWS, j : j + COLUMNS].load(c_panel)


for buffers in (1, 2):
    with Chip(sys.argv[1] if sys.argv[1:] else "kunpeng920", output=f"matmul-{buffers}.estimate") as chip:
        chip.enable_trace()
        chip.enable_metrics()
        matmul(buffers)
    print(f"{buffers} buffer(s): {chip.duration_us:.0f} us, estimated. See {chip.output}/report.html")
