"""Time, peak memory and size of `torchpkg build`, beside copying the same wheel's folders by hand.

    python benchmarks/build_time.py --blas blis --blas-root DIR

The arguments choose the second BLAS. The first build starts from an empty cache, so it downloads.
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil


def memory_of(process: psutil.Process) -> int:
    """Proportional set size of the process and all its descendants."""
    total = 0
    for member in [process, *process.children(recursive=True)]:
        try:
            total += member.memory_full_info().pss
        except psutil.Error:
            continue  # it has just ended
    return total


def measure_build(cache: Path, *options: str | Path) -> tuple[float, float]:
    environment = {**os.environ, "TORCHPKG_CACHE": str(cache), "PIP_NO_CACHE_DIR": "1"}
    started, peak = time.monotonic(), 0
    build = psutil.Popen([sys.executable, "-m", "torchpkg", "build", *options], env=environment, stdout=sys.stderr)
    while build.poll() is None:
        peak = max(peak, memory_of(build))
        time.sleep(0.25)
    if build.returncode != 0:
        raise subprocess.CalledProcessError(build.returncode, "torchpkg build")
    return time.monotonic() - started, peak / 1e6


def copy_by_hand(wheel: Path, folder: Path) -> float:
    """The usual recipe. It verifies nothing, and no consumer can link against the result."""
    started = time.monotonic()
    with zipfile.ZipFile(wheel) as archive:
        wanted = ("torch/include/", "torch/lib/", "torch/share/cmake/", "torch.libs/")
        archive.extractall(folder, [name for name in archive.namelist() if name.startswith(wanted)])
    return time.monotonic() - started


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        builds = {
            "first": measure_build(folder / "cache", "-o", folder / "first"),
            "second": measure_build(folder / "cache", "-o", folder / "second", *sys.argv[1:]),
        }
        peer_seconds = copy_by_hand(next(folder.glob("cache/wheels/*.whl")), folder / "by-hand")
        peer_size = megabytes(folder / "by-hand")
        print(f"by hand: {peer_seconds:.1f} s, {peer_size:.0f} MB")
        for which, (seconds, peak) in builds.items():
            size = megabytes(folder / which)
            print(
                f"{which} SDK: {seconds:.0f} s ({seconds / peer_seconds:.0f}x by hand), peak memory {peak:.0f} MB, "
                f"{size:.0f} MB ({size / peer_size:.2f}x by hand)"
            )


if __name__ == "__main__":
    main()
