"""How long `torchpkg bundle` takes, beside a plain copy of the bundle. Medians of five, in turns.

python benchmarks/bundle_time.py PROGRAM... [OPTIONS OF BUNDLE]
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from publish_time import seconds


def one_round() -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as folder:
        made = Path(folder, "bundle")
        line = [sys.executable, "-m", "torchpkg", "bundle", *sys.argv[1:], "-o", str(made)]
        bundling = seconds(lambda: subprocess.run(line, stdout=subprocess.DEVNULL, check=True))
        copying = seconds(lambda: shutil.copytree(made, Path(folder, "copy")))
        return bundling, copying, sum(path.stat().st_size for path in made.rglob("*") if path.is_file())


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    bundling, copying, size = map(statistics.median, zip(*(one_round() for _ in range(5)), strict=True))
    print(f"{size / 1e6:.0f} MB in {bundling:.1f} s ({bundling / copying:.0f}x a plain copy, of {copying:.2f} s)")
