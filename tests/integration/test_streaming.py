"""Models that carry state, have several methods, or differentiate."""

import sys
import zipfile

import numpy as np
import pytest
import torch
from torch import nn

from support import models
from support.callers import built_against
from support.commands import run
from torchpkg import InputError, Runner
from torchpkg.runner.answers import agreement
from torchpkg.sdk.launch import launcher_for


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("total", torch.zeros(1))

    def forward(self, x):
        return self.total.add_(x)

    @torch.jit.export
    def reset(self, to: float = 0.0) -> None:
        self.total.fill_(to)

    @torch.jit.export
    def peek(self):
        return self.total


class Causal(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.conv, self.past = nn.Conv1d(channels, 16, 3), torch.zeros(1, channels, 2)

    def forward(self, x):
        x = torch.cat([self.past, x], 2)
        self.past = x[:, :, -2:]
        return self.conv(x).relu()


class Listener(nn.Module):
    """Its state lies in tensors, a number, a list and an Optional, of its own and of its parts."""

    memory: tuple[torch.Tensor, torch.Tensor] | None
    heard: list[torch.Tensor]

    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.first, self.second, self.head = Causal(8), Causal(16), nn.Linear(12, 3)
        self.lstm, self.memory, self.heard, self.frames = nn.LSTM(16, 12, batch_first=True), None, [], 0

    def forward(self, x):
        self.frames += 1
        y, memory = self.lstm(self.second(self.first(x)).transpose(1, 2), self.memory)
        self.memory = memory
        self.heard.append(self.head(y[:, -1]))
        return torch.stack(self.heard).mean(0), self.frames

    @torch.jit.export
    def reset(self):
        self.memory, self.frames = None, 0
        self.heard.clear()
        self.first.past, self.second.past = torch.zeros(1, 8, 2), torch.zeros(1, 16, 2)


class Inspected(Listener):
    @torch.jit.export
    def flat(self):
        return self.second.past.view(-1, 2)


class Silenced(Listener):
    @torch.jit.export
    def flat(self):
        self.second.past.transpose(1, 2).flatten()[::2].zero_()  # writes to a copy, unless it is channels-last
        return self.second.past


def follows_python(served, model, calls):
    for method, *arguments in calls:
        with torch.no_grad():
            expected = getattr(model, method)(*arguments)
        expected = torch.utils._pytree.tree_map_only(torch.Tensor, lambda tensor: tensor.numpy().copy(), expected)
        outcome = agreement(served.run(*models.arrays(arguments), method=method), expected)
        assert outcome.agrees, (method, outcome.detail)
    return [layer["operation"] for layer in served.request("describe")["optimization"]["layers"]]


def frames(count):
    return [("forward", torch.randn(1, 8, 5)) for _ in range(count)]


def test_state_of_every_kind_is_carried_and_costs_no_kernel(served, tmp_path):
    served.open(models.scripted(Listener().eval(), tmp_path / "m.pt"))
    operations = follows_python(served, Listener(), [*frames(3), ("reset",), *frames(2), ("reset",), *frames(2)])
    assert operations.count("packed_conv") == 2 and {"lstm", "packed_linear"} <= set(operations)


@pytest.mark.parametrize(("kind", "kept"), [(Inspected, "packed_conv"), (Silenced, "packed_linear")])
def test_another_method_cannot_tell_how_the_state_is_laid_out(served, tmp_path, kind, kept):
    served.open(models.scripted(kind().eval(), tmp_path / "m.pt"))
    assert kept in follows_python(served, kind(), [*frames(2), ("flat",), *frames(1), ("flat",)])


def test_a_nan_in_int8_advances_the_state_once(native_sdk, tmp_path):
    runner = Runner(models.scripted(Listener().eval(), tmp_path / "m.pt"), native_sdk, precision="int8")
    x = np.ones((1, 8, 5), np.float32)
    answers = [runner.run(each) for each in (x, x * np.nan, x)]
    assert [count for _, count in answers] == [1, 2, 3] and np.isnan(answers[1][0]).all()
    assert "int8" in runner.describe()["optimization"]["applied"]


def test_weights_that_a_method_changes_or_that_share_the_state_s_memory_are_not_frozen(served, tmp_path):
    class Adapting(nn.Module):
        def __init__(self):
            super().__init__()
            torch.manual_seed(0)
            self.fixed, self.learnt = nn.Linear(8, 8), nn.Linear(8, 8).requires_grad_(False)
            self.register_buffer("both", torch.zeros(2, 8))
            self.register_buffer("row", self.both[1])
            self.kept = torch.zeros(8)

        def forward(self, x):
            return self.learnt(self.fixed(x)) + self.row + self.kept.add_(1)

        @torch.jit.export
        def learn(self):
            self.learnt.weight.mul_(2)
            self.both.add_(1)
            self.kept = self.fixed.bias.detach() * 2

    served.open(models.scripted(Adapting(), tmp_path / "m.pt"))
    call = ("forward", torch.randn(2, 8))
    assert (
        follows_python(served, Adapting(), [call, ("learn",), call, call, ("learn",), call]).count("packed_linear") == 1
    )


def test_a_second_method_is_rewritten_after_the_first(native_sdk, tmp_path):
    class Codec(nn.Linear):
        @torch.jit.export
        def decode(self, y):
            return y @ self.weight

    model, x = Codec(8, 8), torch.randn(2, 8)
    runner = Runner(models.scripted(model, tmp_path / "m.pt"), native_sdk)
    (tmp_path / "m.pt").unlink()
    for method in ("forward", "decode", "forward"):
        assert agreement(runner.run(x.numpy(), method=method), models.answer(getattr(model, method), [x])).agrees
        assert "packed-linear" in runner.describe(method=method)["optimization"]["applied"]
    assert set(runner.describe()["methods"]) == {"forward", "decode"} and not runner.describe()["has_state"]


@pytest.mark.parametrize("optimize", ["none", "auto"])
def test_measuring_leaves_the_state_alone_and_answers_are_not_the_state(native_sdk, tmp_path, optimize):
    runner, one = Runner(models.scripted(Counter(), tmp_path / "m.pt"), native_sdk, optimize=optimize), np.ones(1, "f4")
    runner.bench(one, iterations=5, streams=2)
    totals = [runner.run(one), runner.run(method="peek")]
    runner.profile(one, iterations=3)
    totals.append(runner.run(one))
    assert runner.run(method="reset", to=7) is None
    assert np.concatenate([*totals, runner.run(one)]).tolist() == [1, 1, 2, 8]
    with pytest.raises(InputError, match="forward, peek, reset") as refused:
        runner.run(method="clear")
    assert refused.value.code == "unknown_method"


def test_concurrent_calls_each_see_a_whole_state(python_without_torch, native_sdk, tmp_path):
    script = """if True:
        import sys, numpy, torchpkg, concurrent.futures as futures
        runner = torchpkg.Runner(sys.argv[1], sys.argv[2])
        assert runner.why_isolated is None
        totals = futures.ThreadPoolExecutor(4).map(lambda _: runner.run(numpy.ones(1, "f4")).item(), range(2000))
        assert sorted(totals) == list(range(1, 2001))"""
    python_without_torch(script, models.scripted(Counter(), tmp_path / "m.pt"), native_sdk)


@pytest.mark.parametrize("saved_as", ["attribute", "constant"])
def test_the_command_shows_saves_and_checks_the_first_answer(torchrun, tmp_path, saved_as):
    total = torch.zeros(1)
    if saved_as == "attribute":
        models.scripted(Counter(), "m.pt")
    else:
        traced = torch.jit.trace(lambda x: total.add_(x).clone(), torch.zeros(1), check_trace=False)
        traced.save("m.pt")
    np.save("one.npy", np.ones(1, np.float32))
    report = torchrun(
        "m.pt", "--input=one.npy", "--expect=one.npy", "--output=out", "--bench", "--profile", "--iterations=4"
    )
    assert report["outputs"][0]["values"] == np.load("out/output_0.npy").tolist() == [1] and report["has_state"]


@pytest.mark.parametrize("language", ["c", "c++"])
@pytest.mark.parametrize("which", ["native_sdk", "arm_sdk"])
def test_from_c_and_cpp(request, tmp_path, which, language):
    sdk = request.getfixturevalue(which)
    program = built_against(sdk, "stream.c", tmp_path, language=language)
    printed = run(*launcher_for(sdk).prefix, program, f"model={models.scripted(Counter(), tmp_path / 'm.pt')}").stdout
    assert printed.split()[-7:] == ["1", "2", "6", "unknown_method", "bad_option", "bad_option", "1"]


def test_a_real_voice_detector(served, tmp_path_factory):
    folder = tmp_path_factory.mktemp("silero")
    run(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder, "silero-vad==6.2.1")
    path = zipfile.ZipFile(next(folder.glob("*.whl"))).extract("silero_vad/data/silero_vad.jit", folder)
    model = torch.jit.load(path)
    served.open(path)
    time = torch.arange(512 * 6) / 16000
    vowel = sum(torch.sin(2 * torch.pi * 140 * harmonic * time * (1 + time)) / harmonic for harmonic in range(1, 9)) / 4
    for _ in range(2):
        for chunk in vowel.view(-1, 1, 512):
            assert served.run(chunk.numpy(), 16000) == pytest.approx(models.answer(model, (chunk, 16000)), abs=1e-4)
        served.run(method="reset_states"), model.reset_states()
    assert {"packed_conv", "lstm"} <= {
        layer["operation"] for layer in served.request("describe")["optimization"]["layers"]
    }
    served.open(path)
    assert served.request("save-plan", plan=folder / "vad.plan", input=["1x512", 16000])["obstacles"] == []
    served.open(folder / "vad.plan")
    for chunk in vowel.view(-1, 1, 512):
        assert served.run(chunk.numpy(), 16000) == pytest.approx(models.answer(model, (chunk, 16000)), abs=1e-4)


class Forces(nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layers = nn.Sequential(nn.Linear(3, 16), nn.SiLU(), nn.Linear(16, 1))

    def forward(self, positions):
        return self.of_marked(positions.requires_grad_(True))

    @torch.jit.export
    def of_marked(self, positions):
        energy = self.energy(positions)
        return energy, torch.autograd.grad([energy], [positions])[0]

    @torch.jit.export
    def energy(self, positions):
        return self.layers(positions).sum()


def test_a_model_differentiates_as_it_does_in_python(served, tmp_path):
    served.open(models.scripted(Forces(), tmp_path / "m.pt"))
    for method in ("energy", "forward", "of_marked", *["forward"] * 3):
        x = torch.randn(5, 3)
        expected = [each.detach().numpy() for each in Forces()(x.clone())]
        assert agreement(
            served.run(x.numpy(), method=method), expected[0] if method == "energy" else tuple(expected)
        ).agrees
    assert (
        "differentiates"
        in served.request("bench", input="5x3", iterations=2, warmup=0, streams=2)["optimization"]["dropped"][0][
            "reason"
        ]
    )
    assert "packed-linear" in served.request("describe", method="energy")["optimization"]["applied"]
