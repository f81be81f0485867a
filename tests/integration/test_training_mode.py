"""Files that were saved in training mode, and those that only look so."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F

from support import models
from support.layers import Function
from torchpkg import InputError, Runner, RunnerWarning

X = torch.randn(5, 6, 16, generator=torch.Generator().manual_seed(0)) * 3 + 2


class StochasticDepth(nn.Module):
    def forward(self, x):
        return x * x.new_empty(x.size(0), 1, 1).bernoulli_(0.5).div_(0.5) if self.training else x


class Noisy(nn.Module):
    def forward(self, x):
        return x + torch.randn_like(x) if self.training else x


class AlwaysNormalising(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("statistics", torch.ones(2, 6))

    def forward(self, x):
        return F.batch_norm(x, self.statistics[0].clone(), self.statistics[1].clone(), training=True)


TRAINED = {
    "attention": lambda: nn.TransformerEncoderLayer(16, 4, 32, dropout=0.3, batch_first=True),
    "recurrent": lambda: Function(lambda x, layer: layer(x)[0], nn.GRU(16, 8, 2, dropout=0.5)),
    "instance norm": lambda: nn.InstanceNorm1d(6, track_running_stats=True, momentum=0.0),
    "batch norm": lambda: nn.Sequential(nn.Linear(16, 4), nn.BatchNorm1d(6, momentum=0.0)),
    "dropouts": lambda: nn.Sequential(nn.Dropout1d(), nn.AlphaDropout(), nn.RReLU(), StochasticDepth()),
}


def decomposed(model, path):
    torch.export.save(torch.export.export(model, (X,)).run_decompositions(), path)
    return path


def traced_then_evaluated(model, path):
    torch.jit.trace(model, X, check_trace=False).eval().save(path)
    return path


SAVERS = {
    "traced": lambda model, path: models.traced(model, X, path),
    "scripted": models.scripted,
    "exported": lambda model, path: models.save(model, path, X),
    "decomposed": decomposed,
    "traced, then eval()": traced_then_evaluated,
}


def check(served, path, expected, **options):
    served.open(path, **options)
    for _ in range(2):
        np.testing.assert_allclose(served.run(X.numpy()), expected, atol=1e-5)
    return served.request("describe")


def check_refusal(served, path):
    with pytest.raises(InputError, match=r"--mode eval.*--mode saved") as refused:
        served.open(path)
    assert refused.value.code == "training_mode"


@pytest.mark.parametrize("how", SAVERS)
def test_the_user_says_which_mode_was_meant(served, tmp_path, how):
    model = TRAINED["batch norm"]()
    path = SAVERS[how](model, tmp_path / "m.pt2")
    check_refusal(served, path)
    assert check(served, path, models.answer(model, [X]), mode="saved")["warnings"] == []
    check(served, path, models.answer(model.eval(), [X]), mode="eval")


@pytest.mark.parametrize("how", ["traced", "exported"])
@pytest.mark.parametrize("kind", TRAINED)
def test_training_is_undone_wherever_it_was_recorded(served, tmp_path, kind, how):
    model = TRAINED[kind]()
    path = SAVERS[how](model, tmp_path / "m.pt2")
    check_refusal(served, path)
    report = check(served, path, models.answer(model.eval(), [X]), mode="eval")
    assert [warning["code"] for warning in report["warnings"]] == [f"{how}_in_training"]
    assert report["optimization"]["dropped"] == []


@pytest.mark.parametrize("how", ["traced", "scripted", "exported"])
def test_dropout_in_one_submodule_goes_on_dropping(served, tmp_path, how):
    model = nn.Sequential(nn.Linear(16, 16), nn.Dropout()).eval()
    model[1].train()
    check_refusal(served, path := SAVERS[how](model, tmp_path / "m.pt2"))
    served.open(path, mode="saved")
    assert len({served.run(X.numpy()).tobytes() for _ in range(3)}) == 3


@pytest.mark.parametrize("how", SAVERS)
def test_a_mode_that_changes_no_answer_needs_no_flag(served, tmp_path, how):
    model = nn.Sequential(nn.Linear(16, 4), nn.Dropout(0.0), nn.InstanceNorm1d(6), nn.GroupNorm(2, 6))
    assert check(served, SAVERS[how](model, tmp_path / "m.pt2"), models.answer(model, [X]))["warnings"] == []


@pytest.mark.parametrize("how", ["traced", "scripted", "exported"])
def test_code_that_always_trains_runs_as_it_was_written(served, tmp_path, how):
    model = nn.Sequential(nn.Dropout(), AlwaysNormalising()).eval()
    check(served, SAVERS[how](model, tmp_path / "m.pt2"), models.answer(model, [X]))


def test_only_a_script_can_leave_a_branch_of_its_own(served, tmp_path):
    check_refusal(served, models.scripted(Noisy(), tmp_path / "script.pt"))
    check(served, tmp_path / "script.pt", X, mode="eval")
    check_refusal(served, models.traced(Noisy(), X, tmp_path / "trace.pt"))
    with pytest.raises(InputError, match="cannot undo its aten::randn_like"):
        served.open(tmp_path / "trace.pt", mode="eval")


def test_the_command_and_python_take_the_mode(torchrun, native_sdk, tmp_path):
    path = models.traced(nn.Dropout(), X, tmp_path / "m.pt")
    assert torchrun(path, status=2)["error"]["code"] == "training_mode"
    assert torchrun(path, "--mode=saved")["settings"]["mode"] == "saved"
    with pytest.warns(RunnerWarning, match="traced in training mode") as caught:
        runner = Runner(path, native_sdk, mode="eval")
        np.testing.assert_array_equal(runner.run(X.numpy()), X)
    assert [(each.message.code, each.filename) for each in caught] == [("traced_in_training", __file__)]
