"""torchrun-cpp: inputs, outputs, measurements, and models as people save them."""

import enum
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from torch import nn

from support import exported, models
from support.commands import DIGIT, SCRIPTS, in_namespace, run
from support.libraries import defining, make_library

MODEL = DIGIT / "digit.pt"


def codes(report):
    return {warning["code"] for warning in report["warnings"]}


def test_a_traced_model_is_benchmarked_with_no_other_flag(torchrun, native_sdk):
    report = torchrun(MODEL, "--bench")
    latency = report["latency_ms"]
    assert 0 < latency["min"] <= latency["p50"] <= latency["p90"] <= latency["p99"] <= latency["max"]
    assert latency["min"] <= latency["mean"] <= latency["max"]
    assert all(report[key] > 0 for key in ("load_ms", "first_run_ms", "throughput_per_s", "peak_memory_mb", "warmup"))
    assert (report["inputs"], report["emulated"]) == (["1x1x8x8:float32"], False)
    assert report["sdk"]["blas"] == native_sdk.manifest.blas and report["cpu"]["name"]


def test_the_text_report_needs_no_python(native_sdk):
    text = run(
        "env", "-i", native_sdk.path / "bin/torchrun-cpp", MODEL, "--bench", "--iterations=3", "--profile"
    ).stdout
    assert all(word in text for word in ("1x10:float32", "p99", "first run", "Operator", "Rewrites"))


def test_a_threaded_product_runs_as_a_cortex_a72_and_its_time_is_marked_emulated(arm_sdk):
    emulating = [SCRIPTS / "torchpkg", "exec", "--sdk", arm_sdk, "--cpu=cortex-a72", arm_sdk.path / "bin/torchrun-cpp"]
    text = run(*emulating, "--gemm=512", "--threads=2", "--iterations=1", "--warmup=0")
    assert next(line for line in text.stdout.splitlines() if "p50" in line).endswith("(emulated)")
    assert "say nothing of the real CPU" in text.stderr and "OpenBLAS" not in text.stderr


def test_streams_counts_and_placement_are_applied_and_recorded(torchrun):
    cpu = min(os.sched_getaffinity(0))
    report = torchrun(MODEL, "--bench", "--streams=3", "--iterations=4", "--warmup=0", f"--cpus={cpu}")
    assert (report["iterations"], report["threads"], report["cpu"]["allowed"]) == (12, 1, [cpu])
    assert {"no_warmup", "oversubscribed"} <= codes(report)
    assert torchrun(MODEL, env={"OMP_NUM_THREADS": "5"})["threads"] == 5
    assert torchrun(MODEL, "--threads=3", env={"OMP_NUM_THREADS": "5"})["threads"] == 3


def test_a_numa_node_is_taken_or_the_kernels_lack_is_named(torchrun):
    if Path("/sys/devices/system/node/node0").exists():
        assert torchrun(MODEL, "--numa-node=0")["settings"]["numa_node"] == 0
    else:
        assert "no NUMA node 0" in torchrun(MODEL, "--numa-node=0", status=2)["error"]["cause"]


def test_it_runs_without_sysfs_as_on_lambda(arm_sdk):
    script = 'mount -t tmpfs none /sys && exec "$@"'
    command = in_namespace("mount", "sh", "-c", script, "sh", SCRIPTS / "torchrun-cpp", "--sdk", arm_sdk, MODEL)
    assert "argmax" in run(*command, "--threads=3").stdout
    assert "huge pages turned off" in run(*command, "--huge-pages", status=1).stderr


def test_what_a_library_prints_stays_out_of_the_json(torchrun, tmp_path):
    noisy = make_library(tmp_path / "libnoisy.so", '#include <cstdio>\nint shown = puts("libsdma_dk.so not found");')
    assert torchrun(MODEL, "--load-library", noisy.name)["outputs"][0]["shape"] == [1, 10]


def test_a_crash_becomes_a_message(torchrun, tmp_path):
    crashing = make_library(tmp_path / "libcrash.so", "#include <cstdlib>\nint never = (abort(), 0);" + defining("f"))
    assert "crashed" in torchrun(MODEL, "--load-library", crashing, status=1)["error"]["cause"]


def test_what_a_library_throws_as_it_loads_is_shown(native_sdk, tmp_path):
    source = '#include <stdexcept>\nint never = []() noexcept -> int { throw std::runtime_error("twice\\nframe"); }();'
    throwing = make_library(tmp_path / "libthrow.so", source + defining("f"))
    said = run(SCRIPTS / "torchrun-cpp", "--sdk", native_sdk, MODEL, "--load-library", throwing, status=1).stderr
    assert "twice\n" in said and "frame" not in said


def test_the_profile_counts_operators_and_writes_a_chrome_trace(torchrun):
    profile = torchrun(MODEL, "--optimize=none", "--trace=trace.json", "--iterations=3")["profile"]
    calls = {row["name"]: row["calls"] for row in profile["operators"]}
    assert calls["aten::batch_norm"] == 2 and calls["aten::linear"] == 1 and "aten::addmm" not in calls
    assert sum(row["ms"] for row in profile["operators"]) <= profile["total_ms"]
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events].count("aten::linear") == 3
    assert all(event["ph"] == "X" and event["dur"] >= 0 for event in events)


def test_listed_operators_include_those_that_no_call_reaches(torchrun, tmp_path):
    class Branching(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.table = torch.eye(2).to_sparse()

        def forward(self, x):
            return torch.jit.wait(torch.jit.fork(_forked, x)) if x.numel() > 9 else x

        @torch.jit.export
        def other(self, x):
            return x.cumsum(0)

    listed = torchrun(models.scripted(Branching(), tmp_path / "model.pt"), "--list-operators")
    assert {"aten::erfinv", "aten::cumsum", "aten::to_sparse"} <= set(listed["operators"])
    assert "aten::relu" not in listed["operators"] and "outputs" not in listed
    regions = torchrun(exported.export("autocast", tmp_path), "--list-operators")["operators"]
    assert {"aten::linear", "aten::_autocast_to_reduced_precision"} <= set(regions)
    assert "runs nothing" in torchrun("model.pt", "--list-operators", "--bench", status=2)["error"]["cause"]


def _forked(x):
    return x.erfinv()


def test_gemm_reports_the_rate_of_its_median(torchrun):
    report = torchrun("--gemm=100", "--iterations=5")
    assert report["gflops"] == pytest.approx(2 * 100**3 / report["latency_ms"]["p50"] / 1e6)


def test_npy_files_as_numpy_saves_them(torchrun, tmp_path):
    values = np.arange(24).reshape(2, 3, 4)
    given = [values.astype(t) for t in ("f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "?", "c8", ">f4", ">i8")]
    given += [(values * (1 + 2j)).astype(">c16"), np.asfortranarray(values), values.T, np.array(3.5), np.zeros((0, 3))]
    for number, array in enumerate(given):
        with (tmp_path / f"输入 {number}.npy").open("wb") as file:
            np.lib.format.write_array(file, array, version=(1 + number % 3, 0))
    model = models.from_source("def forward(self, xs: List[Tensor]):\n  return xs", tmp_path / "same.pt")
    torchrun(model, *(f"--input=输入 {number}.npy" for number in range(len(given))), "--output=out")
    for number, array in enumerate(given):
        np.testing.assert_array_equal(
            np.load(f"out/output_{number}.npy"), array.astype(array.dtype.newbyteorder("=")), strict=True
        )


def test_scalars_containers_and_another_method(torchrun, tmp_path):
    source = """def score(self, x, pair: Tuple[Tensor, int], sizes: List[int], f: float, b: bool, s: str, o: Optional[Tensor], d: int = 7):
        return {"a": [x * 0 + f], "b": [pair[0]]}, (pair[1] + sizes[1] + d, b, s, o)"""  # noqa: E501
    inputs = [f"--input={spec}" for spec in ("2", "1x3:int32", "10", "1,20", "0.5", "true", "文字", "none")]
    report = torchrun(models.from_source(source, tmp_path / "m.pt"), "--method=score", *inputs, "--output=out")
    assert {each["name"]: each.get("values", each.get("value")) for each in report["outputs"]} == {
        'output[0]["a"][0]': [0.5, 0.5],
        'output[0]["b"][0]': [1, 1, 1],
        "output[1][0]": 37,
        "output[1][1]": True,
        "output[1][2]": "文字",
        "output[1][3]": None,
    }
    assert np.load("out/output_2.npy") == 37


class Mode(enum.Enum):
    FAST = 1
    EXACT = 2


class Typed(nn.Module):
    def forward(
        self,
        named: dict[str, torch.Tensor],
        rows: list[list[int]],
        none: list[torch.Tensor],
        either: int | torch.Tensor,
        z: complex,
        device: torch.device,
        mode: Mode,
        anything: Any,
        text: str,
        last: float = 1.0,
    ):
        return named["a"].size(1), rows[1][0], len(none), either, z, device, mode, anything, text, last

    @torch.jit.export
    def opaque(self, box: "Box"):
        return box.size


@torch.jit.script
class Box:
    def __init__(self, size: int):
        self.size = size


def test_every_type_of_argument_is_given_or_refused_by_name(torchrun):
    models.scripted(Typed(), "m.pt")
    specs = ['{"a": "2x7"}', "[[1], [5, 6]]", "[]", "4", "1-2.5j", "cpu", "EXACT", '["word"]', "last=x", "last=0.5"]
    outputs = torchrun("m.pt", *(f"--input={spec}" for spec in specs))["outputs"]
    shown = [each.get("values", each.get("value")) for each in outputs]
    assert shown == [7, 5, 0, 4, [[1, -2.5]], "cpu", "EXACT", "word", "last=x", 0.5]
    for index, spec, expected in [
        (0, "2x7", "Write one as JSON"),
        (0, "{a: 2x7}", "double quotes"),
        (1, "[" * 70 + "]" * 70, "nested more than 64"),
        (6, "SLOW", "FAST, EXACT"),
        (9, "rows=[]", "given twice"),
    ]:
        error = torchrun("m.pt", *(f"--input={each}" for each in [*specs[:index], spec]), status=2)["error"]
        assert expected in error["cause"] + error["next_step"] and error["code"] == "bad_arguments"
    assert "cannot make the" in torchrun("m.pt", "--method=opaque", "--input=1", status=2)["error"]["cause"]


def test_random_inputs_are_seeded_and_valid_as_token_ids(torchrun, tmp_path):
    for model in (
        models.traced(models.Transformer().eval(), models.tokens(), tmp_path / "traced.pt"),
        models.scripted(models.Transformer().eval(), tmp_path / "scripted.pt"),
    ):
        options = [model, "--optimize=none", "--input=4x200", "--input=4x200:int64"]
        first, again, other = (torchrun(*options, f"--seed={seed}")["outputs"][0] for seed in (1, 1, 2))
        assert first == again != other and first["not_finite"] == 0


def test_expect_compares_with_tolerances(torchrun):
    torchrun(MODEL, "--optimize=none", "--output=plain")
    assert torchrun(MODEL, "--expect=plain")["expect"]["passed"]
    np.save("off.npy", np.load("plain/output_0.npy") + 0.1)
    assert torchrun(MODEL, "--expect=off.npy", status=1)["expect"]["outputs"][0]["max_abs_error"] == pytest.approx(
        0.1, 1e-2
    )
    assert torchrun(MODEL, "--expect=off.npy", "--atol=0.2")["expect"]["passed"]
    np.save("nan.npy", np.full((1, 10), np.nan))
    np.save("flat.npy", np.load("plain/output_0.npy")[0])
    assert not torchrun(MODEL, "--expect=nan.npy", "--atol=1e9", status=1)["expect"]["passed"]
    assert "shape" in torchrun(MODEL, "--expect=flat.npy", status=1)["expect"]["outputs"][0]["detail"]


def gives_pythons_answer(torchrun, path, expected, example, *options):
    np.save("x.npy", example[0].numpy())
    np.save("y.npy", expected)
    return torchrun(path, "--input=x.npy", "--expect=y.npy", *options)


def test_a_model_from_a_gpu_runs_on_the_cpu(torchrun, tmp_path):
    class Positions(nn.Linear):
        def forward(self, x):
            return super().forward(x) + torch.arange(x.size(1), device=x.device)

    def as_if_on_gpu(name, content):
        return content.replace(b"X\x03\0\0\0cpu", b"X\x06\0\0\0cuda:0").replace(b'device("cpu")', b'device("cuda:0")')

    model, example = Positions(4, 4).eval(), (torch.randn(2, 4),)
    path = models.edited(models.traced(model, example, tmp_path / "cpu.pt"), tmp_path / "gpu.pt", as_if_on_gpu)
    assert "saved_for_gpu" in codes(gives_pythons_answer(torchrun, path, models.answer(model, example), example))
    assert torchrun(path)["inputs"] == ["2x4:float32"]


def test_a_quantised_model_runs_on_both_sdks(torchrun, arm_sdk, tmp_path):
    torch.manual_seed(0)
    model, example = nn.Sequential(nn.Linear(16, 32), nn.ReLU(), nn.Linear(32, 4)).eval(), (torch.randn(3, 16),)
    path = models.traced(torch.ao.quantization.quantize_dynamic(model), example, tmp_path / "m.pt")
    gives_pythons_answer(torchrun, path, models.answer(model, example), example, "--atol=0.03")
    gives_pythons_answer(torchrun, path, models.answer(model, example), example, "--atol=0.03", "--sdk", arm_sdk)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--input=1x3x8x8"], "traced with 1x1x8x8:float32"),
        (["--input=doubles.npy"], "fails on (1x1x8x8:float64)"),
        (["--input=strings.npy"], "astype"),
        (["--input=objects.npy"], "astype"),
        (["--input=several.npz"], ".npz"),
        (["--input=1x1x8x8", "--input=1"], "Too many"),
        (["--input=99999x99999x99999"], "this machine has"),
        (["--input=-1x1x8x8"], "negative"),
        (["--input=banana"], "neither a shape nor a file"),
        (["--method=predict"], "one of: forward"),
        (["--bench", "--iterations=0"], "from 1 to"),
        (["--bench", "--iterations=5", "--duration=1"], "Give one"),
        (["--iterations=5"], "Add --bench"),
        (["--threads"], "--threads cannot be"),
        (["--thread=2"], "Unknown option"),
        (["--cpus=1000"], "may not use"),
        (["--numa-node=999"], "no NUMA node"),
        (["--rewrites=magic"], "no rewrite"),
        (["--optimize=none", "--precision=int8"], "forbids"),
        (["--load-library=absent.so"], "absent.so"),
        (["--expect=."], "--expect gives 0"),
    ],
)
def test_bad_options_name_the_cause_and_the_cure(torchrun, options, expected):
    np.save("doubles.npy", np.zeros((1, 1, 8, 8)))
    np.save("strings.npy", np.array(["a"]))
    np.save("objects.npy", np.array([{}]))
    np.savez("several.npz", np.zeros(1))
    error = torchrun(MODEL, *options, status=2)["error"]
    assert error["next_step"] and expected in f"{error['cause']} {error['next_step']}"


def test_a_scripted_model_without_inputs_shows_its_signature_and_an_example(torchrun, tmp_path):
    error = torchrun(models.scripted(models.Transformer().eval(), tmp_path / "m.pt"), "--bench", status=2)["error"]
    assert "forward(ids: Tensor, mask: Tensor)" in error["cause"]
    assert "--input 1x128:int64" in error["next_step"]
