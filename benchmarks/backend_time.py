"""From `backend new` to the digit model on the device, beside verifying the same SDK.

python benchmarks/backend_time.py SDK
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from torchpkg.system.process import installed_tool

MODEL = Path(__file__).resolve().parent.parent / "examples/digit/digit.pt"


def seconds_for(folder: str, *commands: list[str | Path]) -> float:
    started = time.monotonic()
    for program, *arguments in commands:
        subprocess.run([installed_tool(str(program)), *arguments], cwd=folder, stdout=sys.stderr, check=True)
    return time.monotonic() - started


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(sys.argv[1], Path(folder, "sdk"))
        peer = seconds_for(folder, ["torchpkg", "verify", "sdk"])
        ours = seconds_for(
            folder,
            ["torchpkg", "backend", "new", "sim"],
            ["torchpkg", "backend", "build", "sim", "--sdk", "sdk"],
            ["torchrun-cpp", MODEL, "--sdk", "sdk", "--device", "sim"],
        )
        suite = seconds_for(folder, ["torchpkg", "backend", "test", "sim", "--sdk", "sdk"])
    print(f"new, build and run: {ours:.0f} s ({ours / peer:.1f}x verify, {peer:.0f} s); backend test: {suite:.0f} s")


if __name__ == "__main__":
    main()
