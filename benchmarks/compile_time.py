"""What a compile of PyTorch costs.

python benchmarks/compile_time.py whole BUILD_DIR [OPTIONS]  # the full compile, in a new folder: time and peak memory
python benchmarks/compile_time.py files BUILD_DIR            # single files of that, against PyTorch's own flags

The options are those of `torchpkg build`, and default to --source debian.
"""

import json
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from build_time import measure_build
from elftools.elf.elffile import ELFFile

from torchpkg.system.cache import cache_folder
from torchpkg.system.process import usable_cores

FILES = (
    "ATen/RegisterQuantizedCPU.cpp",
    "ATen/RegisterSparseMeta.cpp",
    "native/cpu/CrossKernel.cpp.DEFAULT.cpp",
    "native/Linear.cpp",
    "native/Pooling.cpp",
    "jit/passes/peephole.cpp",
    "jit/runtime/interpreter.cpp",
    "nn/modules/linear.cpp",
)
SHORTENING = re.compile(r" -O1(?= )| --param=ggc\S+|( -Xclang)? -include(-pch)?( -Xclang)? \S*cmake_pch\S*")


def whole(folder: Path, options: list[str]) -> None:
    seconds, peak = measure_build(cache_folder(), *options, "--build-dir", folder, "-o", f"{folder}-sdk")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{seconds / 60:.0f} min, {(used.ru_utime + used.ru_stime) / 60:.0f} CPU minutes, peak memory {peak:.0f} MB")


def compile_one(command: str, folder: Path) -> tuple[float, dict[str, int]]:
    """CPU seconds, and the size of each function."""
    with tempfile.NamedTemporaryFile(suffix=".o") as output:
        child = subprocess.Popen([*shlex.split(command), "-w", "-o", output.name], cwd=folder)
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = status
        if status != 0:
            sys.exit(f"This failed: {command}")
        with Path(output.name).open("rb") as file:
            symbols = next(ELFFile(file).iter_sections("SHT_SYMTAB")).iter_symbols()
            sizes = {s.name: s["st_size"] for s in symbols if s["st_info"]["type"] == "STT_FUNC" and s["st_size"]}
    return used.ru_utime + used.ru_stime, sizes


def files(folder: Path) -> None:
    listed = json.loads((folder / "build/compile_commands.json").read_bytes())
    commands = []
    for name in FILES:
        ours = next(entry["command"] for entry in listed if entry["file"].endswith(name))
        commands += [SHORTENING.sub("", ours), ours]
    started = time.monotonic()
    with ThreadPoolExecutor(usable_cores()) as pool:
        results = list(pool.map(lambda command: compile_one(command, folder / "build"), commands))
    print("| File | Level | PyTorch's flags, s | Ours, s | Ratio | Functions of unchanged size |")
    print("|---" * 6 + "|")
    for number, name in enumerate(FILES):
        (peer, peer_sizes), (ours, sizes) = results[2 * number : 2 * number + 2]
        shared = peer_sizes.keys() & sizes.keys()
        same = sum(peer_sizes[function] == sizes[function] for function in shared)
        level = "-O1" if " -O1 " in commands[2 * number + 1] else "-O2"
        print(f"| `{name}` | {level} | {peer:.1f} | {ours:.1f} | {ours / peer:.2f} | {same} of {len(shared)} |")
    peer, ours = (sum(seconds for seconds, _ in results[side::2]) for side in (0, 1))
    print(f"| All | | {peer:.0f} | {ours:.0f} | {ours / peer:.2f} | |\n\nThis took {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["whole", folder, *options]:
            whole(Path(folder).resolve(), options or ["--source", "debian"])
        case ["files", folder]:
            files(Path(folder).resolve())
        case _:
            sys.exit(__doc__)
