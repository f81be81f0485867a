"""Estimates for ARM chips against the modelled cycles of the runner's real code on the same cores.

    pip install '.[benchmarks]' && python benchmarks/estimate_cycles.py ARM64_SDK

The cycle model sees no caches, so the estimate is made for a chip whose memory costs nothing. That checks the kernels'
arithmetic and the cost of a call, and neither traffic nor threads.
"""

import statistics
import sys
from concurrent.futures import ThreadPoolExecutor

from arm_model.cores import CORES
from cycles import LOWER_PRECISIONS, Case
from workloads import SIZES, workload

from torchpkg import Sdk
from torchpkg.estimation.chip import load_chip
from torchpkg.estimation.estimate import estimate, read_workload
from torchpkg.system.process import usable_cores

CHIPS = {
    "kunpeng920": "kunpeng920",
    "neoverse-n1": "graviton2",
    "neoverse-v1": "graviton3",
    "neoverse-v2": "graviton4",
    "cortex-a72": "pi4",
}
BANDWIDTHS = ("l2_bytes_per_cycle", "l3_bytes_per_cycle", "core_memory_gbps", "peak_memory_gbps")


def estimated_millions(case: Case, chip_name: str) -> float:
    chip = load_chip(chip_name)
    for name in BANDWIDTHS:
        chip = chip.having(name, 1e9)
    result = estimate(read_workload(case.model.onnx), chip, 1, case.precision)
    if result.uncosted:
        sys.exit(f"{case.model.name} has operators without a cost: {result.uncosted[:3]}")
    return result.latency_ms * chip["ghz"]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sdk, models = Sdk.open(sys.argv[1]), {name: workload(name, full_size=False) for name in SIZES}
    rows = [("fp32", list(SIZES), core) for core in CHIPS]
    rows += [(precision, names, core) for precision, (names, cores) in LOWER_PRECISIONS.items() for core in cores]
    print(f"| Precision | Chip | {' | '.join(SIZES)} |\n" + "|---" * (2 + len(SIZES)) + "|")
    errors = []
    with ThreadPoolExecutor(usable_cores()) as pool:
        for precision, names, core in rows:
            cases = [Case(models[name], CORES[core], precision) for name in names]
            cells = dict.fromkeys(SIZES, "")
            for case, cycles in zip(cases, pool.map(lambda case: case.millions(sdk, "ours"), cases), strict=True):
                errors.append(estimated_millions(case, CHIPS[core]) / cycles - 1)
                cells[case.model.name] = f"{errors[-1]:+.0%}"
            print(f"| {precision} | {CHIPS[core]} | {' | '.join(cells.values())} |", flush=True)
    print(f"\nMedian error {statistics.median(map(abs, errors)):.0%}, worst {max(errors, key=abs):+.0%}.")


if __name__ == "__main__":
    main()
