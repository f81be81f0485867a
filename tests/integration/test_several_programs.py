"""The programs of one .pt2 archive share the state that they shared in Python, and no other."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.export.pt2_archive._package import package_pt2

from torchpkg import InputError


class Stream(nn.Module):
    def __init__(self, layer=None, persistent=True):
        super().__init__()
        self.layer = layer or nn.Identity()
        self.register_buffer("cache", torch.zeros(1), persistent=persistent)

    def forward(self, x):
        return self.cache.add_(self.layer(x).sum()).clone()


class Other(Stream):
    pass


class Wrapper(nn.Module):
    def __init__(self, name, inner):
        super().__init__()
        self.name = name
        self.add_module(name, inner)

    def forward(self, x):
        return getattr(self, self.name)(x)


def twice(model):
    return model, model


def wrapped(model, second_name):
    return Wrapper("model", model), Wrapper(second_name, model)


PAIRS = {
    "one module": lambda: twice(Stream()),
    "a buffer that is not saved": lambda: twice(Stream(nn.Linear(2, 2), persistent=False)),
    "wrappers": lambda: wrapped(Stream(), "model"),
    "wrappers with other names": lambda: wrapped(Stream(nn.Linear(2, 2)), "inner"),
    "two of a class": lambda: (Stream(nn.Linear(2, 2)), Stream(nn.Linear(2, 2))),
    "two classes": lambda: (Stream(nn.Linear(2, 2)), Other(nn.Sequential(nn.Linear(2, 3)))),
}


def package(prefill, decode, path, decompose=False):
    programs = {"prefill": (prefill, torch.ones(4, 2)), "model": (decode, torch.ones(1, 2))}
    programs = {name: torch.export.export(model, (x,)) for name, (model, x) in programs.items()}
    package_pt2(path, exported_programs={n: p.run_decompositions() if decompose else p for n, p in programs.items()})
    return path


@pytest.mark.parametrize(("pair", "decompose"), [*((pair, False) for pair in PAIRS), ("one module", True)])
def test_calls_in_turn_give_pythons_answers(served, tmp_path, pair, decompose):
    prefill, decode = PAIRS[pair]()
    served.open(package(prefill, decode, tmp_path / "m.pt2", decompose))
    for method, model, rows in [("prefill", prefill, 4), ("forward", decode, 1)] * 2:
        x = torch.randn(rows, 2)
        np.testing.assert_allclose(served.run(x.numpy(), method=method), model(x).detach(), atol=1e-5)


def test_where_the_file_cannot_tell_it_is_refused(served, tmp_path):
    with pytest.raises(InputError, match="does not show whether its programs model and prefill share cache"):
        served.open(package(Stream(), Other(), tmp_path / "m.pt2"))
