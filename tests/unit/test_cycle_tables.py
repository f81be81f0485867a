"""The tables of benchmarks/cycles.py, with given traces in QEMU's place."""

from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest

from support.commands import ROOT
from torchpkg import TorchpkgError

ANSWER = np.array([3, 4], np.float32)
# Millions of cycles, and the answer.
TRACES = {
    "ours": (10, ANSWER),
    "libtorch": (40, ANSWER),
    "ncnn": (1, ANSWER[::-1]),
    "mnn": (15, ANSWER),
    "executorch": (2, ANSWER * np.nan),
    "onnxruntime": (20, ANSWER),
}


@pytest.fixture
def print_tables(monkeypatch, tmp_path, capsys):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    cases, tables, cores = (import_module(f"arm_model.{name}") for name in ("cases", "tables", "cores"))
    np.save(tmp_path / "answer.npy", ANSWER[None])
    (tmp_path / "multiply_adds.json").write_text("64000000")
    model, core = import_module("workloads").Workload("MiniLM", tmp_path), cores.CORES["kunpeng920"]

    def trace(case, sdk, engine):
        if engine not in TRACES:
            raise TorchpkgError("python exited with status 1:\n  Traceback\n  No such operator", "A next step.")
        millions, answer = TRACES[engine]
        return SimpleNamespace(cycles=millions * 1e6, answer=answer)

    def printed(*precisions):
        contenders = tables.Contenders(SimpleNamespace(path=tmp_path), "ours", True, list(cases.PEERS))
        tables.print_tables(contenders, [cases.Case(model, core, precision) for precision in precisions], 1)
        return capsys.readouterr().out

    monkeypatch.setattr(cases.Case, "trace", trace)
    monkeypatch.setattr(cases.Sdk, "open", lambda path: None)
    monkeypatch.setattr(cases, "price", lambda trace, core: [trace])
    monkeypatch.setattr(tables, "multiply_adds_per_cycle", lambda core: 8)
    return printed


def test_the_best_peer_is_the_fastest_that_is_right_and_the_others_are_named(print_tables):
    printed = print_tables("fp32")
    assert "| Kunpeng 920 | MiniLM | 10.0 | 40.0 | 8.0 | 80% | MNN | 15.0 | 1.50x |" in printed
    left_out = dict(line[2:].split(" is left out") for line in printed.splitlines() if line.startswith("- "))
    assert list(left_out) == ["ncnn", "OpenVINO", "XNNPACK"]
    assert left_out["ncnn"].endswith("relative error of 0.28.") and left_out["OpenVINO"].endswith("No such operator")


def test_a_wrong_answer_of_ours_gets_no_figure(print_tables, monkeypatch):
    monkeypatch.setitem(TRACES, "ours", (10, ANSWER[:1]))
    with pytest.raises(TorchpkgError, match="wrong"):
        print_tables("fp32")


def test_claims_are_read_back_from_the_tables(print_tables):
    claims = import_module("claim_check.figures").claims_in(print_tables("fp32", "int8"))
    assert [(claim.faster, claim.than, claim.ratio, claim.is_in_readme) for claim in claims] == [
        ("fp32", "best", 1.5, True),
        ("fp32", "plain", 4, False),
        ("int8", "best", 2, False),
        ("int8", "fp32", 1, True),
    ]
