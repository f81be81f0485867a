"""A BLAS that uses SME keeps the large fp32 products. There is no KML here: only the manifest says that it is one."""

import json

import numpy as np
import pytest
import torch
from torch import nn

from support import models
from support.sdks import edit_manifest, linked_copy
from support.served import Served
from torchpkg.system.arch import Arch, host_arch

pytestmark = pytest.mark.skipif(host_arch() is Arch.ARM64, reason="the system's QEMU may not know SME")
OURS = ["sme-fp32"] * 4


@pytest.fixture(scope="module")
def stand_in(arm_sdk, tmp_path_factory):
    sdk = linked_copy(arm_sdk, tmp_path_factory.mktemp("stand-in") / "sdk")
    return Served(edit_manifest(sdk, blas="kml", vector_unit="sme"))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    torch.manual_seed(0)
    convolutions = [nn.Conv2d(2, 128, 3), nn.Conv2d(128, 130, 1), nn.ReLU(), nn.Flatten()]
    model = nn.Sequential(*convolutions, nn.Linear(260, 129, bias=False), nn.GELU(), nn.Linear(129, 5)).eval()
    return model, models.traced(model, (torch.randn(3, 2, 4, 3),), tmp_path_factory.mktemp("model") / "m.pt")


def kernels_of(served, model, path, atol=2e-5, **options):
    served.open(path, **options)
    x = torch.randn(5, 2, 4, 3)
    np.testing.assert_allclose(served.run(x.numpy()), models.answer(model, (x,)), atol=atol)
    layers = served.optimization()["layers"]
    return [layer["kernel"] for layer in layers if layer["operation"].endswith(("_linear", "_conv"))]


def test_by_default_it_has_the_large_products_and_the_report_says_so(stand_in, saved):
    assert kernels_of(stand_in, *saved) == ["sme-fp32", "kml", "kml", "sme-fp32"]
    assert "blas-products" in stand_in.optimization()["applied"]


def test_a_list_of_rewrites_or_a_tuned_configuration_overrides_that(stand_in, saved, tmp_path):
    rewrites = ["packed-linear", "packed-conv"]
    assert kernels_of(stand_in, *saved, rewrites=",".join(rewrites)) == OURS
    (tmp_path / "tuned.json").write_text(json.dumps({"format": 1, "options": {"rewrites": rewrites}}))
    assert kernels_of(stand_in, *saved, config=tmp_path / "tuned.json") == OURS


def test_a_lower_precision_and_a_saved_plan_run_on_our_kernels(stand_in, saved, tmp_path):
    model, path = saved
    assert kernels_of(stand_in, model, path, atol=2e-3, precision="fp16") == ["sme-fp16"] * 4
    stand_in.open(path)
    stand_in.request("save-plan", plan=tmp_path / "m.plan", standalone=True)
    stand_in.open(tmp_path / "m.plan")
    report = stand_in.request("run")
    assert report["example"]["passed"]
    assert [layer["kernel"] for layer in report["optimization"]["layers"] if layer["kernel"] != "general"] == OURS


@pytest.mark.extended
def test_another_blas_on_the_same_cpu_keeps_none(arm_as, saved):
    assert kernels_of(arm_as("kunpeng920f-sme512"), *saved) == OURS


def test_the_blas_is_given_rows_in_any_layout(arm, tmp_path):
    class Layouts(nn.Module):
        def __init__(self):
            super().__init__()
            self.layers = nn.ModuleList(nn.Linear(128, 131) for _ in range(3))

        def forward(self, x):
            inputs = x[:, :128], x[:1, :128].expand(3, 128), x[:, ::2]
            return torch.cat([layer(each) for layer, each in zip(self.layers, inputs, strict=True)])

    model = Layouts().eval()
    arm.open(models.traced(model, (torch.randn(2, 256),), tmp_path / "m.pt"), rewrites="blas-products")
    for x in (torch.randn(7, 256), torch.randn(1, 256)):
        np.testing.assert_allclose(arm.run(x.numpy()), models.answer(model, (x,)), atol=2e-5)
    assert [layer["operation"] for layer in arm.optimization()["layers"]] == ["blas_linear"] * 3
