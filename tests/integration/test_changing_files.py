"""An open model is of one version of its file, whatever happens to the file."""

import os
import shutil
import threading

import numpy as np
import pytest
import torch
from torch import nn

from support import models

X = np.ones((1, 32), np.float32)


class TwoMethods(nn.Module):
    def __init__(self, value, width):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(32, width, bias=False) for _ in range(2))
        for layer in self.layers:
            nn.init.constant_(layer.weight, value / 32)

    def forward(self, x):
        return self.layers[0](x), self.layers[1](x)

    @torch.jit.export
    def encode(self, x):
        return self.layers[0](x)


def versions(folder):
    """Of one size and date, whose answers are 1 and 2."""
    saved = models.scripted(TwoMethods(1, 32).eval(), folder / "saved.pt")
    first = models.edited(saved, folder / "1.pt", lambda _, data: data)
    second = models.edited(saved, folder / "2.pt", lambda name, data: doubled(data) if "/data/" in name else data)
    for path in (first, second):
        os.utime(path, (0, 0))
    return first, second


def doubled(numbers):
    return (np.frombuffer(numbers, np.float32) * 2).tobytes()


CHANGES = {
    "written over": shutil.copy2,
    "cut": lambda _, path: os.truncate(path, 100),
    "replaced": os.replace,
    "deleted": lambda _, path: path.unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_one_that_changes_is_not_read_again(served, tmp_path, change):
    path, newer = versions(tmp_path)
    served.open(path)
    served.run(X)
    CHANGES[change](newer, path)
    assert served.run(X, method="encode").max() == served.run(X)[0].max() == 1


def test_one_that_is_replaced_while_it_loads_is_either_version(native, tmp_path):
    both = [models.scripted(TwoMethods(value, 4000 + value).eval(), tmp_path / f"{value}.pt") for value in (1, 2)]
    path, has_ended = shutil.copy(both[0], tmp_path / "live.pt"), threading.Event()

    def replace_again_and_again():
        while not has_ended.is_set():
            for version in both:
                os.link(version, tmp_path / "next.pt")
                (tmp_path / "next.pt").replace(path)

    replacing = threading.Thread(target=replace_again_and_again)
    replacing.start()
    try:
        for _ in range(20):
            native.open(path)
            answers = (*native.run(X), native.run(X, method="encode"))
            assert {(each.size, each.max()) for each in answers} in ({(4001, 1)}, {(4002, 2)})
    finally:
        has_ended.set()
        replacing.join()
