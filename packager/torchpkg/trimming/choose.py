"""From what the models and the programs name, to all that this can reach."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from torchpkg.trimming.graph import Graph, Unit
from torchpkg.trimming.kernels import Kernel, name_of
from torchpkg.trimming.parts import Part

_CALL = re.compile(r"_ZN2at4_ops\d+(\w+?)(4call|10redispatch)E")


@dataclass(frozen=True, kw_only=True)
class Wanted:
    operators: frozenset[str]  # with all their overloads
    symbols: frozenset[str]
    shared: frozenset[str] = frozenset()  # other libraries name these too, and each must stay one if it is kept
    idle: frozenset[str] = frozenset()  # calls of operators that must link, but may be refused
    without: Sequence[Part]


@dataclass(frozen=True, kw_only=True)
class Choice:
    kernels: list[Kernel]
    refused: dict[Kernel, Part | None]  # the others, with the part that one belongs to
    silenced: list[Unit]  # their initialisers do not run
    exports: list[str]
    refused_functions: dict[str, Part]
    false_functions: list[str]
    without: Sequence[Part]


def operator_called_by(symbol: str) -> str | None:
    """As C++ spells it: add_Tensor for aten::add.Tensor."""
    match = _CALL.match(symbol)
    return match[1] if match else None


def choose(graph: Graph, wanted: Wanted) -> Choice:
    refused_functions = {name: part for part in wanted.without for name in _matching(graph, part.refused_functions)}
    false_functions = [name for part in wanted.without for name in _matching(graph, part.false_functions)]
    reached = graph.nothing()
    reached[[graph.symbols[name] for name in (*refused_functions, *false_functions)]] = True

    every_kernel = {
        kernel: next((part for part in wanted.without if re.search(part.keys, kernel.key)), None)
        for unit in graph.units
        for kernel in unit.kernels or ()
    }
    waiting = [kernel for kernel, part in every_kernel.items() if part is None]
    callers = _callers(graph)
    optional = [
        unit
        for unit in graph.units
        if unit.kernels is None and any(re.search(part.files, unit.file) for part in wanted.without)
    ]
    optional_files = {unit.file for unit in optional}
    starting = [unit for unit in graph.units if unit.kernels is None and unit.file not in optional_files]
    exports = wanted.symbols & graph.symbols.keys()
    roots = [*graph.always, *(graph.symbols[name] for name in exports)]
    initialised: set[int] = set()
    kept: set[Kernel] = set()

    while roots or starting:
        graph.spread(reached, [*roots, *(node for unit in starting for node in unit.initialisers)])
        initialised.update(node for unit in starting for node in unit.variables)
        found = [
            kernel
            for kernel in waiting
            if name_of(kernel.operator) in wanted.operators or reached[callers[_spelling(kernel.operator)]].any()
        ]
        kept.update(found)
        waiting = [kernel for kernel in waiting if kernel not in kept]
        roots = [graph.symbols[name] for kernel in found for name in (kernel.boxed, kernel.unboxed)]
        # Code that is reached must find its variables set up, whatever else that registers.
        starting = []
        for unit in list(optional):
            if any(reached[node] and node not in initialised for node in unit.variables):
                optional.remove(unit)
                starting.append(unit)
                initialised.update(unit.variables)

    shared = [name for name in wanted.shared & graph.symbols.keys() if reached[graph.symbols[name]]]
    return Choice(
        kernels=[kernel for kernel in every_kernel if kernel in kept],
        refused={kernel: part for kernel, part in every_kernel.items() if kernel not in kept},
        silenced=[
            unit for unit in (*optional, *(u for u in graph.units if u.kernels is not None)) if unit.initialisers
        ],
        exports=sorted({*exports, *shared, *(wanted.idle & graph.symbols.keys())}),
        refused_functions=refused_functions,
        false_functions=false_functions,
        without=wanted.without,
    )


def _matching(graph: Graph, pattern: str) -> list[str]:
    return list(filter(re.compile(pattern).match, graph.symbols))


def _callers(graph: Graph) -> defaultdict[str, list[int]]:
    """C++ calls an operator through functions that are named after it."""
    callers = defaultdict(list)
    for symbol, node in graph.symbols.items():
        if called := operator_called_by(symbol):
            callers[called].append(node)
    return callers


def _spelling(operator: str) -> str:
    return operator.partition("::")[2].replace(".", "_")
