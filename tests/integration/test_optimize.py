"""`torchpkg optimize`, and its plans in all that takes a model."""

import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils._pytree import tree_map_only

from support import layers, models, plans
from support.commands import DIGIT, SCRIPTS, run, torchpkg, torchpkg_json
from torchpkg import InputError, Runner, optimize
from torchpkg.runner.answers import agreement
from torchpkg.system.cpus import cpu_named


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def as_plan(served, path, **options):
    """Leaves the plan open, and gives the report."""
    saving = {name: options.pop(name) for name in ("input", "features") if name in options}
    served.open(path, **options)
    report = served.request("save-plan", plan=path.with_suffix(".plan"), **saving)
    served.open(path.with_suffix(".plan"))
    return report


def follows(served, model, *arguments, **keywords):
    expected = model(*tree_map_only(np.ndarray, torch.tensor, arguments), **keywords)
    verdict = agreement(served.run(*arguments, **keywords), tree_map_only(torch.Tensor, torch.Tensor.numpy, expected))
    assert verdict.agrees, verdict.detail


def test_a_plan_has_every_method_the_state_and_any_shape(served, tmp_path):
    model = plans.every_layer()
    report = as_plan(served, models.scripted(model, tmp_path / "m.pt"), input=["1x3x24x24", "1x5"])
    assert report["standalone"] and report["has_state"] and list(report["methods"]) == ["forward", "reset"]
    follows(served, model, *plans.arguments_of_every_layer())
    follows(served, model, *plans.arguments_of_every_layer(3, 14, 2), rounds=0)
    served.request("bench", iterations=2, warmup=1)  # which leaves the state
    follows(served, model, *plans.arguments_of_every_layer(2, 50, 9), 3)
    assert served.run(method="reset") == model.reset() == 3
    follows(served, model, *plans.arguments_of_every_layer())


def test_an_exported_plan_keeps_its_conditions(served, tmp_path):
    model, length = models.Transformer().eval(), {1: torch.export.Dim("length", max=40)}
    path = models.save(model, tmp_path / "m.pt2", *models.tokens(), dynamic_shapes=(length, length))
    assert as_plan(served, path)["standalone"]
    ids, mask = models.arrays(models.tokens(length=7))
    follows(served, model, ids, mask)
    for arguments, cause in [
        (models.arrays(models.tokens(length=41)), "at most 40"),
        ((ids, mask[:, :5]), "exported for 7"),
        ((ids.astype(np.float32), mask), "int64 with 2 dimensions"),
        ((ids + 50, mask), "out of range for a size of 50"),
        ((ids, 1), "'mask' is not a Tensor"),
        ((ids,), "'mask' is missing"),
    ]:
        with pytest.raises(InputError, match=cause):
            served.run(*arguments)


@pytest.mark.parametrize("precision", ["fp16", "bf16", "int8"])
def test_a_plan_from_here_gives_on_each_arm_cpu_what_the_model_does_there(native, arm_as, tmp_path, precision):
    model = nn.Sequential(nn.Conv2d(5, 19, 3), nn.ReLU(), nn.Flatten(), nn.Linear(19 * 4, 70)).eval()
    x = torch.randn(3, 5, 4, 4)
    path = models.traced(model, (x,), tmp_path / "m.pt")
    as_plan(native, path, precision=precision, features="asimd,asimddp,asimdhp")
    infinite = x.numpy().copy()
    infinite[0, 0, 0, 0] = np.inf
    for there in (native, arm_as("cortex-a53"), arm_as("neoverse-n1"), arm_as("neoverse-v1")):
        there.open(path, precision=precision)
        expected = there.run(x.numpy()), there.run(infinite)
        kernels = [layer["kernel"] for layer in there.optimization()["layers"]]
        there.open(path.with_suffix(".plan"))
        report = there.request("run")
        assert report["example"]["passed"] and report["settings"]["precision"] == precision
        assert [
            layer["kernel"] for layer in report["optimization"]["layers"] if layer["kernel"] != "general"
        ] == kernels
        np.testing.assert_allclose((there.run(x.numpy()), there.run(infinite)), expected, atol=2e-3)


@pytest.mark.parametrize(
    ("cpu", "precision", "panel_columns", "interleave"),
    [
        ("graviton3", "fp32", 16, 1),
        ("graviton3", "int8", 16, 8),
        ("a64fx", "fp32", 64, 1),
        ("a64fx", "fp16", 64, 2),
        ("kunpeng920f", "bf16", 64, 2),
        ("kunpeng920f", "int8", 64, 4),
    ],
)
def test_weights_are_laid_out_for_the_kernel_of_that_cpu(native, tmp_path, cpu, precision, panel_columns, interleave):
    path = models.traced(nn.Conv2d(9, 70, 3).eval(), (torch.randn(1, 9, 4, 4),), tmp_path / "m.pt")
    as_plan(native, path, precision=precision, features=",".join(cpu_named(cpu).kernel_features))
    (weights,) = plans.PlanFile.read(path.with_suffix(".plan")).index["weights"]
    assert (weights["panel_columns"], weights["interleave"]) == (panel_columns, interleave)
    assert native.request("run")["example"]["passed"]


SCRIPTS_OF_GENERAL_STEPS = {
    "sizes": """
def forward(self, x, n: int = 3):
    h, w = x.size(-2) // 2, (x.size(-1) * 3 + n) % 4 + 1
    scale = float(h) ** -0.5 if w > 2 and not h == 1 else -abs(1 / w)
    return x[..., -h:, 1::2] * scale + int(x.sum() > 0) + max(h, w) - min(0.5, scale), x.shape[1:] + [x.dim(), len(x)]
""",
    "new tensors": """
def forward(self, x):
    n = x.size(-1)
    mask = torch.ones(n, n, dtype=torch.bool).tril(-1) | (torch.eye(n) > 0)
    grid = torch.meshgrid([torch.arange(n), torch.arange(1, 2 * n, 2)], indexing="xy")
    line = torch.linspace(-1.0, 2.0, n) + torch.full([n], 0.25) + x.new_zeros([n]) + torch.arange(0.0, n / 2, 0.5)
    sevens = torch.full_like(x, 7, dtype=torch.int16)
    return mask, grid, line, torch.tensor([[n, 2], [3, 4]]), sevens, torch.zeros([n, 0])
""",
    "containers": """
def forward(self, x, names: List[str] = ["a", "b"], extra: Optional[Tensor] = None):
    parts, found = torch.jit.annotate(List[Tensor], []), {"all": x}
    for row in x.unbind(0):
        parts.append(row if extra is None else row + extra)
    parts += parts[1:]
    parts[0] = parts[-1] * 2
    for number, name in enumerate(names):
        found["{}-{}".format(name, number)] = parts[number]
    if "a-0" not in found:
        raise ValueError("no a")
    return torch.stack(parts), found
""",
    "writes": """
def forward(self, x):
    with torch.no_grad():
        y = x.clone()
        y[:, 1:] += x[:, :-1]
        y[y > 1] = 0.5
        y.view(-1)[0].fill_(3)
        y.transpose(0, 1)[0].clamp_(-0.1, 0.1)
        x.sub_(y)
    return y, x
""",
}


@pytest.mark.parametrize("name", SCRIPTS_OF_GENERAL_STEPS)
def test_what_lies_between_layers_needs_no_libtorch(served, tmp_path, name):
    path = models.from_source(SCRIPTS_OF_GENERAL_STEPS[name], tmp_path / "m.pt")
    assert as_plan(served, path, input="2x4x6")["obstacles"] == []
    for shape in [(2, 4, 6), (3, 7, 5)]:
        x = torch.randn(shape).numpy()
        given = x.copy()
        follows(served, torch.jit.load(path), given)
        assert np.array_equal(given, x)


@pytest.mark.parametrize("name", layers.KINDS)
def test_each_kind_of_layer_is_saved(native, tmp_path, name):
    kind = layers.KINDS[name]
    model, calls = kind.make().eval(), [torch.randn(shape) for shape in kind.shapes]
    path = (
        models.scripted(model, tmp_path / "m.pt")
        if kind.scripted
        else models.traced(model, calls[0], tmp_path / "m.pt")
    )
    report = as_plan(native, path, input="x".join(map(str, kind.shapes[0])))
    assert report["standalone"] == (name != "packed sequences"), report["obstacles"]
    assert kind.served <= {layer["operation"] for layer in report["optimization"]["layers"]}
    for x in calls:
        follows(native, model, x.numpy())


def spectrum(x, first, second):
    return second((torch.fft.rfft(first(x)) * 2).abs())


def test_what_no_step_covers_is_left_to_libtorch_and_costs_only_itself(served, tmp_path):
    model = layers.Function(spectrum, nn.Linear(6, 8), nn.Linear(5, 3)).eval()
    path = models.traced(model, torch.randn(2, 6), tmp_path / "m.pt")
    report = as_plan(served, path)
    assert (report["standalone"], report["carries_model"]) == (False, False)
    assert report["obstacles"] == ["aten::abs", "aten::fft_rfft", "aten::mul"]  # the first and last for their type
    path.unlink()
    follows(served, model, torch.randn(7, 6).numpy())
    assert [layer["operation"] for layer in served.optimization()["layers"]] == ["packed_linear"] * 2


class Differentiating(nn.Module):
    def __init__(self):
        super().__init__()
        self.calls = 0

    def forward(self, x):
        self.calls += 1
        return torch.autograd.grad([(x.requires_grad_() ** 2).sum() * self.calls], [x])[0]


def test_a_model_that_has_no_steps_is_carried_whole(native, tmp_path):
    path, x = models.scripted(Differentiating().eval(), tmp_path / "m.pt"), np.float32([1, 2])
    report = as_plan(native, path, input=2)
    assert report["carries_model"] and "differentiates" in report["obstacles"][-1]
    path.unlink()
    assert native.request("run-and-bench", iterations=2)["example"]["passed"]
    assert [native.run(x).tolist() for _ in range(2)] == [[2, 4], [4, 8]]


def test_a_type_that_a_standalone_plan_lacks_is_refused(native, tmp_path):
    as_plan(native, models.from_source("def forward(self, x):\n    return x.exp()", tmp_path / "m.pt"), input=2)
    with pytest.raises(InputError, match="exp needs libtorch"):
        native.run(np.ones(2, np.complex64))


@pytest.fixture(scope="module")
def digit_plan(native_sdk, tmp_path_factory):
    path = tmp_path_factory.mktemp("digit") / "digit 计划.plan"
    printed = torchpkg(
        "optimize", DIGIT / "digit.pt", "--sdk", native_sdk, "--standalone", "--precision=int8", "-o", path
    )
    assert "int8_linear" in printed.stdout and "yes: it needs no libtorch" in printed.stdout
    return path


def test_the_same_inputs_give_the_same_bytes(native_sdk, digit_plan, tmp_path):
    optimize(DIGIT / "digit.pt", tmp_path / "again.plan", native_sdk, precision="int8")
    assert (tmp_path / "again.plan").read_bytes() == digit_plan.read_bytes()


def test_the_command_runs_measures_and_gates_a_plan_without_loading_libtorch(torchrun, native_sdk, digit_plan):
    loaded = run(native_sdk.path / "bin/torchrun-cpp", digit_plan, env={"LD_DEBUG": "files"}).stderr
    assert "libtorchpkg_runtime.so" in loaded and "libtorch_cpu" not in loaded
    first = torchrun(digit_plan, "--bench", "--iterations=50", "--profile", "--output=out", "--threads=1")
    assert first["example"]["passed"] and first["profile"]["operators"][0]["name"].startswith("torchrun::")
    Path("first.json").write_text(json.dumps(first))
    gates = ["--expect=out", "--baseline=first.json", "--max-regression=10000"]
    assert torchrun(digit_plan, "--bench", "--iterations=50", "--threads=1", *gates)["baseline"]["passed"]
    assert torchrun(digit_plan, "--input=5x1x8x8")["outputs"][0]["shape"] == [5, 10]
    for option in ("--precision=fp32", "--optimize=none", "--rewrites=winograd"):
        assert "is a plan in int8" in torchrun(digit_plan, option, status=2)["error"]["cause"]


def test_a_data_set_judges_a_plan_against_its_model(torchrun, digit_plan):
    Path("samples").mkdir()
    np.save("samples/a.npy", np.load(DIGIT / "held_out.npz")["images"][:20, None] / 16)
    assert "--reference" in torchrun(digit_plan, "--dataset=samples", status=2)["error"]["next_step"]
    judged = [digit_plan, "--dataset=samples", "--reference", DIGIT / "digit.pt"]
    assert torchrun(*judged, "--metric=top1", "--at-least=1")["dataset"]["passed"]
    assert not torchrun(*judged, "--at-least=1", status=1)["dataset"]["passed"]


def test_compare_takes_a_plan_and_tune_and_estimate_want_its_model(native_sdk, digit_plan):
    assert torchpkg_json("compare", digit_plan, native_sdk, native_sdk, "--round-seconds=0.001")["outputs_agree"]
    for command in (["tune"], ["estimate", "--chip=pi4"]):
        assert "the model that it was made from" in torchpkg(*command, digit_plan, "--sdk", native_sdk, status=2).stderr


def test_python_runs_a_plan_in_its_own_process_beside_torch_and_from_many_threads(native_sdk):
    runner = Runner(plans.SAMPLES / "format-1-fp32.plan", native_sdk)
    arguments = plans.arguments_of_every_layer()
    with ThreadPoolExecutor(4) as pool:
        counts = sorted(pool.map(lambda _: runner.run(*arguments)[1][1], range(40)))
    assert runner.why_isolated is None and counts == list(range(1, 41))


def test_a_failed_or_killed_command_leaves_the_earlier_file(native_sdk, tmp_path):
    model = layers.Function(spectrum, nn.Linear(3000, 3000), nn.Linear(1501, 3)).eval()
    path, output = models.traced(model, torch.randn(1, 3000), tmp_path / "m.pt"), tmp_path / "out" / "m.plan"
    output.parent.mkdir()
    output.write_text("earlier")
    os.link(output, tmp_path / "other name")
    command = ["optimize", path, "--sdk", native_sdk, "-o", output]
    error = torchpkg_json(*command, "--standalone", status=1)["error"]
    assert error["code"] == "needs_libtorch" and "aten::fft_rfft" in error["cause"]
    assert "one of the inputs" in torchpkg(*command, "-o", path, status=2).stderr
    assert os.listdir(output.parent) == ["m.plan"]
    with subprocess.Popen([SCRIPTS / "torchpkg", *command], stderr=subprocess.DEVNULL, start_new_session=True) as child:
        while not list(output.parent.glob("*/content")):
            assert child.poll() is None
            time.sleep(0.002)
        os.killpg(child.pid, signal.SIGKILL)
    assert output.read_text() == "earlier"
    torchpkg(*command)
    assert os.listdir(output.parent) == ["m.plan"] and (tmp_path / "other name").read_text() == "earlier"
