"""`torchpkg compare`, and `torchpkg verify --model`."""

import shutil

import numpy as np
import onnx
import pytest
import torch

from support import models
from support.commands import DIGIT, torchpkg, torchpkg_json
from support.sdks import linked_copy
from torchpkg import InputError
from torchpkg.sdk.launch import HERE
from torchpkg.system.arch import host_arch
from torchpkg.verification.model import check_model

QUICK = ["--rounds=6", "--round-seconds=0.02"]


def test_native_sdks_get_ratios_and_an_emulated_one_only_a_check(native_sdk, arm_sdk, tmp_path):
    hostile = linked_copy(native_sdk, tmp_path / "<script>&")
    page = tmp_path / "page.html"
    report = torchpkg_json("compare", DIGIT / "digit.pt", native_sdk, hostile, arm_sdk, *QUICK, "--html", page)
    first, second, arm = report["sdks"]
    assert report["outputs_agree"] and first["speedup"] is None
    assert second["speedup"]["ratio"] == pytest.approx(np.median(np.divide(first["rounds_ms"], second["rounds_ms"])))
    assert second["speedup"]["low"] <= second["speedup"]["ratio"] <= second["speedup"]["high"]
    is_foreign = host_arch() is not arm_sdk.manifest.arch
    assert arm["emulated"] == (arm["p50_ms"] is None) == (arm["speedup"] is None) == is_foreign
    html = page.read_text()
    assert html.count("<circle") == (12 if is_foreign else 18) and "aten::batch_norm" in html
    assert "&lt;script&gt;&amp;" in html and "<script" not in html and "http" not in html


def test_different_answers_fail_the_comparison(native_sdk, tmp_path):
    model = models.from_source("def forward(self, x):\n  return x + torch.rand_like(x)", tmp_path / "m.pt")
    runs = torchpkg("compare", model, native_sdk, native_sdk, "--input=100", *QUICK, status=1)
    assert "DIFFER" in runs.stdout


def test_answers_that_are_all_nan_are_neither_compared_nor_tuned(native_sdk, tmp_path):
    model = models.from_source("def forward(self, x):\n  return x, (-x.abs()).sqrt()", tmp_path / "m.pt")
    for command in (("compare", model, native_sdk, native_sdk), ("tune", model, "--sdk", native_sdk, "--trials=1")):
        assert "all NaN" in torchpkg(*command, "--input=4", "--mode=eval", status=2, cwd=tmp_path).stderr


def test_verify_holds_a_model_against_its_onnx_twin(native_sdk):
    report = torchpkg_json("verify", native_sdk, "--model", DIGIT / "digit.pt", "--onnx", DIGIT / "digit.onnx")
    assert [(check["name"], check["status"]) for check in report["checks"][-2:]] == [
        ("model", "passed"),
        ("onnx", "passed"),
    ]


def test_other_weights_fail_and_a_scripted_model_takes_its_shapes_from_onnx(native_sdk, tmp_path):
    other = models.scripted(torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(64, 10)), tmp_path / "m.pt")
    ran, compared = check_model(native_sdk, HERE, other, DIGIT / "digit.onnx", ())
    assert (ran.status, compared.status) == ("passed", "failed")


def test_a_bad_onnx_file_is_named(native_sdk, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes((DIGIT / "digit.onnx").read_bytes()[:5000])
    shutil.copy(DIGIT / "digit.pt", tmp_path / "torchscript")
    unknown = onnx.load(DIGIT / "digit.onnx")
    unknown.graph.node[0].op_type = "Unheard"
    onnx.save(unknown, tmp_path / "unknown")
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=path.name):
            check_model(native_sdk, HERE, DIGIT / "digit.pt", path, ())
