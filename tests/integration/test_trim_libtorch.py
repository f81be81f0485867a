"""`bundle --trim-to` on a PyTorch that is compiled in full.

That is Debian's or, for a Kunpeng 920, the checkout in TORCHPKG_TEST_SOURCE. TORCHPKG_TEST_BUILD_DIR keeps the compile.
"""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
import torch
from torch import nn
from torch.nn import functional as F

from random_models import trial
from random_models.plan import plan_for
from random_models.worker import Worker
from support import exported, models
from support.commands import DIGIT, torchpkg, torchpkg_json
from support.projects import PROGRAMS, built
from torchpkg import BuildSpec, BundleSpec, InputError, Sdk, TorchpkgError, build, bundle, verify
from torchpkg.system.files import hash_files, sha256
from torchpkg.system.seal import damaged_files
from torchpkg.trimming import wanted

pytestmark = pytest.mark.extended

CHECKOUT = os.environ.get("TORCHPKG_TEST_SOURCE")


class Branching(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(6, 6), nn.LayerNorm(6), nn.Dropout(), nn.Tanh())

    def forward(self, x):
        x = self.layers(x) * 2 + 1
        return x.sort()[0].erfinv_().nan_to_num() if x.size(0) > 2 else x

    @torch.jit.export
    def other(self, x):
        return F.pixel_shuffle(x.expand(4, -1, -1), 2)


@pytest.fixture(scope="module")
def build_dir(tmp_path_factory):
    return Path(os.environ.get("TORCHPKG_TEST_BUILD_DIR") or tmp_path_factory.mktemp("compile"))


@pytest.fixture(scope="module")
def sdk(build_dir, tmp_path_factory):
    source = {"source": CHECKOUT, "cpu": "kunpeng920"} if CHECKOUT else {"source": "debian"}
    made = build(BuildSpec(**source, build_dir=build_dir, output=tmp_path_factory.mktemp("sdk") / "sdk"))
    yield made
    assert damaged_files(build_dir) == [] and verify(made).passed


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("trimmed 裁剪")


@pytest.fixture(scope="module")
def trimmed(sdk, folder):
    model = models.scripted(Branching().eval(), folder / "branching.pt")
    options = ["--trim-to", model, "--trim-to", DIGIT / "digit.pt", "--input", "branching.pt=2x6", "--keep", "topk"]
    return Sdk.open(
        torchpkg_json("bundle", "torchrun-cpp", "--sdk", sdk, *options, "-o", folder / "out")["path"], or_bundle=True
    )


def runner(on, *arguments, **options):
    return json.loads(torchpkg("exec", on.path / "bin/torchrun-cpp", *arguments, "--json", **options).stdout)


def test_it_is_small_sound_and_says_what_it_is_for(trimmed, sdk, folder):
    assert sum(path.stat().st_size for path in (trimmed.path / "lib").rglob("*")) < (90e6 if CHECKOUT else 80e6)
    assert verify(trimmed, target="kylin-v10" if CHECKOUT else None).passed
    needless = "onnx|protobuf" if CHECKOUT else "onnx|protobuf|gfortran"  # only Debian's OpenBLAS is linked again
    assert not [name for name in trimmed.manifest.files if re.match(f"lib/lib({needless})", name)]
    record = trimmed.manifest.bundle.trimmed
    assert [(each.name, each.sha256) for each in record.models][1] == ("digit.pt", sha256(DIGIT / "digit.pt"))
    assert record.keep == ("aten::topk",) and "autograd" in record.without
    assert "branching.pt, digit.pt, aten::topk" in torchpkg("info", trimmed).stdout
    for name in record.libraries:
        content = (trimmed.path / name).read_bytes()
        assert len(content) <= (sdk.path / name).stat().st_size and bytes(folder) not in content


@pytest.mark.parametrize(
    "call", [["--input=5x6"], ["--input=5x6", "--optimize=none"], ["--method=other", "--input=3x3"]]
)
def test_branches_and_methods_that_the_check_did_not_take_are_there(trimmed, sdk, folder, tmp_path, call):
    runner(sdk, folder / "branching.pt", *call, "--output", tmp_path / "whole")
    runner(trimmed, folder / "branching.pt", *call, "--expect", tmp_path / "whole", "--rtol=0", "--atol=0")


def test_the_line_in_a_refusal_brings_the_operator_back(trimmed, sdk, folder):
    model = models.from_source("def forward(self, x):\n  return x.kthvalue(2)[0]", folder / "kth.pt")
    error = runner(trimmed, model, "--input=4", status=2)["error"]
    assert error["code"] == "left_out" and error["cause"].endswith("lacks aten::kthvalue.")
    (folder / "digit.pt").symlink_to(DIGIT / "digit.pt")
    line = shlex.split(error["next_step"].split("`")[1])
    torchpkg(*line[1:], cwd=folder, env={"TORCHPKG_SDK": str(sdk.path)})
    runner(Sdk.open(folder / "DIR", or_bundle=True), model, "--input=4")


def test_a_plain_program_gets_the_same_answers_and_the_same_bytes_twice(sdk, trimmed, folder, tmp_path):
    program = built(sdk, PROGRAMS / "plain", tmp_path / "build")
    spec = {"programs": [program], "trim_to": [folder / "branching.pt"], "inputs": ["2x6"]}
    first, second = (bundle(BundleSpec(**spec, output=tmp_path / name)) for name in ("first", "second"))
    assert hash_files(first.path) == hash_files(second.path) and "lib/libtorchrun.so" not in first.manifest.files
    call = [folder / "branching.pt", 5, 6]
    assert (
        torchpkg("exec", first.path / "bin/plain", *call).stdout
        == torchpkg("exec", "--sdk", sdk, program, *call).stdout
    )
    model = models.from_source("def forward(self, x):\n  return x.kthvalue(2)[0]", tmp_path / "kth.pt")
    said = torchpkg("exec", first.path / "bin/plain", model, 4, status=3).stdout
    assert (
        "`torchpkg bundle plain --trim-to branching.pt --input branching.pt=2x6 --keep aten::kthvalue -o DIR`" in said
    )


def model_of(part, folder):
    if part == "autocast":
        return exported.export("autocast", folder)
    if part == "quantised tensors":
        quantised = torch.ao.quantization.quantize_dynamic(nn.Sequential(nn.Linear(4, 3)), {nn.Linear})
        return models.traced(quantised, torch.ones(2, 4), folder / "model.pt")
    body = {
        "autograd": "y = x.detach().requires_grad_()\n  return torch.autograd.grad([y.sin().sum()], [y])[0]",
        "sparse tensors": "return torch.mm(x.to_sparse(), x.t())",
        "nested tensors": "return torch._nested_tensor_from_tensor_list([x, x[:1]]).relu().to_padded_tensor(0.)",
    }[part]
    return models.from_source(f"def forward(self, x):\n  {body}", folder / "model.pt")


@pytest.mark.parametrize("part", ["autograd", "autocast", "quantised tensors", "sparse tensors", "nested tensors"])
def test_a_part_is_refused_by_name_until_a_model_asks_for_it(trimmed, sdk, tmp_path, part):
    model, inputs = model_of(part, tmp_path), [] if part == "autocast" else ["2x4"]
    error = runner(trimmed, model, *(f"--input={each}" for each in inputs), status=2)["error"]
    assert error["code"] == "left_out" and "--keep aten::" in error["next_step"]
    made = bundle(
        BundleSpec(programs=["torchrun-cpp"], sdk=sdk, trim_to=[model], inputs=inputs, output=tmp_path / "out")
    )
    assert part not in made.manifest.bundle.trimmed.without


def test_a_bundle_that_fails_its_models_does_not_replace_the_earlier_one(trimmed, sdk, folder, monkeypatch):
    spec = {"programs": ["torchrun-cpp"], "sdk": sdk, "trim_to": [folder / "branching.pt"], "output": trimmed.path}
    before = hash_files(trimmed.path)
    with pytest.raises(InputError, match=r"--input .*branching.pt=SPEC"):
        bundle(BundleSpec(**spec))
    monkeypatch.setattr("torchpkg.trimming.run.wanted_by", lambda _, *files: wanted.wanted_by([], *files))
    with pytest.raises(TorchpkgError, match=r"fails on the trimmed libtorch.*lacks aten::"):
        bundle(BundleSpec(**spec, inputs=["5x6"]))
    assert hash_files(trimmed.path) == before


def test_random_models_run_if_they_were_trimmed_to_and_else_run_rightly_or_are_refused(sdk, tmp_path):
    own, paths, inputs = range(8), [], []
    with torch.no_grad():
        for plan in map(plan_for, own):
            model, calls = trial.built(plan, tmp_path), plan.calls()
            paths.append(tmp_path / f"{plan.seed}.pt{'2' * bool(plan.exported)}")
            trial.export(model, plan, calls, paths[-1]) if plan.exported else trial.save(
                model, plan, calls[0], paths[-1]
            )
            inputs += [f"{paths[-1]}={'x'.join(map(str, x.shape))}" for x in calls[0]]
    made = bundle(BundleSpec(programs=["torchrun-cpp"], sdk=sdk, trim_to=paths, inputs=inputs, output=tmp_path / "out"))
    with Worker(made.path, "graviton3") as worker:
        tried = trial.Trial(worker)
        assert not list(tried.failures(own)) and "left out of the bundle" not in tried.names("outcome")
        assert not list(tried.failures(range(8, 40)))
    assert {"left out of the bundle", "rewritten"} <= tried.names("outcome")
