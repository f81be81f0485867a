"""Estimate a kernel that is not written yet, from its loads and its vector instructions. docs/estimating.md explains.

Tensors have shapes and no data. An instruction is built, then called: `vadd(x, y, z)()`.
"""

import math
import operator
import os
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from torchpkg.errors import InputError
from torchpkg.estimation.chip import load_chip
from torchpkg.estimation.engine import LEVELS, VECTOR_PIPE, Level, Machine, Use, pipe_of
from torchpkg.estimation.files import write_files
from torchpkg.estimation.scheduler import Region, Scheduler
from torchpkg.estimation.timeline import Timeline

__all__ = [
    *("Chip", "Tensor", "mmad", "vabs", "vadd", "vadds", "vcadd", "vconv", "vdiv", "vector_dup", "vexp", "vln"),
    *("vmax", "vmin", "vmul", "vmuls", "vrelu", "vsub"),
]

_ITEM_SIZES = {"FP64": 8, "FP32": 4, "FP16": 2, "BF16": 2, "INT64": 8, "INT32": 4, "INT16": 2, "INT8": 1, "UINT8": 1}
_current: ContextVar["Chip | None"] = ContextVar("chip", default=None)

Instruction = Callable[[], tuple["Tensor"]]


class Chip:
    """The cores that a kernel runs on. On leaving the `with` block, what was enabled is written to `output`."""

    def __init__(self, name: str | os.PathLike[str], *, threads: int = 1, output: str | os.PathLike[str] = "estimate"):
        self._machine = Machine(load_chip(name), threads)
        self._scheduler = Scheduler()
        self._trace = self._metrics = False
        self.output = Path(output)

    def enable_trace(self) -> None:
        """Write trace.json."""
        self._trace = True

    def enable_metrics(self) -> None:
        """Write Instruction_statistic.csv, Pipe_statistic.csv and report.html."""
        self._metrics = True

    @property
    def duration_us(self) -> float:
        """Of the instructions so far."""
        return 1e6 * self._timeline().seconds

    def __enter__(self) -> "Chip":
        self._token = _current.set(self)
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        _current.reset(self._token)
        if failure is None:
            basis = "from data sheets" if self._machine.chip.basis == "data sheet" else "calibrated"
            headline = f"{self.duration_us:.4g} us at best, {basis}"
            write_files(self.output, self._timeline(), headline, metrics=self._metrics, trace=self._trace)

    def _timeline(self) -> Timeline:
        return Timeline("A kernel", self._machine, self._scheduler.events)


class Tensor:
    """`memory` is REG, L1, L2, L3, or DRAM, which msKPP calls GM. A type or shape that is left out comes later."""

    def __init__(self, memory: str, dtype: str | None = None, shape: Sequence[int] | None = None) -> None:
        level = "DRAM" if memory == "GM" else memory
        if level not in LEVELS:
            raise InputError(f"There is no memory {memory!r}.", f"Choose one of: {', '.join(LEVELS)}.")
        if dtype is not None and dtype not in _ITEM_SIZES:
            raise InputError(f"There is no type {dtype!r}.", f"Choose one of: {', '.join(_ITEM_SIZES)}.")
        if shape is not None and not all(hasattr(size, "__index__") and size > 0 for size in shape):
            raise InputError(f"{shape} is not a shape.", "Give whole numbers above 0.")
        self.memory: Level = level
        self.dtype = dtype
        self._buffer = object()
        self._box = None if shape is None else tuple(map(range, shape))
        self._axes = tuple(range(len(shape or ())))  # of the box: those that no index has removed

    @property
    def shape(self) -> tuple[int, ...] | None:
        return None if self._box is None else tuple(len(self._box[axis]) for axis in self._axes)

    def __repr__(self) -> str:
        return f"Tensor({self.memory!r}, {self.dtype!r}, {self.shape})"

    def __getitem__(self, key: Any) -> "Tensor":
        keys, box, axes = key if isinstance(key, tuple) else (key,), list(self._region().box), list(self._axes)
        if len(keys) > len(axes):
            raise InputError(f"{self} has fewer than {len(keys)} dimensions.", "Give fewer indices.")
        for axis, each in zip(self._axes, keys, strict=False):
            try:
                chosen = box[axis][each if isinstance(each, slice) else operator.index(each)]
            except (IndexError, TypeError, ValueError) as error:
                raise InputError(f"{each!r} is no index of {self}.", "Use whole numbers and slices.") from error
            if isinstance(chosen, int):
                axes.remove(axis)
            box[axis] = range(chosen, chosen + 1) if isinstance(chosen, int) else chosen
            if not box[axis] or box[axis].step < 0:
                raise InputError(f"{each!r} takes nothing of {self}, or goes backwards.", "Check the loop's bounds.")
        part = Tensor(self.memory, self.dtype)
        part._buffer, part._box, part._axes = self._buffer, tuple(box), tuple(axes)
        return part

    def load(self, source: "Tensor") -> None:
        """Copy into this tensor. The level that is further from the core sets the speed."""
        chip = _chip()
        self._become(source._region_shape(), source.dtype)
        if (self.shape, self.dtype) != (source.shape, source.dtype):
            raise InputError(
                f"{source} cannot be loaded into {self}.", "Slice them to one shape; vconv changes a type."
            )
        level = max(self.memory, source.memory, "L1", key=LEVELS.index)
        use = chip._machine.transfer(source._bytes(chip), level, chip._machine.threads)
        self._bytes(chip)
        name = f"MOV-{source.memory}_TO_{self.memory}"
        chip._scheduler.issue(name, {pipe_of(level): use}, [source._region()], self._region())

    def _become(self, shape: tuple[int, ...], dtype: str | None) -> None:
        self.dtype = self.dtype or dtype
        if self._box is None:
            self._box, self._axes = tuple(map(range, shape)), tuple(range(len(shape)))

    def _region(self) -> Region:
        if self._box is None or self.dtype is None:
            raise InputError(f"{self} has no shape or no type yet.", "Give it both, or load something into it first.")
        return Region(self._buffer, self._box)

    def _region_shape(self) -> tuple[int, ...]:
        self._region()
        return self.shape or ()

    def _bytes(self, chip: Chip) -> int:
        size = math.prod(self._region_shape()) * _ITEM_SIZES[self.dtype or ""]
        room = chip._machine.capacity(self.memory, chip._machine.threads)
        if size > room:
            raise InputError(f"{self} takes {size:,} bytes, and {self.memory} has {room:,.0f}.", "Use a smaller tile.")
        return size


def _chip() -> Chip:
    if (chip := _current.get()) is None:
        raise InputError("An instruction was run outside a chip.", 'Put it in `with Chip("kunpeng920") as chip:`.')
    return chip


def _compute(name: str, reads: Sequence[Tensor], out: Tensor, ops: int, instructions: float) -> tuple[Tensor]:
    """`instructions` is what the work would be on one lane."""
    chip = _chip()
    machine, operands = chip._machine, [*reads, out]
    if far := [tensor for tensor in operands if tensor.memory not in ("REG", "L1")]:
        raise InputError(f"{name} cannot work on {far[0]}.", "Load it into L1 or REG first, and out again afterwards.")
    in_l1 = sum(size for tensor in operands if (size := tensor._bytes(chip)) and tensor.memory == "L1")
    widest = max(_ITEM_SIZES[tensor.dtype or ""] for tensor in (reads[:2] or [out]))
    lanes_a_second = machine.peak_flops(machine.threads) / 2 * _ITEM_SIZES["FP32"] / widest
    pipes = {VECTOR_PIPE: Use(instructions / lanes_a_second, ops=ops)}
    if in_l1:
        pipes[pipe_of("L1")] = machine.transfer(in_l1, "L1", machine.threads)
    chip._scheduler.issue(name, pipes, [tensor._region() for tensor in reads], out._region())
    return (out,)


def _elementwise(name: str, reads: Sequence[Tensor], out: Tensor, cost: float = 1) -> Instruction:
    def run() -> tuple[Tensor]:
        like = reads[0] if reads else out
        out._become(like._region_shape(), like.dtype)
        for tensor in (*reads, out):
            if tensor._region_shape() != like.shape or (tensor.dtype != like.dtype and name != "VCONV"):
                raise InputError(f"{name} cannot combine {like} and {tensor}.", "Give them one shape and one type.")
        count = math.prod(like._region_shape())
        return _compute(name, reads, out, count, cost * count)

    return run


def _binary(name: str, cost: float = 1) -> Callable[[Tensor, Tensor, Tensor], Instruction]:
    return lambda x, y, z: _elementwise(name, [x, y], z, cost)


def _unary(name: str, cost: float = 1) -> Callable[[Tensor, Tensor], Instruction]:
    return lambda x, y: _elementwise(name, [x], y, cost)


# A cost is in issue slots, and assumed: a divider is not pipelined, and the other two are polynomials.
vadd, vsub, vmul, vmax, vmin = map(_binary, ("VADD", "VSUB", "VMUL", "VMAX", "VMIN"))
vabs, vrelu, vconv = map(_unary, ("VABS", "VRELU", "VCONV"))
vdiv, vexp, vln = _binary("VDIV", 16), _unary("VEXP", 16), _unary("VLN", 20)


def vadds(x: Tensor, scalar: float, z: Tensor) -> Instruction:
    return _elementwise("VADDS", [x], z)


def vmuls(x: Tensor, scalar: float, z: Tensor) -> Instruction:
    return _elementwise("VMULS", [x], z)


def vector_dup(scalar: float, z: Tensor) -> Instruction:
    return _elementwise("VECTOR_DUP", [], z)


def vcadd(x: Tensor, y: Tensor) -> Instruction:
    """y is the sums along x's last dimension."""

    def run() -> tuple[Tensor]:
        shape = x._region_shape()
        y._become(shape[:-1], x.dtype)
        if math.prod(y._region_shape()) != math.prod(shape[:-1]):
            raise InputError(f"VCADD cannot sum the rows of {x} into {y}.", "Give it one element for each row.")
        return _compute("VCADD", [x], y, math.prod(shape), math.prod(shape))

    return run


def mmad(x: Tensor, y: Tensor, z: Tensor, is_inited: bool = True) -> Instruction:
    """z += x @ y; or z = x @ y, if not `is_inited`."""

    def run() -> tuple[Tensor]:
        left, right = x._region_shape(), y._region_shape()
        if len(left) == len(right) == 2:
            z._become((left[0], right[1]), x.dtype)
        if (
            not len(left) == len(right) == 2
            or left[1] != right[0]
            or z.shape != (left[0], right[1])
            or x.dtype != y.dtype
        ):
            raise InputError(f"MMAD cannot multiply {x} by {y} into {z}.", "Give it MxK and KxN of one type, and MxN.")
        count = left[0] * left[1] * right[1]
        slots = count / _chip()._machine.chip["gemm_efficiency"]
        return _compute("MMAD", [x, y, z] if is_inited else [x, y], z, 2 * count, slots)

    return run
