"""`torchpkg estimate`, and chip files."""

import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.commands import DIGIT, ROOT, torchpkg, torchpkg_json
from support.models import Convolutions, Transformer
from support.onnx_models import save_graph
from torchpkg import InputError
from torchpkg.estimation.calibrate import solve
from torchpkg.estimation.chip import chip_names, load_chip
from torchpkg.estimation.engine import Machine
from torchpkg.estimation.estimate import estimate, read_workload
from torchpkg.estimation.micro_benchmarks import micro_benchmarks

CHIP = ROOT / "tests/data/chip-format-1.toml"


def linear(rows, width=2048):
    return save_graph(Path("m.onnx"), [("MatMul", "x w", "y")], {"x": [rows, width]}, {"w": [width, width]})


def on(chip, path, threads=1, inputs=(), precision="fp32"):
    return estimate(read_workload(path, inputs), load_chip(chip), threads, precision)


def kinds(path, inputs=()):
    result = on("pi5", path, inputs=inputs)
    assert result.uncosted == []
    return Counter(event.kind for event in result.timeline.events)


def test_a_large_product_is_bound_by_arithmetic_and_a_thin_one_by_memory():
    large, thin = on("kunpeng920", linear(1024)), on("kunpeng920", linear(1, 4096))
    at_peak_ms = 2 * 1024 * 2048**2 / 41.6e6
    assert at_peak_ms < large.latency_ms < 1.4 * at_peak_ms and large.timeline.events[0].bound == "arithmetic"
    assert thin.latency_ms == pytest.approx(4 * 4096**2 / 12e6, rel=0.05) and thin.timeline.events[0].bound == "memory"
    assert large.low_ms < large.latency_ms < large.high_ms


def test_threads_help_until_the_memory_is_the_limit():
    assert on("pi5", linear(1024), 4).latency_ms < on("pi5", linear(1024)).latency_ms / 3
    assert on("pi5", linear(1), 4).latency_ms > on("pi5", linear(1)).latency_ms * 0.8


@pytest.mark.parametrize("options", [{}, {"export_params": False}, {"opset_version": 14}, {"opset_version": 17}])
def test_exported_models_are_fused_with_or_without_weights(options):
    image, dynamic = (
        torch.zeros(1, 3, 40, 40),
        {"dynamic_axes": {"x": {0: "batch"}}, "input_names": ["x"], "dynamo": False},
    )
    torch.onnx.export(Convolutions().eval(), (image,), "c.onnx", **{**dynamic, **options})
    found = kinds(Path("c.onnx"), ["3x3x40x40"])
    assert (found["Conv+Silu"], found["Conv+Add+Relu"], found["Conv+Clip"], found["Conv+Gelu"]) == (1, 1, 1, 1)
    assert not {"BatchNormalization", "Relu", "Sigmoid", "Erf"} & set(found)

    tokens = torch.zeros(1, 9, dtype=torch.long)
    torch.onnx.export(Transformer().eval(), (tokens, tokens), "t.onnx", **{**dynamic, **options})
    found = kinds(Path("t.onnx"), ["x=1x9"])
    assert found["FusedAttention"] >= 1 and found["LayerNormalization"] == 1 and not {"Erf", "Softmax"} & set(found)


def only_event(chip, nodes, inputs, weights=(), opset=23, **options):
    result = on(chip, save_graph(Path("m.onnx"), nodes, inputs, weights, opset), **options)
    assert result.uncosted == []
    return max(result.timeline.events, key=lambda event: event.seconds)


def test_attention_costs_the_same_however_it_is_spelt():
    heads = {"q_num_heads": 8, "kv_num_heads": 2}
    split = {"q": [1, 8, 50, 64], "k": [1, 2, 50, 64], "v": [1, 2, 50, 64]}
    joined = {"q": [1, 50, 512], "k": [1, 50, 128], "v": [1, 50, 128]}
    by_head = only_event("pi5", [("Attention", "q k v", "y")], split)
    assert only_event("pi5", [("Attention", "q k v", "y", heads)], joined).seconds == by_head.seconds
    assert by_head.ops == pytest.approx(2 * 8 * 50 * 50 * 128, rel=0.02)


def test_attention_reads_its_cache():
    new, past = {name: [1, 32, 1, 128] for name in "qkv"}, {name: [1, 32, 2047, 128] for name in ("pk", "pv")}
    cached = only_event("pi5", [("Attention", "q k v - pk pv", "y nk nv")], new | past)
    whole = only_event("pi5", [("Attention", "q k v", "y")], new | {name: [1, 32, 2048, 128] for name in "kv"})
    assert whole.seconds < cached.seconds < 4 * whole.seconds and whole.seconds > 2 * 32 * 2048 * 128 * 4 / 12.1e9


@pytest.mark.parametrize(("make", "gates"), [(torch.nn.LSTM, 4), (torch.nn.GRU, 3), (torch.nn.RNN, 1)])
def test_a_recurrent_layer_has_two_products_for_each_step_and_direction(make, gates):
    torch.onnx.export(make(80, 256, bidirectional=True), (torch.zeros(30, 2, 80),), "m.onnx", dynamo=False)
    result = on("pi5", Path("m.onnx"))
    assert result.uncosted == []
    products = 2 * 2 * 30 * 2 * (80 + 256) * gates * 256
    assert products < sum(event.ops for event in result.timeline.events) < 1.02 * products


@pytest.mark.parametrize(
    ("chip", "precision", "kernel", "gain"),
    [
        ("pi4", "int8", "neon-widening", 4 / 3),
        ("kunpeng920", "int8", "neon-sdot", 4),
        ("graviton3", "int8", "neon-smmla", 8),
        ("graviton2", "fp16", "neon-fp16", 2),
        ("graviton2", "bf16", "neon-rounded-bf16", 1),
        ("graviton4", "bf16", "neon-bfmmla", 4),
    ],
)
def test_a_precision_gets_the_kernel_that_the_runner_would_pick(chip, precision, kernel, gain):
    exact, lower = on(chip, linear(1024)), on(chip, linear(1024), precision=precision)
    assert lower.timeline.events[0].kernel == kernel
    assert exact.latency_ms / lower.latency_ms == pytest.approx(gain, rel=0.15)


SCALE, ZERO, BYTES = np.array(0.1, np.float32), np.array(0, np.uint8), np.zeros((512, 512), np.uint8)


@pytest.mark.parametrize(
    "nodes",
    [
        [("DynamicQuantizeLinear", "x", "q s0 z0"), ("MatMulInteger", "q w z0 z", "y")],
        [
            ("DynamicQuantizeLinear", "x", "q s0 z0"),
            ("Mul", "s0 s", "both"),
            ("MatMulInteger", "q w z0 z", "sums"),
            ("Cast", "sums", "reals", {"to": 1}),
            ("Mul", "reals both", "scaled"),
            ("Add", "scaled s", "y"),  # a bias
        ],
        [("QuantizeLinear", "x s z", "q"), ("QLinearMatMul", "q s z w s z s z", "y")],
        [
            ("QuantizeLinear", "x s z", "q"),
            ("DequantizeLinear", "q s z", "d"),
            ("DequantizeLinear", "w s z", "f"),
            ("MatMul", "d f", "y"),
        ],
    ],
)
def test_a_layer_that_was_saved_quantised_costs_what_int8_does(nodes):
    saved = only_event("pi5", nodes, {"x": [64, 512]}, {"w": BYTES, "s": SCALE, "z": ZERO})
    asked = on("pi5", linear(64, 512), precision="int8").timeline.events[0]
    assert (saved.kernel, saved.seconds) == ("neon-sdot", asked.seconds)


def test_einsum_is_the_product_that_it_spells_and_newer_operators_have_a_cost():
    inputs = {"a": [3, 40, 50], "b": [3, 50, 60]}
    for equation in ("bij,bjk->bik", "...ij, ...jk"):
        assert only_event("pi5", [("Einsum", "a b", "y", {"equation": equation})], inputs).ops == 2 * 3 * 40 * 50 * 60
    nodes = [("RotaryEmbedding", "x c c", "r"), ("Swish", "r", "s"), ("TopK", "s k", "y i")]
    assert only_event("pi5", nodes, {"x": [1, 4, 9, 16]}, {"c": [1, 9, 8], "k": np.array([3])}, opset=24).ops


def test_a_chip_file_without_features_has_no_lower_precision():
    assert on(CHIP, linear(8)).latency_ms == on("pi5", linear(8)).latency_ms
    with pytest.raises(InputError, match="lists no features"):
        on(CHIP, linear(8), precision="int8")


def test_weights_in_a_missing_file_are_not_needed():
    whole = on("pi4", linear(8)).latency_ms
    onnx.save(onnx.load("m.onnx"), "split.onnx", save_as_external_data=True, location="weights")
    Path("weights").unlink()
    assert on("pi4", Path("split.onnx")).latency_ms == whole


def test_what_cannot_be_costed_is_listed_and_the_total_says_so():
    nodes = [("Relu", "x", "a"), ("Mystery", "a", "<b>", {"domain": "vendor"}), ("Relu", "<b>", "c")]
    save_graph(Path("m.onnx"), nodes, {"x": [64, 64]})
    result = torchpkg_json("estimate", "m.onnx", "--chip", "pi4")
    assert not result["complete"] and [each["kind"] for each in result["uncosted"]] == ["vendor.Mystery", "Relu"]
    page = Path("m.estimate/report.html").read_text()
    assert "at least" in page and "&lt;b&gt;" in page


def test_the_files_agree_with_the_total():
    result = torchpkg_json("estimate", DIGIT / "digit.onnx", "--chip", "kunpeng920", "--input", "8x1x8x8", "-o", "out")
    assert result["basis"] == "data sheet" and result["complete"]
    tables = {
        name: list(csv.DictReader(Path(f"out/{name}_statistic.csv").read_text().splitlines()))
        for name in ("Instruction", "Pipe")
    }
    assert list(tables["Pipe"][0]) == ["Pipe", "Duration(us)", "Cycle", "Size(B)", "Ops"]
    total = pytest.approx(1000 * result["latency_ms"], rel=1e-4)
    assert sum(float(row["Duration(us)"]) for row in tables["Instruction"]) == total
    assert float(tables["Pipe"][-1]["Duration(us)"]) == total
    ends = {}
    for event in json.loads(Path("out/trace.json").read_text())["traceEvents"]:
        if event["ph"] == "X":
            assert round(1000 * event["ts"]) >= ends.get(event["tid"], 0)
            ends[event["tid"]] = round(1000 * (event["ts"] + event["dur"]))
    page = Path("out/report.html").read_text()
    assert len(ends) >= 3 and "Roofline" in page and "src=" not in page and "href=" not in page


def test_several_chips_give_a_table_and_each_figure_has_a_source():
    chips = [option for name in chip_names() for option in ("--chip", name)]
    printed = torchpkg("estimate", linear(64), *chips).stdout
    assert printed.count("from data sheets") == len(chip_names()) == len(list(Path("m.estimate").iterdir())) == 8
    assert all(figure.source for name in chip_names() for figure in load_chip(name).figures.values())


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [([], "dynamic axes"), (["1x9"], "does not fit"), (["y=1x8"], "no input"), (["big"], "not a shape")],
)
def test_dynamic_axes_must_be_fixed(inputs, expected):
    with pytest.raises(InputError, match=expected):
        read_workload(save_graph(Path("m.onnx"), [("Relu", "x", "y")], {"x": ["batch", 8]}), inputs)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "no operators"),
        ((DIGIT / "digit.pt").read_bytes()[:1000], "cut short"),
        ((DIGIT / "digit.onnx").read_bytes()[:3000], "cut short"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_broken_onnx_file_is_named(content, expected):
    Path("m.onnx").write_bytes(content)
    with pytest.raises(InputError, match=expected):
        read_workload(Path("m.onnx"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_damaged_graph_gives_an_estimate_or_a_message(damage):
    nodes = [("Conv", "x w", "c", {"pads": [1] * 4}), ("Sigmoid", "c", "s"), ("Mul", "c s", "m"), ("Shape", "m", "n")]
    nodes += [
        ("Mul", "n one", "o"),
        ("Reshape", "m o", "r"),
        ("MaxPool", "r", "p", {"kernel_shape": [2, 2]}),
        ("Softmax", "p", "y"),
    ]
    path = save_graph(Path("m.onnx"), nodes, {"x": [1, 1, 5, 5]}, {"w": [1, 1, 3, 3], "one": np.ones(1, np.int64)})
    content = bytearray(path.read_bytes())
    for place, byte in damage:
        content[place % len(content)] = byte
    path.write_bytes(content)
    try:
        result = on("pi4", path)
    except InputError as error:
        assert error.next_step
    else:
        assert result.low_ms <= result.latency_ms <= result.high_ms


def test_a_stored_chip_file_opens_whole_however_it_was_saved():
    chip = load_chip(CHIP)
    assert (chip.name, chip["ghz"], len(chip.figures)) == ("pi5", 2.4, 8)
    Path("mine.toml").write_text(chip.as_toml(), encoding="utf-8-sig", newline="\r\n")
    assert load_chip("mine.toml") == chip


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("format = 1", "format = 2", "format 2"),
        ("value = 2.4", "value = 2400", "ghz cannot be 2400"),
        ("value = 2.4", "value = nan", "ghz cannot be nan"),
        ("value = 2.4", 'value = "2,4"', "ghz: Expected `float`"),
        ("value = 2.4", "value = 2,4", "not TOML"),
        ("l2_kib", "l2_kb", "Is it l2_kib"),
        ("\ncores", "\n# cores", "lacks these figures: cores"),
    ],
)
def test_a_broken_chip_file_names_the_cause(old, new, expected):
    Path("mine.toml").write_text(CHIP.read_text().replace(old, new))
    with pytest.raises(InputError, match=expected):
        load_chip("mine.toml")


def test_calibration_recovers_the_figures_that_made_its_times():
    start = load_chip("graviton2").having("cores", 4)
    truth = {"gemm_efficiency": 0.6, "core_memory_gbps": 7, "softmax_cycles": 9, "thread_scaling": 0.8, "call_us": 3}
    true_chip = start
    for name, value in truth.items():
        true_chip = true_chip.having(name, value)
    benchmarks = micro_benchmarks(1 << 20, 32 << 20, 4)
    times = [Machine(true_chip, 4 if each.parallel else 1).cost(each.work)[0] for each in benchmarks]
    solved = solve(start, benchmarks, times)
    assert {name: solved[name] for name in truth} == pytest.approx(truth, rel=0.02)
