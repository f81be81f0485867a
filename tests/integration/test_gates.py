"""--baseline and --dataset. No test depends on how long a call takes: the baselines are far off, or very noisy."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from support import models
from support.commands import DIGIT, ROOT, SCRIPTS, run, torchpkg_json
from torchpkg import Runner
from torchpkg.sdk.launch import runs_natively

MODEL = DIGIT / "digit.pt"
BENCH = (MODEL, "--bench", "--warmup=1", "--iterations=20", "--threads=1")
FIRST_REPORT = ROOT / "tests/data/first-report.json"


def baseline(p50, encoding="utf-8", of=None, **changes):
    report = (of or json.loads(FIRST_REPORT.read_text())) | {"spread": 0.01, "drift": 0, "iterations": 100} | changes
    report["latency_ms"] = {"p50": p50}
    Path("saved.json").write_text(json.dumps(report, indent=2), encoding=encoding, newline="\r\n")
    return "--baseline=saved.json"


def codes(report):
    return {warning["code"] for warning in report["warnings"] if warning["code"].startswith("baseline")}


def digits(folder, count):
    images = np.load(DIGIT / "held_out.npz")["images"][:count, None, None].astype(np.float32) / 16
    Path(folder).mkdir()
    for number, image in enumerate(images):
        np.save(f"{folder}/{number:03}.npy", image)
    return images


def test_a_slower_median_fails_and_a_faster_one_passes(torchrun):
    cpu = torchrun(*BENCH, baseline(1e-6))["cpu"]
    slower = torchrun(*BENCH, baseline(1e-6, "utf-8-sig", cpu=cpu), "--max-regression=5%", status=1)
    assert slower["baseline"]["change_percent"] == pytest.approx(100 * (slower["latency_ms"]["p50"] / 1e-6 - 1))
    assert slower["baseline"]["same_work"] and not slower["baseline"]["passed"]
    first = json.loads(FIRST_REPORT.read_text()) | {"cpu": cpu, "latency_ms": {"p50": 1e6}}
    Path("first.json").write_text(json.dumps(first))
    assert torchrun(*BENCH, "--baseline=first.json", "--max-regression=0")["baseline"]["passed"]


@pytest.mark.parametrize("bench", [BENCH, ("--gemm=8", "--warmup=1", "--duration=0.01")], ids=["model", "gemm"])
def test_a_gate_that_noise_leaves_undecided_measures_more_and_does_not_pass(torchrun, bench):
    report = torchrun(*bench, baseline(1e3, of=torchrun(*bench), spread=1e300), "--max-regression=5", status=1)
    assert report["baseline"]["undecided"] and codes(report) == {"baseline_undecided"}
    assert report["baseline"]["measurements"] == 2 and ("gflops" in report or report["iterations"] > 20)


def test_a_baseline_of_other_work_is_no_pass(torchrun):
    same = torchrun(*BENCH)
    settings = {"method": "encode", "mode": "saved", "device": "npu", "precision": "int8", "optimize": "none"}
    other = {"cpu": {"name": "Z80"}, "threads": 2, "streams": 2, "settings": same["settings"] | settings}
    report = torchrun(*BENCH, baseline(1e6, of=same, **other), "--max-regression=5", status=1)
    differences = [each["message"] for each in report["warnings"] if each["message"].startswith("The baseline's")]
    assert len(differences) == len(settings) + 3 and not report["baseline"]["same_work"]
    for changes, code in [
        ({"inputs": ["2x1x8x8:float32"]}, "baseline_inputs"),
        ({"inputs": None}, "baseline_inputs"),
        ({"model": "detector.pt", "outputs": [{"shape": [100, 4]}]}, "baseline_model"),
    ]:
        report = torchrun(*BENCH, baseline(1e6, of=same, **changes), "--max-regression=5", status=1)
        assert codes(report) == {code, "baseline_other_work"}


def test_a_new_version_of_the_model_or_the_sdk_is_judged(torchrun):
    saved = baseline(1e6, of=torchrun(*BENCH), sdk={"torch_version": "2.5.1"})
    retrained = torch.jit.load(MODEL)
    next(retrained.parameters()).data.add_(1)
    retrained.save("digit-2.pt")
    assert codes(torchrun("digit-2.pt", *BENCH[1:], "--input=1x1x8x8", saved, "--max-regression=5")) == {
        "baseline_model"
    }


def test_a_baseline_that_is_no_real_measurement_is_refused(torchrun):
    def cause(*arguments):
        return torchrun(*arguments, status=2)["error"]["cause"]

    assert "under an emulator" in cause(*BENCH, baseline(1, emulated=True))
    assert "not UTF-8" in cause(*BENCH, baseline(1, "utf-16"))
    for content in ("[]", '{"latency_ms": {"p50": "1"}}', '{"latency_ms": 3}', '{"error": {}}'):
        Path("saved.json").write_text(content)
        assert "not a report of --bench" in cause(*BENCH, "--baseline=saved.json")
    assert "compares a measurement" in cause(MODEL, baseline(1))
    assert "needs a time" in cause(*BENCH, "--max-regression=5")
    assert "the other --gemm" in cause("--gemm=8", "--iterations=5", baseline(1))


def test_the_metrics_are_numpys(torchrun, native_sdk):
    images = digits("set", 24)
    plain, lower = Runner(MODEL, native_sdk, optimize="none"), Runner(MODEL, native_sdk, precision="int8")
    exact, rough = (np.concatenate([each.run(x) for x in images]).astype(float) for each in (plain, lower))
    cosines = (exact * rough).sum(1) / np.linalg.norm(exact, axis=1) / np.linalg.norm(rough, axis=1)
    report = torchrun(MODEL, "--dataset=set", "--precision=int8", "--metric=cosine", "--at-least=1", status=1)[
        "dataset"
    ]
    assert report["samples"] == 24 and 1 - report["value"] == pytest.approx(1 - cosines.mean(), rel=1e-3)
    assert [each["sample"] for each in report["worst"]] == [f"{n:03}.npy" for n in np.argsort(cosines)[:10]]
    errors = np.linalg.norm(exact - rough, axis=1) / np.linalg.norm(exact, axis=1)
    assert report["max_relative_error"] == pytest.approx(errors.max(), rel=1e-3)


def test_top1_counts_the_rows_whose_class_changes(torchrun):
    layer = nn.Linear(16, 2, bias=False).requires_grad_(False)
    layer.weight.zero_()[0, 0] = layer.weight[1, 1] = 1
    models.scripted(layer, "pick.pt")
    Path("set").mkdir()
    np.save("set/clear.npy", np.pad(np.float32([[1, 2], [2, 1], [1, 3]]), ((0, 0), (0, 14))))
    np.save("set/close.npy", np.pad(np.float32([[1, 1.001]]), ((0, 0), (0, 14))))  # a tie in bf16
    gate = ("pick.pt", "--dataset=set", "--metric=top1", "--at-least=0.9")
    report = torchrun(*gate, "--precision=bf16", status=1)["dataset"]
    assert report["value"] == 0.75 and report["worst"][0]["sample"] == "close.npy"
    assert torchrun(*gate)["dataset"]["value"] == 1


def test_samples_as_users_save_them_give_the_same_answer(torchrun):
    models.from_source("def forward(self, x: Tensor, y: Tensor, times: int = 2):\n  return (x - y) * times", "m.pt")
    x, y = np.arange(600, dtype=np.float32).reshape(20, 30), np.ones((20, 30), np.float32)
    ways = {
        "a.npz": lambda file: np.savez(file, x, y),
        "b.NPZ": lambda file: np.savez_compressed(file, y=y, x=np.asfortranarray(x), times=2),
        "mixed.npz": lambda file: np.savez(file, x, y=y),
        "deeper/c.npz": lambda file: np.savez_compressed(file, second=x.astype(">f4"), first=y),
    }
    for number, (name, save) in enumerate(ways.items()):
        path = Path(f"set{number}", name)
        path.parent.mkdir(parents=True)
        with path.open("wb") as file:
            save(file)
        for stray in ("._a.npz", "labels.csv"):
            (path.parent / stray).write_text("not a sample")
        report = torchrun("m.pt", f"--dataset=set{number}/", "--output=out")
        assert [each["sample"] for each in report["dataset"]["worst"]] == [name]
        np.testing.assert_array_equal(np.load("out/output_0.npy"), 2 * (x - y))


def test_numpys_usual_float64_takes_the_type_that_the_model_was_traced_with(torchrun):
    image = digits("single", 1)[0]
    Path("double").mkdir()
    np.save("double/000.npy", image.astype(np.float64))
    assert torchrun(MODEL, "--dataset=double")["outputs"] == torchrun(MODEL, "--dataset=single")["outputs"]


def test_every_sample_meets_the_state_as_it_was_saved(torchrun):
    class Counting(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("calls", torch.zeros(1))

        def forward(self, x):
            self.calls += 1
            return x.sum() * 0 + self.calls

    digits("set", 3)
    report = torchrun(models.scripted(Counting(), "m.pt"), "--dataset=set")
    assert report["outputs"][0]["values"] == [1] and report["dataset"]["max_relative_error"] == 0


def test_a_bad_sample_is_named(torchrun):
    digits("set", 2)
    image = np.load("set/000.npy")
    np.savez_compressed("whole.npz", np.random.default_rng(0).random((9, 1, 8, 8), np.float32))
    whole = Path("whole.npz").read_bytes()
    for name, save, cause in [
        ("shape.npy", lambda path: np.save(path, image[0, 0]), "The model fails on (8x8"),
        ("cut.npy", lambda path: path.write_bytes(Path("set/000.npy").read_bytes()[:-1]), "cut short"),
        ("label.npz", lambda path: np.savez(path, image, 7), "it has 2 arrays, and the model takes 1"),
        ("flipped.npz", lambda path: path.write_bytes(whole[:900] + b"??" + whole[902:]), "is damaged"),
    ]:
        save(Path("set", name))
        error = torchrun(MODEL, "--dataset=set", status=2)["error"]
        assert f"set/{name}" in error["cause"] and cause in error["cause"]
        Path("set", name).unlink()
    assert "Cannot read the data set" in torchrun(MODEL, "--dataset=absent", status=2)["error"]["cause"]


def test_memory_does_not_grow_with_the_samples(torchrun):
    models.from_source("def forward(self, x: Tensor):\n  return x + 1", "m.pt")
    np.save("x.npy", np.ones(1 << 17, np.float32))
    peaks = []
    for count in (10, 210):  # 100 MB more of inputs, and as much of each answer
        Path(f"set{count}").mkdir()
        for number in range(count):
            Path(f"set{count}/{number}.npy").hardlink_to("x.npy")
        peaks.append(torchrun("m.pt", f"--dataset=set{count}")["dataset"]["peak_memory_mb"])
    assert peaks[1] < peaks[0] + 20


@pytest.fixture
def touchy(torchrun):
    """Layer 1 takes the difference of two large inputs, which int8 cannot tell apart."""
    torch.manual_seed(0)
    model = nn.Sequential(*(nn.Linear(64, 64, bias=False) for _ in range(4))).requires_grad_(False)
    model[0] = nn.Linear(64, 64)
    model[0].bias.data[:2] = 500
    model[1].weight[:, 1] = -model[1].weight[:, 0]
    Path("set").mkdir()
    for number in range(5):
        np.save(f"set/{number}.npy", torch.randn(8, 64).numpy())
    return models.traced(model.eval(), (torch.randn(8, 64),), "touchy.pt")


def test_a_layer_can_be_kept_in_fp32(torchrun, touchy):
    options = (touchy, "--dataset=set", "--precision=int8")
    assert torchrun(*options)["dataset"]["max_relative_error"] > 0.3
    report = torchrun(*options, "--keep-fp32=1")
    assert report["dataset"]["max_relative_error"] < 0.05
    assert [layer["name"] for layer in report["optimization"]["layers"] if "fp32" in layer["kernel"]] == ["1"]
    assert "has no linear" in torchrun(*options, "--keep-fp32=one", status=2)["error"]["cause"]


def test_tune_keeps_the_layer_that_loses_most_in_fp32(native_sdk, touchy):
    options = ["--dataset=set", "--max-error=0.05", "--trials=1", "--trial-seconds=0.01", "--fresh"]
    report = torchpkg_json("tune", touchy, "--sdk", native_sdk, *options)
    assert report["keep_fp32"] == {"int8": ["1"]}
    assert [(trial["config"]["precision"], trial["status"]) for trial in report["trials"]] == [("int8", "ok")]
    Path("set/9.npy").write_text("not an array")
    assert "set/9.npy" in torchpkg_json("tune", touchy, "--sdk", native_sdk, *options, status=2)["error"]["cause"]


def test_on_arm64_a_data_set_runs_on_neon_and_an_emulated_time_is_refused(arm_sdk, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savez_compressed("set/packed.npz", digits("set", 4)[0])
    command = (SCRIPTS / "torchrun-cpp", "--sdk", arm_sdk, MODEL)
    report = json.loads(run(*command, "--dataset=set", "--precision=int8", "--json").stdout)
    assert report["dataset"]["samples"] == 5 and 0.999 < report["dataset"]["value"] < 1
    assert {layer["kernel"] for layer in report["optimization"]["layers"]} & {
        "neon-sdot",
        "neon-smmla",
        "neon-widening",
    }
    if not runs_natively(arm_sdk):
        assert "This run is under an emulator" in run(*command, "--bench", baseline(1), status=2).stderr
