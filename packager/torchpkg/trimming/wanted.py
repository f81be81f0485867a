"""What a bundle's models and programs ask of libtorch by name."""

import difflib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.system.elf import Elf
from torchpkg.trimming.choose import Wanted, operator_called_by
from torchpkg.trimming.kernels import name_of
from torchpkg.trimming.parts import INSERTED, PARTS

_OPERATOR = re.compile(rb"(?<![\w:])([a-z_]+::\w+)[.(\0]")
_IDENTIFIER = re.compile(rb"(?<=\0)[A-Za-z_]\w{2,}(?=\0)")
# The runner names these operators and routines only to test LAPACK.
_PROBED = {"linalg_solve": "dgetrf_", "linalg_qr": "dgeqrf_", "linalg_svd": "dgesdd_"}


def operators_spelled_in(path: Path) -> frozenset[str]:
    return frozenset(name.decode() for name in _OPERATOR.findall(path.read_bytes()))


def symbols_needed_by(own: Sequence[Elf], runner: Elf, others: Iterable[Elf]) -> frozenset[str]:
    """A program may hand any of its strings to dlsym, and seems to define the variables that it copies."""
    named = (elf.symbol_names | _identifiers_in(elf) for elf in own)
    imports = (elf.symbol_names - elf.exports for elf in (runner, *others))
    return _identifiers_in(runner).difference(_PROBED.values()).union(*named, *imports)


def _identifiers_in(elf: Elf) -> frozenset[str]:
    return frozenset(name.decode() for name in _IDENTIFIER.findall(elf.path.read_bytes()))


def known_operators(given: Sequence[str], libtorch: Path) -> list[str]:
    """The operators of --keep, as `aten::add`, `add.Tensor` or `torch.ops.aten.add.default`."""
    known = operators_spelled_in(libtorch) if given else frozenset()
    names = []
    for text in given:
        spelled = re.sub(r"^(?:torch\.ops\.(\w+)|(aten))\.", r"\1\2::", text)
        name = name_of(spelled if "::" in spelled else f"aten::{spelled}")
        if name not in known:
            like = difflib.get_close_matches(name, known, 1)
            raise InputError(
                f"--keep {text}: libtorch has no such operator.",
                f"Perhaps it is {like[0]}." if like else "`torchrun-cpp MODEL --list-operators` prints a model's.",
            )
        names.append(name)
    return sorted(set(names))


def wanted_by(operators: Iterable[str], own: Sequence[Elf], runner: Elf, others: Sequence[Elf]) -> Wanted:
    """The runner names operators of every kind, in case a model has them, so it asks for no part."""
    asked = frozenset(operators).union(*(operators_spelled_in(elf.path) for elf in own))
    imports = frozenset().union(*(elf.import_names for elf in own))
    signs = asked | imports | {f"aten::{called}" for symbol in imports if (called := operator_called_by(symbol))}
    # A write in place may become the operator that makes a new tensor.
    pure = {name[:-1] for name in asked if name.endswith("_")}
    pure |= {re.sub(r"::__i(\w+__)$", r"::__\1", name) for name in asked}
    users = [elf for elf in others if any(name.startswith("libtorch") for name in elf.needed)]
    idle = frozenset(name for name in runner.import_names - imports if operator_called_by(name) in _PROBED)
    return Wanted(
        operators=asked | pure | INSERTED | operators_spelled_in(runner.path),
        symbols=symbols_needed_by(own, runner, users) - idle,
        shared=frozenset().union(*(elf.symbol_names for elf in (runner, *others))),
        idle=idle,
        without=[part for part in PARTS if not any(map(re.compile(part.asked_by).search, signs))],
    )
