"""Runs one inference under QEMU, and gives the code that ran. Traces are kept, by everything that they depend on."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arm_model import tools
from torchpkg import Sdk
from torchpkg.sdk.folder import RUNNER_LIBRARY
from torchpkg.system import emulator, process
from torchpkg.system.arch import Arch
from torchpkg.system.cpus import Cpu
from torchpkg.system.files import sha256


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


def trace_runner(sdk: Sdk, cpu: Cpu, model: Path, inputs: Sequence[Path], *options: str) -> Trace:
    is_plain = "optimize=none" in options
    warmups = 3 if is_plain else 1  # plain libtorch optimises during its first calls
    settings = [f"model={model}", *(f"input={path}" for path in inputs), "threads=1", *options]
    command = [tools.runner_caller(), sdk.path / RUNNER_LIBRARY, str(warmups), *settings]
    # The runner has next to no part in a plain call.
    libraries = [sdk.path / "lib/libtorch_cpu.so", *([] if is_plain else [sdk.path / RUNNER_LIBRARY])]
    return _trace(cpu, command, {}, [sdk.manifest.blas, options], [model, *inputs, *libraries])


def trace_onnxruntime(cpu: Cpu, model: Path, inputs: Sequence[Path]) -> Trace:
    command = [tools.arm_python(), tools.HERE / "call_onnxruntime.py", model, *inputs]
    return _trace(cpu, command, {"PYTHONPATH": str(tools.arm_packages())}, tools.ONNX_RUNTIME, [model, *inputs])


def _trace(cpu: Cpu, command: process.Command, variables: dict[str, str], key: object, files: list[Path]) -> Trace:
    def record(folder: Path) -> None:
        root = _root_for(cpu, folder.with_name("root"))
        folder.mkdir()
        plugin = f"{tools.plugin()},to={folder / 'blocks'}"
        prefix = [tools.qemu(), "-L", root, "-cpu", cpu.qemu, "-plugin", plugin]
        printed = process.run([*prefix, *command], env={**variables, "OMP_NUM_THREADS": "1"}).stdout
        (folder / "printed").write_text(printed[printed.index("{") :])

    folder = tools.kept("trace", [cpu.qemu, key, [sha256(path) for path in files]], record)
    rows = ([int(field, 16) for field in line.split()] for line in (folder / "blocks").read_text().splitlines())
    report, *memory_map = (folder / "printed").read_text().strip().splitlines()
    return Trace([Block(runs, address, tuple(words)) for runs, address, *words in rows], json.loads(report), memory_map)


def _root_for(cpu: Cpu, root: Path) -> Path:
    """The C library, and the file by which oneDNN and ACL tell the core. QEMU looks here before the real root."""
    for number in range(os.cpu_count() or 1):
        registers = root / f"sys/devices/system/cpu/cpu{number}/regs/identification"
        registers.mkdir(parents=True)
        (registers / "midr_el1").write_text(f"{cpu.implementer << 24 | 0x1F << 16 | cpu.parts[0] << 4 | 1:#018x}\n")
    for name in ("lib", "lib64"):
        (root / name).symlink_to(emulator.pinned_root(Arch.ARM64, "2.28", offline=False) / "lib64")
    return root
