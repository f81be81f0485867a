"""How long `torchpkg publish` takes beyond verification, beside a plain copy of the SDK.

python benchmarks/publish_time.py SDK
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    started = time.monotonic()
    work()
    return time.monotonic() - started


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sdk = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "CONAN_HOME": f"{folder}/conan"}

        def torchpkg(command: str) -> float:
            line = [sys.executable, "-m", "torchpkg", command, str(sdk)]
            return seconds(lambda: subprocess.run(line, env=environment, cwd=folder, stdout=sys.stderr, check=True))

        verify, publish, pack = torchpkg("verify"), torchpkg("publish"), torchpkg("pack")
        copy = seconds(lambda: shutil.copytree(sdk, f"{folder}/copy"))
    print(f"plain copy: {copy:.1f} s; verify: {verify:.0f} s")
    for name, taken in {"publish, beyond verify": publish - verify, "pack": pack}.items():
        print(f"{name}: {taken:.0f} s ({taken / copy:.0f}x the copy)")


if __name__ == "__main__":
    main()
