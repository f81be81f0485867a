"""A model's source, written a step at a time. Each step runs at once, so that the next one knows the shapes."""

import copy
import random
import textwrap
from dataclasses import dataclass

import torch

HEADER = """\
import torch
from torch import nn
from torch.nn import functional as F


def used(norm):
    for tensor in (norm.running_mean, norm.weight.data, norm.bias.data):
        tensor.uniform_(-1.5, 1.5)
    norm.running_var.uniform_(0.1, 2)
    return norm
"""
MOST_ELEMENTS = 200_000


class Unsuitable(Exception):
    """The step has nothing to work on."""


@dataclass(frozen=True)
class Variable:
    name: str
    shapes: tuple  # one for each example

    def __str__(self):
        return self.name

    @property
    def rank(self):
        return len(self.shapes[0])

    def size(self, axis):
        """None if it depends on the input."""
        sizes = {shape[axis] for shape in self.shapes}
        return sizes.pop() if len(sizes) == 1 else None


class Draft:
    def __init__(self, examples, scripted):
        self.scripted, self.random = scripted, random.Random()
        self.setup, self.body, self.shared = [], [], []
        self.arguments = list(examples[0])
        self._module, self._names, self._read = torch.nn.Module(), 0, set()
        self._scopes = [{"self": self._module} | {k: torch.randn(v) for k, v in each.items()} for each in examples]
        for scope in self._scopes:
            exec(HEADER, scope)
        self.variables = [self._variable(name) for name in self.arguments]

    def take(self, step, seed):
        """Leaves the draft as it was if the step does not fit."""
        before = {name: copy.copy(getattr(self, name)) for name in ("setup", "body", "shared", "variables", "_read")}
        self.random.seed(seed)
        try:
            step(self)
        except Unsuitable:
            vars(self).update(before)
            return False
        return True

    def one_of(self, *choices):
        return self.random.choice(choices)

    def pick(self, suits=lambda _: True):
        """Mostly the latest that suits, so that there are chains to fuse."""
        suitable = [variable for variable in self.variables if suits(variable)]
        if not suitable:
            raise Unsuitable
        chosen = suitable[-1] if self.random.random() < 0.75 else self.random.choice(suitable)
        self._read.add(chosen.name)
        return chosen

    def name(self, prefix="v"):
        self._names += 1
        return f"{prefix}{self._names}"

    def part(self, expression, buffer=False):
        name = self.name("m")
        line = f"self.register_buffer({name!r}, {expression})" if buffer else f"self.{name} = {expression}"
        self._run(line, self._scopes[:1])
        self._module.eval()
        self.setup.append(line)
        return f"self.{name}"

    def do(self, *lines):
        self._run("\n".join(lines), self._scopes)
        self.body += lines

    def let(self, expression):
        name = self.name()
        self.do(f"{name} = {expression}")
        return self.offer(name)

    def offer(self, name):
        """Later steps may use it."""
        if not all(0 < scope[name].numel() <= MOST_ELEMENTS for scope in self._scopes):
            raise Unsuitable
        self.variables.append(self._variable(name))
        return self.variables[-1]

    def source(self, seed):
        """It returns what no step has read, and a few that were."""
        self.random.seed(seed)
        made = self.variables[len(self.arguments) :] or self.variables
        outputs = [v.name for v in made if v.name not in self._read or v is made[-1] or self.random.random() < 0.1]
        setup, body = ("\n".join(lines) for lines in (["super().__init__()", *self.setup], self.body))
        return (
            f"{HEADER}\n\nclass Model(nn.Module):\n    def __init__(self):\n{textwrap.indent(setup, ' ' * 8)}\n\n"
            f"    def forward(self, {', '.join(self.arguments)}):\n{textwrap.indent(body, ' ' * 8)}\n"
            f"        return ({', '.join(outputs)},)\n"
        )

    def _variable(self, name):
        return Variable(name, tuple(tuple(scope[name].shape) for scope in self._scopes))

    def _run(self, code, scopes):
        try:
            for scope in scopes:
                exec(code, scope)
        except (
            RuntimeError,
            ValueError,
            IndexError,
        ) as error:  # such as an image that has become smaller than the window
            raise Unsuitable from error
