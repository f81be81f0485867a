"""Which functions a trace's cycles went to."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from arm_model import tools
from arm_model.pricing import Cost
from torchpkg.system import process

_NOISE = re.compile(r"\(anonymous namespace\)::|torchrun::|kernels::|^void ")


def costliest(costs: Sequence[Cost], memory_map: Sequence[str], count: int) -> list[str]:
    """For each function, its share and its costliest block."""
    files = _mapped_files(memory_map)
    starts = [start for start, _ in files]
    by_name: defaultdict[str, list[Cost]] = defaultdict(list)
    for cost in costs:
        start, file = files[bisect(starts, cost.block.address) - 1]
        by_name[_name_at(file, cost.block.address - start)].append(cost)
    cycles = Counter({name: sum(cost.cycles for cost in own) for name, own in by_name.items()})
    lines = []
    for name, spent in cycles.most_common(count):
        worst = max(by_name[name], key=lambda cost: cost.cycles)
        mix = Counter(line.split()[0] for line in worst.listing).most_common(4)
        lines.append(f"{spent / cycles.total():6.1%} {spent / 1e6:7.2f}M  {name[:110]}")
        if mix:
            lines.append(
                f"{'':17}{worst.cycles / spent:.0%} in {len(worst.listing)} instructions of "
                f"{worst.cycles / worst.block.runs:.1f} cycles: {', '.join(f'{n} {kind}' for kind, n in mix)}"
            )
    return lines


def _mapped_files(memory_map: Sequence[str]) -> list[tuple[int, Path]]:
    starts: dict[str, int] = {}
    for fields in (line.split(maxsplit=5) for line in memory_map):
        if len(fields) == 6:
            starts.setdefault(fields[5], int(fields[0].partition("-")[0], 16))
    return sorted((start, Path(name)) for name, start in starts.items())


def _name_at(file: Path, offset: int) -> str:
    starts, functions = _functions(file)
    index = bisect(starts, offset) - 1
    if index >= 0 and offset < functions[index][0]:
        return f"{functions[index][1]}  [{file.name}]"
    return f"code without a name near {offset & ~0xFFF:#x}  [{file.name}]"


@cache
def _functions(file: Path) -> tuple[list[int], list[tuple[int, str]]]:
    """Their starts, and their ends and names."""
    found = {}
    for table in ([], ["--dynamic"]):
        listing = process.run([tools.llvm("llvm-nm"), "-CS", "--defined-only", *table, file], check=False).stdout
        for start, size, name in re.findall(r"^(\w{16}) (\w{16}) [tTwWi] (.*)", listing, re.MULTILINE):
            found[int(start, 16)] = (int(start, 16) + int(size, 16), _NOISE.sub("", name).partition("(")[0])
    return sorted(found), [found[start] for start in sorted(found)]
