"""The cost engine: how long some of a chip's cores take over arithmetic and traffic."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from torchpkg import _native
from torchpkg.errors import InputError
from torchpkg.estimation.chip import ChipModel

Level = Literal["REG", "L1", "L2", "L3", "DRAM"]
LEVELS: tuple[Level, ...] = ("REG", "L1", "L2", "L3", "DRAM")

VECTOR_PIPE = "PIPE-V"  # products and every other vector instruction share it
SCALAR_PIPE = "PIPE-S"
_VECTOR_REGISTERS = 32
_LOADS_PER_CYCLE = 2
_USABLE_SHARE = 0.6  # of a cache, which also holds code, stacks and what was last evicted from below


def pipe_of(level: Level) -> str:
    return f"PIPE-{level}"


def purpose_of(pipe: str) -> str:
    names = {VECTOR_PIPE: "arithmetic", SCALAR_PIPE: "call overhead", pipe_of("DRAM"): "memory"}
    return names.get(pipe, f"{pipe.removeprefix('PIPE-')} cache")


@dataclass(frozen=True)
class Use:
    """What one instruction or operator asks of one pipe."""

    seconds: float
    size: int = 0  # bytes
    ops: int = 0

    def plus(self, other: "Use", times: int = 1) -> "Use":
        return Use(self.seconds + times * other.seconds, self.size + times * other.size, self.ops + times * other.ops)


@dataclass(frozen=True)
class Event:
    name: str
    kind: str
    start: float
    seconds: float
    pipes: Mapping[str, Use]
    kernel: str | None = None

    @property
    def size(self) -> int:
        return sum(use.size for use in self.pipes.values())

    @property
    def ops(self) -> int:
        return sum(use.ops for use in self.pipes.values())

    @property
    def bound(self) -> str:
        return purpose_of(max(self.pipes, key=lambda name: self.pipes[name].seconds))


@dataclass(frozen=True, kw_only=True)
class Work:
    """An operator, in terms that do not depend on the chip."""

    flops: int = 0  # of matrix products
    efficiency: str = "gemm_efficiency"  # the figure that applies to those
    elements: Mapping[str, int] = field(default_factory=dict)  # by the kind of kernel that handles them
    weight_bytes: int = 0
    activation_bytes: int = 0
    tasks: int = 1  # the most threads that it can keep busy
    shareable: int | None = None  # the multiply-adds by which the runner decides whether to wake other threads
    calls: int = 1
    kernel: str | None = None  # of the products, in the runner's table
    over_fp32: float = 1  # that kernel's arithmetic
    steps: int = 0  # each of them `step`, which reads the same weights every time
    step: "Work | None" = None

    @property
    def all_weight_bytes(self) -> int:
        return self.weight_bytes + (self.step.weight_bytes if self.step else 0)


class Machine:
    def __init__(self, chip: ChipModel, threads: int) -> None:
        if not 1 <= threads <= chip["cores"]:
            raise InputError(f"{chip.name} cannot run {threads} threads.", f"Choose from 1 to {chip['cores']:.0f}.")
        self.chip, self.threads = chip, threads
        self.hertz = chip["ghz"] * 1e9

    def effective(self, threads: int) -> float:
        """How many times one thread's speed that many reach."""
        return float(threads * self.chip["thread_scaling"] ** math.log2(threads))

    def peak_flops(self, threads: int) -> float:
        return self.chip["flops_per_cycle"] * self.hertz * threads

    def capacity(self, level: Level, threads: int) -> float:
        chip = self.chip
        own = {
            "REG": _VECTOR_REGISTERS * chip["vector_bytes"],
            "L1": chip["l1_kib"] * 1024,
            "L2": chip["l2_kib"] * 1024,
        }
        return own[level] * threads if level in own else chip["l3_mib"] * 2**20 if level == "L3" else math.inf

    def bandwidth(self, level: Level, threads: int) -> float:
        """Bytes a second, between that level and the core."""
        chip = self.chip
        if level == "DRAM":
            whole = chip["peak_memory_gbps"] * chip["memory_efficiency"]
            return 1e9 * min(whole, chip["core_memory_gbps"] * threads)
        if level in ("L2", "L3"):
            return chip[f"{level.lower()}_bytes_per_cycle"] * self.hertz * self.effective(threads)
        return _LOADS_PER_CYCLE * chip["vector_bytes"] * self.hertz * threads

    def home_of(self, size: float, threads: int) -> Level:
        """Where data that is used again and again stays."""
        caches: tuple[Level, ...] = ("L2", "L3")
        return next((level for level in caches if size <= _USABLE_SHARE * self.capacity(level, threads)), "DRAM")

    def transfer(self, size: int, level: Level, threads: int) -> Use:
        return Use(size / self.bandwidth(level, threads), size=size)

    def cost(self, work: Work, model_weight_bytes: int = 0) -> tuple[float, dict[str, Use]]:
        """The seconds, and each pipe's part. A weight is next needed a whole model's weights later."""
        seconds, pipes = self._cost_of_one(work, model_weight_bytes)
        if work.step is None or work.steps == 0:
            return seconds, pipes
        # Only the first step finds its weights pushed out by the rest of the model.
        for count, others in ((1, model_weight_bytes), (work.steps - 1, 0)):
            each, uses = self._cost_of_one(work.step, others)
            seconds += count * each
            for name, use in uses.items():
                pipes[name] = pipes.get(name, Use(0)).plus(use, count)
        return seconds, pipes

    def _cost_of_one(self, work: Work, model_weight_bytes: int) -> tuple[float, dict[str, Use]]:
        is_shared = work.shareable is None or _native.is_worth_sharing(min(work.shareable, 1 << 62), self.threads)
        chip, threads = self.chip, max(1, min(self.threads, work.tasks)) if is_shared else 1
        product = work.flops / (self.peak_flops(1) * chip[work.efficiency] * work.over_fp32)
        others = sum(count * chip[f"{kind}_cycles"] for kind, count in work.elements.items()) / self.hertz
        arithmetic = (product + others) / self.effective(threads)
        traffic = dict.fromkeys(LEVELS, 0)
        traffic[self.home_of(max(model_weight_bytes, work.weight_bytes), threads)] += work.weight_bytes
        traffic[self.home_of(work.activation_bytes, threads)] += work.activation_bytes
        overhead = 1e-6 * (work.calls * chip["call_us"] + chip["sync_us"] * math.log2(threads))

        pipes = {pipe_of(level): self.transfer(size, level, threads) for level, size in traffic.items() if size}
        moving = sum(use.seconds for use in pipes.values())
        if arithmetic:
            pipes[VECTOR_PIPE] = Use(arithmetic, ops=work.flops + sum(work.elements.values()))
        pipes[SCALAR_PIPE] = Use(overhead)
        # Prefetching hides the smaller of the two, but not wholly when they are alike.
        return overhead + math.hypot(arithmetic, moving), pipes
