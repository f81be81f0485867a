"""Runs one inference under QEMU, and gives the code that ran. Traces are kept, by everything that they depend on."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from peers.catalog import PEERS, Peer
from peers.installing import installed

from arm_model import tools
from torchpkg import Sdk
from torchpkg.sdk.folder import LIBTORCH, PLAN_RUNTIME, RUNNER_LIBRARY
from torchpkg.system import emulator, process
from torchpkg.system.arch import Arch
from torchpkg.system.cpus import Cpu
from torchpkg.system.distros import parse_version
from torchpkg.system.files import sha256

_GLIBC = "2.28"  # unless an SDK needs a newer one


@dataclass(frozen=True)
class Block:
    runs: int
    address: int
    words: tuple[int, ...]


@dataclass(frozen=True)
class Trace:
    blocks: list[Block]
    report: dict[str, Any]
    memory_map: list[str]
    resident_bytes: int  # after the call, without QEMU's own
    answer: np.ndarray  # of the counted call, flat. Empty unless it is one float32 tensor


def trace_runner(sdk: Sdk, cpu: Cpu, model: Path, inputs: Sequence[Path], *options: str, cold: bool = False) -> Trace:
    """`cold` traces the way to the first answer, in place of a steady call."""
    is_plain = "optimize=none" in options
    warmups = 0 if cold else 3 if is_plain else 1  # plain libtorch optimises during its first calls
    settings = [f"model={model}", *(f"input={path}" for path in inputs), "threads=1", *options]
    command = [tools.runner_caller(), sdk.path / RUNNER_LIBRARY, str(warmups), *settings]
    # The runner has next to no part in a plain call.
    libraries = [sdk.path / LIBTORCH, *([] if is_plain else [sdk.path / RUNNER_LIBRARY])]
    key = [sdk.manifest.blas, options, warmups, tools.runner_caller().name]
    return _trace(cpu, command, key, [model, *inputs, *libraries], sdk.manifest.glibc_floor)


def trace_plan(sdk: Sdk, cpu: Cpu, plan: Path, inputs: Sequence[Path], *, cold: bool, named: bool = False) -> Trace:
    """The plan runtime is stripped. `named` runs the same code in the runner's library, which has its names."""
    library = sdk.path / (RUNNER_LIBRARY if named else PLAN_RUNTIME)
    warmups = 0 if cold else 2  # its second call is the first in its own memory
    settings = [f"model={plan}", *(f"input={path}" for path in inputs), "threads=1"]
    command = [tools.runner_caller(), library, str(warmups), *settings]
    key = [warmups, tools.runner_caller().name]
    return _trace(cpu, command, key, [plan, *inputs, library], sdk.manifest.glibc_floor if named else _GLIBC)


def trace_peer(
    peer: Peer, cpu: Cpu, files: Sequence[Path], inputs: Sequence[Path], precision: str, *, cold: bool = False
) -> Trace:
    warmups = 0 if cold else 2  # ONNX Runtime plans its memory in the first call, and allocates by that in the second
    own = installed(peer, Arch.ARM64)
    # A rewritten .pyc would make that Python look damaged, and have it installed again under another trace.
    command = [own.python, "-IB", own.scripts[0], own.packages, peer.name, precision, f"--warmups={warmups}"]
    command += ["--files", *files, *own.libraries, "--inputs", *inputs]
    key = [own.packages.name, precision, warmups]
    return _trace(cpu, command, key, [*files, *inputs, *own.scripts, *own.libraries], own.glibc)


def trace_onnxruntime(cpu: Cpu, model: Path, inputs: Sequence[Path], *, cold: bool = False) -> Trace:
    return trace_peer(PEERS["onnxruntime"], cpu, [model], inputs, "fp32", cold=cold)


def trace_program(cpu: Cpu, command: process.Command, files: list[Path]) -> Trace:
    """Of one that marks what is to be counted, and prints a JSON report."""
    return _trace(cpu, command, [str(part) for part in command], files, _GLIBC)


def _trace(cpu: Cpu, command: process.Command, key: object, files: list[Path], glibc: str) -> Trace:
    def record(folder: Path) -> None:
        root = _root_for(cpu, folder.with_name("root"), max(glibc, _GLIBC, key=parse_version))
        folder.mkdir()
        plugin = f"{tools.plugin()},to={folder / 'blocks'}"
        prefix = [tools.qemu(), "-L", root, "-cpu", cpu.emulation, "-plugin", plugin]
        variables = {"OMP_NUM_THREADS": "1", "ANSWER_FILE": str(folder / "answer")}
        printed = process.run([*prefix, *command], env=variables).stdout
        (folder / "printed").write_text(printed[printed.index("{") :])

    folder = tools.kept("trace", [cpu.emulation, key, [sha256(path) for path in files]], record)
    rows = ([int(field, 16) for field in line.split()] for line in (folder / "blocks").read_text().splitlines())
    printed, _, of_host = (folder / "printed").read_text().partition("\n\n")
    report, *memory_map = printed.splitlines()
    blocks = [Block(runs, address, tuple(words)) for runs, address, *words in rows]
    reported, saved = json.loads(report), folder / "answer"
    answer = np.fromfile(saved, np.float32) if saved.exists() else np.array(reported.pop("answer", []), np.float32)
    return Trace(blocks, reported, memory_map, _resident_bytes(memory_map, of_host), answer)


def _resident_bytes(memory_map: list[str], of_host: str) -> int:
    """QEMU shows a program only its own mappings, and leaves them at the same addresses among the host's."""
    own = [[int(address, 16) for address in line.split()[0].split("-")] for line in memory_map]
    mappings = re.findall(r"^([0-9a-f]+)-([0-9a-f]+) .*?^Rss: +(\d+)", of_host, re.MULTILINE | re.DOTALL)
    return 1024 * sum(
        int(size) for start, end, size in mappings if any(a < int(end, 16) and int(start, 16) < b for a, b in own)
    )


def _root_for(cpu: Cpu, root: Path, glibc: str) -> Path:
    """The C library, and the file by which oneDNN and ACL tell the core. QEMU looks here before the real root."""
    for number in range(os.cpu_count() or 1):
        registers = root / f"sys/devices/system/cpu/cpu{number}/regs/identification"
        registers.mkdir(parents=True)
        (registers / "midr_el1").write_text(f"{cpu.midr:#018x}\n")
    for name in ("lib", "lib64"):
        (root / name).symlink_to(emulator.pinned_root(Arch.ARM64, glibc, offline=False) / "lib64")
    return root
