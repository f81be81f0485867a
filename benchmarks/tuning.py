"""Exhausts examples/matmul, then replays the guided search on those times, beside a random one.

python benchmarks/tuning.py NATIVE_SDK
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from torchpkg import Sdk
from torchpkg.comparison.ratios import speedup
from torchpkg.runner.process import RunnerProcess
from torchpkg.system.user_files import read_document
from torchpkg.tuning.kernel_build import KernelBuilder
from torchpkg.tuning.kernel_configs import parse_configs
from torchpkg.tuning.markers import MarkedSource
from torchpkg.tuning.proposals import guided
from torchpkg.tuning.space import Space, key_of

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/matmul"
SEEDS = 100
ROUNDS = 9


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sdk, source, file = Sdk.open(sys.argv[1]), EXAMPLE / "matmul.cpp", EXAMPLE / "configs.toml"
    configs = parse_configs(read_document(file, ""), file.name)
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "torchpkg", "tune-kernel", source, "--configs", file, "--sdk", sdk.path]
        options = ["--strategy=exhaustive", "--budget=7200", "--json"]
        result = json.loads(subprocess.run([*command, *options], stdout=subprocess.PIPE, cwd=folder, check=True).stdout)
        ranked = sorted((trial for trial in result["trials"] if trial["us"]), key=lambda trial: trial["us"])
        builder, marked = (
            KernelBuilder(source, sdk, None, (), True, Path(folder)),
            MarkedSource(source.read_bytes(), ""),
        )
        contenders: dict[str, dict[str, object]] = {"the SDK's BLAS": {"operator": "aten::mm", "onednn": "off"}}
        for name, config in (("tuned", result["config"]), ("the median variant", ranked[len(ranked) // 2]["config"])):
            library = builder.build(marked.with_values(config), Path(folder, name))
            contenders[name] = {"operator": configs.operator, "load-library": library}
        bench = {"duration": 0.3, "optimize": "none", "input": list(configs.inputs)}
        times: dict[str, list[float]] = {name: [] for name in contenders}
        for _ in range(ROUNDS):
            for name, options in contenders.items():
                with RunnerProcess(sdk) as runner:
                    times[name].append(runner.open(options | bench).request("bench").report["latency_ms"]["p50"])
    print(f"{len(ranked)} variants; tuned: {result['config']}, {statistics.median(times['tuned']):.2f} ms")
    for peer in ("the median variant", "the SDK's BLAS"):
        print(f"Over {peer}: {speedup(times[peer], times['tuned'])}")
    space = configs.to_search()
    assert isinstance(space, Space)
    replay(space, {key_of(trial["config"]): trial["us"] for trial in ranked})


def replay(space: Space, table: dict[str, float]) -> None:
    quarter, best, listed = len(table) // 4, min(table.values()), space.listed()
    gaps: dict[str, list[float]] = {"guided": [], "random": []}
    for seed in range(SEEDS):
        costs: dict[str, float] = {}
        for config in islice(guided(space, listed, costs, seed), quarter):
            costs[key_of(config)] = table[key_of(config)]
        gaps["guided"].append(min(costs.values()) / best - 1)
        gaps["random"].append(min(random.Random(seed).sample(list(table.values()), quarter)) / best - 1)
    print(f"{sum(time <= 1.05 * best for time in table.values())} variants are within 5% of the best.")
    for name, own in gaps.items():
        within = sum(gap <= 0.05 for gap in own)
        print(f"{name}, {quarter} trials: median {statistics.median(own):.1%} off; {within} of {SEEDS} seeds within 5%")


if __name__ == "__main__":
    main()
