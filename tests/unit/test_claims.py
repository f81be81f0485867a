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
