"""The language for kernels. On kunpeng920, one core moves 12 GB/s from memory and does 20.8 G sums a second."""

import csv
import os
import re
import sys
from pathlib import Path

import pytest

from support.commands import ROOT, run
from torchpkg import InputError
from torchpkg.dsl import Chip, Tensor, mmad, vadd, vcadd, vexp

LOAD_US = 4096 * 4 / 12e3
EXP_US = 4096 * 16 / 20.8e3


def pipeline(buffers):
    with Chip("kunpeng920") as chip:
        x, tiles = Tensor("GM", "FP32", [10, 4096]), Tensor("L1", "FP32", [2, 4096])
        for row in range(10):
            tiles[row % buffers].load(x[row])
            vexp(tiles[row % buffers], tiles[row % buffers])()
    return chip.duration_us


def test_pipes_overlap_except_where_the_data_forbids():
    assert pipeline(buffers=1) == pytest.approx(10 * (LOAD_US + EXP_US))
    assert pipeline(buffers=2) == pytest.approx(LOAD_US + 10 * EXP_US)
    assert os.listdir() == []


def test_the_tables_count_bytes_and_operations():
    with Chip("kunpeng920", output="out") as chip:
        chip.enable_metrics()
        a, b = Tensor("L1"), Tensor("L1")
        a.load(Tensor("DRAM", "FP32", [64, 32])[::2])
        b.load(Tensor("L2", "FP32", [32, 8]))
        (product,) = mmad(a, b, Tensor("L1"), False)()
        assert (product.shape, vcadd(product, Tensor("REG"))()[0].shape) == ((32, 8), (32,))
    rows = {
        row["Instruction"]: row
        for row in csv.DictReader(Path("out/Instruction_statistic.csv").read_text().splitlines())
    }
    assert (rows["MOV-DRAM_TO_L1"]["Size(B)"], rows["MOV-DRAM_TO_L1"]["Ops"]) == ("4096", "-")
    assert rows["MMAD"]["Ops"] == str(2 * 32 * 32 * 8) and not Path("out/trace.json").exists()


def small(memory="L1", shape=(4, 4)):
    return Tensor(memory, "FP32", shape)


@pytest.mark.parametrize(
    ("mistake", "expected"),
    [
        (lambda: Tensor("UB"), "no memory"),
        (lambda: Tensor("L1").load(Tensor("DRAM", "FP32", [1 << 20])), "smaller tile"),
        (lambda: small().load(small("L2", (4, 5))), "cannot be loaded"),
        (lambda: vadd(small("DRAM"), small(), small())(), "Load it into L1"),
        (lambda: vadd(Tensor("L1"), small(), small())(), "no shape"),
        (lambda: mmad(small(), small(shape=(5, 4)), small())(), "cannot multiply"),
        (lambda: small()[9], "no index"),
        (lambda: small()[4:8], "takes nothing"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(mistake, expected):
    with pytest.raises(InputError, match=expected), Chip("kunpeng920") as chip:
        chip.enable_trace()
        mistake()
    assert os.listdir() == []


def test_the_examples_run():
    run(sys.executable, ROOT / "examples/estimate/vector_add.py", "graviton3")
    assert len(os.listdir("vector_add.estimate")) == 4
    one, two = re.findall(r": (\d+) us", run(sys.executable, ROOT / "examples/estimate/tiled_matmul.py").stdout)
    assert 2 * 512**3 / 41.6e3 < int(two) < int(one)
