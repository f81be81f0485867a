"""What --dataset judges. The model's fp32 and int8 answers are both the test's to choose."""

import gzip
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from support import models
from support.commands import torchpkg_json
from torchpkg import Runner

RANDOM = np.random.default_rng(0).normal(size=(8, 16))
GATE = ("m.pt", "--dataset=set", "--precision=int8", "--at-least=0.99")


class Forgetful(nn.Module):
    """Its second output is `rough` plus x[:, 1], which int8 rounds to zero beside a huge x[:, 0]."""

    def __init__(self):
        super().__init__()
        self.pick = nn.Linear(32, 32, bias=False).requires_grad_(False)
        self.pick.weight.zero_()[:, 1] = 1

    def forward(self, first, rough, x):
        return first, rough + self.pick(x)[: rough.numel(), 0].reshape(rough.shape)


@pytest.fixture
def gate(torchrun):
    models.scripted(Forgetful().eval(), "m.pt")
    return lambda *options, **checks: torchrun(*GATE, *options, **checks)


def save(name, exact, rough, first=None):
    exact, rough = np.float32(exact), np.float32(rough)
    x = np.zeros((exact.size + 1, 32), np.float32)
    x[:, 0], x[:-1, 1] = 1e12, (exact - rough).ravel()
    first = np.full((len(exact) if exact.ndim else 1, 1), 7) if first is None else first
    Path("set", name).parent.mkdir(parents=True, exist_ok=True)
    np.savez(Path("set", name), np.float32(first), rough, x)


def test_each_shape_has_a_score_that_can_fail(gate):
    large_row = np.r_[1e3 * RANDOM[:1], RANDOM[1:]]
    ruined = {
        "scalar": (0.9, 0.5),
        "one for each row": ([[100], [0.9]], [[100], [0.5]]),
        "one for each row, flat": ([100, 0.9], [100, 0.5]),
        "two probabilities": ([[0.53, 0.47]], [[0.47, 0.53]]),
        "scaled": (RANDOM, RANDOM / 2),
        "shifted": (RANDOM, RANDOM + 1),
        "on an offset": (100 + RANDOM, 100 - RANDOM),
        "beside a large row": (large_row, np.r_[large_row[:1], -RANDOM[1:]]),
    }
    for name, answers in ruined.items():
        save(name, *answers)
    save("near", RANDOM, RANDOM + 0.01 * RANDOM[::-1])
    worst = {each["sample"]: each for each in gate(status=1)["dataset"]["worst"]}
    assert {name for name, each in worst.items() if each["value"] < 0.9} == {f"{name}.npz" for name in ruined}
    assert worst["near.npz"]["value"] > 0.9999 and worst["beside a large row.npz"]["relative_error"] > 0.8


def test_boxes_hide_no_scores_in_the_same_tensor(gate):
    for number, row in enumerate(RANDOM):
        boxes = [20, 50, 150, 200]
        save(f"{number}", [[*boxes, row[0]]], [[*boxes, -row[0]]])
    assert gate(status=1)["dataset"]["value"] == pytest.approx(0.6)


def test_the_relative_error_is_the_worst_outputs(gate, native_sdk):
    save("0", RANDOM, RANDOM / 2, first=200 * RANDOM)
    report = gate(status=1)
    assert report["dataset"]["max_relative_error"] == pytest.approx(0.5)
    assert report["optimization"]["relative_error"] == pytest.approx(0.5)
    assert [each["value"] for each in report["dataset"]["outputs"]] == pytest.approx([1, 0.8])
    options = ["--dataset=set", "--max-error=0.05", "--trials=1", "--trial-seconds=0.01", "--fresh"]
    error = torchpkg_json("tune", "m.pt", "--sdk", native_sdk, *options, status=1)["error"]
    assert "No trial gave the right answer" in error["cause"]


def test_answers_that_show_nothing_lift_no_mean(gate):
    for number in range(100):
        save(f"zeros{number}", 0 * RANDOM, 0 * RANDOM, first=np.zeros((0, 4)))
    assert "nothing to judge" in gate(status=2)["error"]["cause"]
    save("ruined", RANDOM, RANDOM / 2)
    report = gate(status=1)["dataset"]
    assert report["value"] == pytest.approx(0.8) and report["blank_samples"] == 100
    save("unknown", RANDOM, RANDOM, first=[[1], [np.nan]])
    assert "set/unknown.npz: even in plain fp32, row 1 of output 0" in gate(status=2)["error"]["cause"]


def test_top1_judges_every_output_and_guesses_no_axis(gate):
    exact = np.zeros((1, 2, 20, 20))
    exact[:, 0] = 1 + np.arange(20)
    rough = exact.copy()
    exact[0, 1, :8, 0] = 3  # all that is not background
    save("0", exact, rough, first=[[1, 2, 3]])
    error = gate("--metric=top1", status=2)["error"]
    assert "output 1 has the shape 1x2x20x20" in error["cause"] and "--class-axis" in error["next_step"]
    report = gate("--metric=top1", "--class-axis=1", status=1)["dataset"]
    assert [each["value"] for each in report["outputs"]] == [1, 0]
    assert gate("--metric=top1", "--class-axis=-1,none", status=1)["dataset"]["value"] == 0.5  # one channel of two


def test_no_sample_is_left_out_in_silence(gate):
    save("a", RANDOM, RANDOM)
    save("../night/b", RANDOM, -RANDOM)
    for link, target in {"set/linked": "../night", "set/again": "../night", "night/loop": "../set"}.items():
        Path(link).symlink_to(target)
    Path("set/model.pt").write_text("no sample")
    assert [each["sample"] for each in gate(status=1)["dataset"]["worst"]] == ["again/b.npz", "a.npz"]
    np.save("array.npy", RANDOM)
    for name, make in {
        "unmounted": lambda path: path.symlink_to("absent"),
        "circle": lambda path: path.symlink_to("circle"),
        "array.dat": lambda path: path.hardlink_to("array.npy"),
        "c.npy.gz": lambda path: path.write_bytes(gzip.compress(b"")),
        "a2.pt": lambda path: torch.save(torch.ones(1), path),
    }.items():
        make(Path("set", name))
        assert f"set/{name}" in gate(status=2)["error"]["cause"]
        Path("set", name).unlink()


def test_a_model_is_not_held_against_itself(gate, torchrun):
    save("0", RANDOM, RANDOM)
    assert "with itself" in gate("--precision=fp32", "--optimize=none", status=2)["error"]["cause"]
    assert gate("--precision=fp32")["dataset"]["passed"]
    models.scripted(torch.ao.quantization.quantize_dynamic(Forgetful().eval()), "m.pt")
    assert "saved quantised" in gate("--precision=fp32", "--rewrites=freeze", status=2)["error"]["cause"]


def test_labels_that_change_count_in_the_first_calls_error(native_sdk, tmp_path):
    class Labels(Forgetful):
        def forward(self, x):
            return self.pick(x)[:, 0] > 0

    x = np.zeros((4, 32), np.float32)
    x[:, 0], x[0, 1] = 1e12, 1
    with Runner(models.scripted(Labels().eval(), tmp_path / "m.pt"), native_sdk, precision="int8") as runner:
        runner.run(x)
        assert runner.describe()["optimization"]["relative_error"] == 0.25
