"""A model as the estimate sees it: operators, and the shapes between them."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

Shape = tuple[int, ...]


@dataclass(eq=False)
class Value:
    name: str
    shape: Shape | None  # None: it could not be inferred
    itemsize: int = 4
    constant: bool = False  # a weight, or something that follows from weights and shapes alone
    is_dequantised: bool = False  # a weight that is stored in whole numbers

    @property
    def sizes(self) -> Shape:
        return self.shape or ()

    @property
    def elements(self) -> int:
        return math.prod(self.sizes)

    @property
    def size(self) -> int:
        return self.elements * self.itemsize


@dataclass(eq=False)
class Node:
    name: str
    kind: str
    inputs: list[Value]
    outputs: list[Value]
    attributes: dict[str, Any] = field(default_factory=dict)
    fused: list[str] = field(default_factory=list)  # the kinds that it has taken in
    problem: str | None = None  # why its shapes are not known
    places: list[Value | None] = field(default_factory=list)  # the inputs as the file has them, with gaps
    is_int8: bool = False  # it was saved so

    @property
    def variables(self) -> list[Value]:
        return [value for value in self.inputs if not value.constant]


class Graph:
    """Every change takes constant time, so that a pass over the graph is linear."""

    def __init__(self, nodes: list[Node], outputs: list[Value]) -> None:
        self._nodes = dict.fromkeys(nodes)
        self._results = set(outputs)
        self._producers = {value: node for node in nodes for value in node.outputs}
        self._users: defaultdict[Value, dict[Node, None]] = defaultdict(dict)
        for node in nodes:
            for value in node.inputs:
                self._users[value][node] = None

    def __contains__(self, node: Node) -> bool:
        return node in self._nodes

    def nodes(self, *kinds: str) -> list[Node]:
        return [node for node in self._nodes if not kinds or node.kind in kinds]

    def producer(self, value: Value, *kinds: str) -> Node | None:
        node = self._producers.get(value)
        return node if node and node.kind in kinds else None

    def users(self, node: Node) -> list[Node]:
        return list(self._users[node.outputs[0]])

    def only_user(self, node: Node, *kinds: str) -> Node | None:
        users = self._users[node.outputs[0]]
        user = next(iter(users)) if len(users) == 1 and node.outputs[0] not in self._results else None
        return user if user and user.kind in kinds else None

    def merge(self, parts: list[Node], kind: str, inputs: list[Value]) -> Node:
        """The parts become one node, in the place of the last, and with its outputs."""
        last = parts[-1]
        for part in parts:
            for value in part.inputs:
                self._users[value].pop(part, None)
        for part in parts[:-1]:
            self._nodes.pop(part, None)
        last.name, last.kind, last.inputs, last.attributes = parts[0].name, kind, inputs, parts[0].attributes
        last.is_int8 = parts[0].is_int8
        for value in inputs:
            self._users[value][last] = None
        return last
