"""benchmarks/claims.py judges the figures that the docs really give."""

import re
from importlib import import_module

import pytest

from support.commands import ROOT
from torchpkg.comparison.ratios import Speedup


@pytest.fixture
def figures(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("claim_check.figures")


def test_the_readmes_modelled_figures_are_those_that_are_checked(figures):
    readme = (ROOT / "README.md").read_text()
    row = re.search(r"^\| Kunpeng 920, \*\*modelled.*", readme, re.MULTILINE)[0]
    sentence = re.search(r"^- In modelled cycles.*?\.\n", readme, re.MULTILINE | re.DOTALL)[0]
    claims = [claim for claim in figures.documented() if claim.is_in_readme]
    assert re.findall(r"([0-9.]+)x", row) == [f"{claim.ratio:.2f}" for claim in claims if claim.faster == "fp32"]
    lower = [(f"{claim.ratio:.1f}", claim.faster, claim.core) for claim in claims if claim.faster != "fp32"]
    assert re.findall(r"([0-9.]+)x from\s+(\w+) on (\w+ \w+)", sentence) == lower != []


def test_the_readmes_measured_figures_are_those_of_the_performance_page():
    readme, page = (ROOT / "README.md").read_text(), (ROOT / "docs/performance.md").read_text()
    latency = page.partition("## Latency on x86_64")[2].partition("\n## ")[0]
    over_peer = re.findall(r"^\|[^|]+\| [0-9.]+ \|[^|]+\| ([0-9.]+)x", latency, re.MULTILINE)
    assert f"{min(over_peer, key=float)}x to {max(over_peer, key=float)}x of ONNX Runtime's speed" in readme
    size = re.search(r"^\| The first SDK.*\| ([0-9]+) \|$", page, re.MULTILINE)[1]
    assert f"The default SDK is {size} MB" in readme


@pytest.mark.parametrize(
    ("core", "measured", "verdict"),
    [
        ("Neoverse N1", Speedup(1.9, 1.8, 2.0), "confirmed"),
        ("Neoverse N1", Speedup(1.9, 1.7, 2.0), "undecided"),
        ("Neoverse N1", Speedup(1.6, 1.5, 1.7), "not confirmed"),
        ("Neoverse N1", None, "not measured"),
        (None, Speedup(3, 3, 3), "another CPU"),
    ],
)
def test_a_figure_is_confirmed_only_on_its_core_and_beyond_the_noise(figures, core, measured, verdict):
    assert figures.Claim("Neoverse N1", "LSTM", "fp32", "plain", 2).verdict(core, measured) == verdict


@pytest.fixture
def judging(figures):
    return import_module("claim_check.judging")


def timed(milliseconds, error=0.0):
    return {"p50_ms": milliseconds, "rounds_ms": [milliseconds] * 9, "relative_error": error}


@pytest.mark.parametrize(
    ("precision", "ran", "against", "verdict"),
    [
        ("fp32", {"fp32": timed(10), "ncnn": timed(11), "mnn": timed(20), "plain": timed(1)}, "ncnn", "met"),
        ("fp32", {"fp32": timed(10), "ncnn": timed(11), "mnn": timed(10.4)}, "mnn", "missed"),
        ("fp32", {"fp32": timed(10), "mnn fp16": timed(20)}, None, "not measured"),
        ("fp16", {"fp16": timed(5, 0.01), "mnn fp16": timed(6, 0.02), "mnn": timed(1)}, "mnn", "met"),
        ("fp16", {"fp16": timed(5, 0.03), "mnn fp16": timed(6, 0.02)}, "mnn", "missed by its error"),
        ("fp16", {"fp16": timed(5, 0.01), "ncnn fp16": timed(6, 0.02)}, "ncnn", "error not compared"),
        ("int8", {"int8": timed(4), "executorch int8": timed(6), "onnxruntime int8": timed(1)}, "executorch", "met"),
    ],
)
def test_a_target_is_judged_against_the_fastest_peer_of_its_precision(judging, precision, ran, against, verdict):
    judged = {(each["model"], each["precision"]): each for each in judging.judge_targets({"MiniLM": ran}, is_arm=True)}
    assert (judged["MiniLM", precision]["against"], judged["MiniLM", precision]["verdict"]) == (against, verdict)
    assert {each["verdict"] for each in judging.judge_targets({"MiniLM": ran}, is_arm=False)} == {"another CPU"}


def test_a_target_within_the_noise_is_undecided(judging):
    assert judging.TARGETS[0].verdict(Speedup(1.1, 1.0, 1.2), 0.0, None) == "undecided"


def test_only_the_peers_that_a_verdict_needs_are_raced(figures, judging):
    over_peer = figures.Claim("Kunpeng 920", "LSTM", "fp32", "onnxruntime", 1.4)
    assert judging.rivals("LSTM", [over_peer]) == [("onnxruntime", "fp32")]
    assert judging.rivals("Detector", [over_peer]) == [(name, "fp32") for name in judging.PEERS]
    assert [each for each in judging.rivals("MiniLM", []) if each[1] == "int8"] == [("executorch", "int8")]
