"""What --host adds to a command once its files are on the board, and how well `tune --budget` is kept there and here.

python benchmarks/host_time.py NATIVE_SDK BOARD

BOARD is this machine, reached through its sshd, so that the same run without --host is the peer.
"""

import statistics
import subprocess
import sys
import tempfile
import time

from workloads import workload

from torchpkg.system.process import installed_tool

ROUNDS = 9
BUDGETS = (30, 60)


def seconds(program: str, *arguments: object) -> float:
    started = time.monotonic()
    subprocess.run([installed_tool(program), *map(str, arguments)], capture_output=True, check=True)
    return time.monotonic() - started


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    common, there = [workload("MiniLM", full_size=False).script, f"--sdk={sys.argv[1]}"], f"--host={sys.argv[2]}"
    seconds("torchpkg", "clean", there)
    first = seconds("torchrun-cpp", *common, there)
    pairs = [(seconds("torchrun-cpp", *common), seconds("torchrun-cpp", *common, there)) for _ in range(ROUNDS)]
    local, remote = map(statistics.median, zip(*pairs, strict=True))
    print(f"Here {local:.2f} s. There {first:.1f} s at first, then {remote:.2f} s: {remote / local:.2f}x.")
    with tempfile.TemporaryDirectory() as folder:
        for budget in BUDGETS:
            tune = ["tune", *common, "--fresh", f"--budget={budget}", "-o", f"{folder}/tuned.json"]
            shares = [seconds("torchpkg", *tune, *where) / budget for where in ([], [there])]
            print(f"tune --budget {budget} takes {shares[0]:.2f}x that here, and {shares[1]:.2f}x there.", flush=True)


if __name__ == "__main__":
    main()
