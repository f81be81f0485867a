"""Checks that have nothing to go by do not pass."""

from pathlib import Path

import numpy as np

from support import models
from support.commands import torchpkg


def test_expect_does_not_pass_what_it_cannot_tell_apart(torchrun):
    models.from_source("def forward(self, x):\n  return x", "m.pt")
    for name, values in {"nan": [np.nan], "tiny": [1e-7, 2e-7], "other": [2e-7, 1e-7]}.items():
        np.save(name, np.float32(values))
    assert (
        "all NaN" in torchrun("m.pt", "--input=nan.npy", "--expect=nan.npy", status=1)["expect"]["outputs"][0]["detail"]
    )
    assert not torchrun("m.pt", "--input=tiny.npy", "--expect=other.npy", status=1)["expect"]["passed"]
    models.from_source("def forward(self, x):\n  return 'cat'", "m.pt")
    assert not torchrun("m.pt", "--input=1", "--expect=.", status=1)["expect"]["passed"]


def test_a_program_that_prints_no_answer_is_not_tuned(native_sdk, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("k.cpp").write_text("int tile = 8;  // tunable\nint main() {}\n")
    Path("configs.json").write_text('[{"tile": 4}]')
    Path("build.sh").write_text('g++ "$1" -o "$2"')
    options = ["--configs=configs.json", "--script=build.sh", "--sdk", native_sdk]
    assert "prints no answer" in torchpkg("tune-kernel", "k.cpp", *options, status=2).stderr
