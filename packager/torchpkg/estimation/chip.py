"""A chip's figures, and the TOML file that holds them."""

import difflib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from torchpkg.errors import InputError
from torchpkg.system.resources import CHIPS
from torchpkg.system.stored_format import with_checked_format
from torchpkg.system.user_files import read_document

FORMAT = 1

Basis = Literal["data sheet", "calibrated"]

# A chip file must have these, each within its bounds.
_REQUIRED = {
    "cores": (1, 4096),
    "ghz": (0.05, 20),
    "vector_bytes": (4, 256),
    "flops_per_cycle": (0.1, 4096),  # fp32, one core
    "l1_kib": (1, 2**14),
    "l2_kib": (0, 2**20),
    "l3_mib": (0, 2**14),  # all cores share it
    "peak_memory_gbps": (0.01, 1e5),
}
# What no data sheet gives, as assumed for a typical core. Those in the second group are costs, and the others speeds.
_ASSUMED_SPEEDS = {
    "gemm_efficiency": 0.8,  # of the runner's packed kernels
    "blas_efficiency": 0.65,  # of libtorch's product of two activations
    "thread_scaling": 0.96,  # what is left of a doubling of the threads
    "l2_bytes_per_cycle": 24.0,
    "l3_bytes_per_cycle": 10.0,
    "core_memory_gbps": 12.0,
    "memory_efficiency": 0.7,
}
_ASSUMED_COSTS = {"call_us": 1.5, "sync_us": 3.0}
# Each kind of kernel's work on one element, as vector instructions. A file may give it in cycles, as NAME_cycles.
_ASSUMED_INSTRUCTIONS = {
    "simple": 2,
    "store": 16,  # a product's loading and storing of one sum
    "encode": 10,  # turning an input into a narrower number, after finding its range
    "activation": 40,
    "transcendental": 50,
    "softmax": 50,
    "normalise": 16,
    "reduce": 3,
    "pool": 8,
    "rearrange": 20,
    "winograd": 40,
    "grouped": 4,
    "attention": 50,
}
OPTIONAL = (*_ASSUMED_SPEEDS, *_ASSUMED_COSTS, *(f"{name}_cycles" for name in _ASSUMED_INSTRUCTIONS))
SHARES = ("gemm_efficiency", "blas_efficiency", "thread_scaling", "memory_efficiency")
_ADVICE = "Start from one of torchpkg's chip files, or from one that `torchpkg calibrate` wrote."


class Figure(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    value: float
    source: str = ""


class _File(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    name: str
    figures: dict[str, object]
    description: str = ""
    basis: Basis = "data sheet"
    features: tuple[str, ...] | None = None


@dataclass(frozen=True)
class ChipModel:
    name: str
    description: str
    basis: Basis
    figures: Mapping[str, Figure]
    features: tuple[str, ...] | None = None  # as /proc/cpuinfo names them

    def __getitem__(self, name: str) -> float:
        if name in self.figures:
            return self.figures[name].value
        if name.endswith("_cycles"):
            return _ASSUMED_INSTRUCTIONS[name.removesuffix("_cycles")] / (self["flops_per_cycle"] / 2)
        return (_ASSUMED_SPEEDS | _ASSUMED_COSTS)[name]

    def having(self, name: str, value: float, source: str = "") -> "ChipModel":
        return replace(self, figures={**self.figures, name: Figure(value, source)})

    def at_end_of_range(self, *, slow: bool) -> "ChipModel":
        """With every figure that is not on a data sheet as far off as is plausible, all the same way."""
        chip = self
        for name in OPTIONAL:
            factor = (1.2 if slow else 1 / 1.2) if name in self.figures else (1.7 if slow else 1 / 1.4)
            value = self[name] / factor if name in _ASSUMED_SPEEDS else self[name] * factor
            if name == "thread_scaling":  # it compounds, so the factor is on the loss
                value = max(0.5, 1 - (1 - self[name]) * factor**2)
            chip = chip.having(name, min(value, max(1, self[name])) if name in SHARES else value)
        return chip

    def as_toml(self) -> str:
        def text(value: str) -> str:
            return json.dumps(value, ensure_ascii=False)

        head = [
            f"format = {FORMAT}",
            *(f"{key} = {text(getattr(self, key))}" for key in ("name", "description", "basis")),
            *([] if self.features is None else [f"features = {json.dumps(self.features)}"]),
        ]
        rows = [f"{name} = {{ value = {f.value:.5g}, source = {text(f.source)} }}" for name, f in self.figures.items()]
        return "\n".join([*head, "", "[figures]", *rows, ""])


def chip_names() -> list[str]:
    return sorted(path.stem for path in CHIPS.glob("*.toml"))


def load_chip(name_or_file: str | os.PathLike[str]) -> ChipModel:
    name = os.fspath(name_or_file)
    path = CHIPS / f"{name.lower()}.toml" if name.lower() in chip_names() else Path(name)
    if not path.is_file():
        raise InputError(f"{name!r} is neither a chip nor a chip file.", f"Choose one of: {', '.join(chip_names())}.")
    document = with_checked_format(read_document(path, _ADVICE), path, FORMAT)
    try:
        file = msgspec.convert(document, _File)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}.", _ADVICE) from error
    figures = {name: _checked(path, name, given) for name, given in file.figures.items()}
    if missing := [name for name in _REQUIRED if name not in figures]:
        raise InputError(f"{path} lacks these figures: {', '.join(missing)}.", _ADVICE)
    if file.features is not None and not {"asimd", "avx2"} & set(file.features):
        raise InputError(
            f"{path}: features has neither asimd nor avx2.", "List the CPU's, as /proc/cpuinfo names them."
        )
    return ChipModel(file.name, file.description, file.basis, figures, file.features)


def _checked(path: Path, name: str, given: object) -> Figure:
    if name not in (known := (*_REQUIRED, *OPTIONAL)):
        near = difflib.get_close_matches(name, known, 1)
        raise InputError(f"{path} has the unknown figure {name!r}.", f"Is it {near[0]}?" if near else _ADVICE)
    try:
        figure = msgspec.convert(given if isinstance(given, dict) else {"value": given}, Figure)
    except msgspec.ValidationError as error:
        raise InputError(
            f"{path}: {name}: {error}.", f'Write {name} = 2.5, or {{ value = 2.5, source = "..." }}.'
        ) from error
    least, most = _REQUIRED.get(name) or ((0.01, 1) if name in SHARES else (1e-6, 1e6))
    if not least <= figure.value <= most or (name == "cores" and figure.value % 1):
        raise InputError(f"{path}: {name} cannot be {figure.value:g}.", f"Give a number from {least:g} to {most:g}.")
    return figure
