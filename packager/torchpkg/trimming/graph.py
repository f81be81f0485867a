"""What refers to what in a library's object files. A node is a section or a global symbol."""

import re
from collections.abc import Iterable
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from torchpkg.system.object_file import LOCAL, WEAK, Numbers, ObjectFile
from torchpkg.trimming.kernels import Kernel

_STARTUP_CODE = re.compile(r"\.text\.startup.*|.*(__static_initialization_and_destruction|_GLOBAL__sub_I).*")
# A function's own static variables set themselves up, and relocated constants need nothing.
_VARIABLE = re.compile(r"\.(bss|data)(?!\.rel\.ro|.*\._Z(Z|GV))(\..*)?")


class Unit(msgspec.Struct):
    """One object file."""

    file: str
    initialisers: list[int]
    variables: list[int]  # of its own, which those touch
    kernels: list[Kernel] | None  # None unless they can be registered one by one


class Graph(msgspec.Struct, dict=True):
    units: list[Unit]
    symbols: dict[str, int]
    always: list[int]  # initialisers that cannot be left out
    starts: bytes  # where each node's targets start
    targets: bytes

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        return np.frombuffer(self.starts, np.int32), np.frombuffer(self.targets, np.int32)

    def nothing(self) -> NDArray[np.bool_]:
        return np.zeros(len(self._arrays[0]) - 1, bool)

    def spread(self, reached: NDArray[np.bool_], roots: Iterable[int]) -> None:
        """Mark the roots and all that they lead to. A node that is marked already leads nowhere."""
        starts, targets = self._arrays
        front = np.fromiter(roots, np.int32)
        while len(front := np.unique(front[~reached[front]])):
            reached[front] = True
            counts = starts[front + 1] - starts[front]
            front = targets[np.repeat(starts[front] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())]


class GraphBuilder:
    def __init__(self) -> None:
        self._units: list[Unit] = []
        self._symbols: dict[str, int] = {}
        self._always: list[int] = []
        self._homes: dict[int, int] = {}
        self._edges: list[Numbers] = []
        self._size = 0

    def add(self, name: str, file: ObjectFile, kernels: list[Kernel] | None) -> None:
        first = self._size
        self._size += len(file.sections)
        nodes = file.homes + first  # of each symbol
        shared = np.flatnonzero(file.bindings != LOCAL)
        nodes[shared] = [self._node_of(symbol) for symbol in file.symbol_names(shared)]
        for symbol in shared[file.homes[shared] != 0].tolist():
            # As a linker chooses: the first weak definition, unless there is a strong one.
            if file.bindings[symbol] != WEAK or int(nodes[symbol]) not in self._homes:
                self._homes[int(nodes[symbol])] = first + int(file.homes[symbol])
        if kernels:
            entries = {symbol for kernel in kernels for symbol in (kernel.boxed, kernel.unboxed)}
            self._homes |= {self._node_of(each): first + home for each, home in file.local_symbols() if each in entries}

        sources, symbols = file.references()
        self._edges.append(np.unique((sources + first) << 32 | nodes[symbols]))
        self._always += (file.initialisers(shared=True) + first).tolist()
        variables = nodes[_variables_at_startup(file, sources, symbols)]
        own = file.initialisers(shared=False) + first
        self._units.append(Unit(name, own.tolist(), np.unique(variables).tolist(), kernels))

    def finish(self) -> Graph:
        definitions = np.fromiter((symbol << 32 | home for symbol, home in self._homes.items()), np.int64)
        edges = np.sort(np.concatenate([*self._edges, definitions]))
        starts = np.searchsorted(edges >> 32, np.arange(self._size + 1)).astype(np.int32)
        defined = {name: node for name, node in self._symbols.items() if node in self._homes}
        return Graph(self._units, defined, self._always, starts.tobytes(), edges.astype(np.int32).tobytes())

    def _node_of(self, symbol: str) -> int:
        node = self._symbols.setdefault(symbol, self._size)
        self._size += node == self._size
        return node


def _variables_at_startup(file: ObjectFile, sources: Numbers, symbols: Numbers) -> list[int]:
    code, variables = file.initialisers(shared=False).tolist(), []
    for section in code:  # it grows
        for symbol in np.unique(symbols[sources == section]).tolist():
            home = int(file.homes[symbol])
            if _VARIABLE.fullmatch(file.section_name(home)):
                variables.append(symbol)
            elif home not in code and _STARTUP_CODE.fullmatch(file.section_name(home)):
                code.append(home)
    return variables
