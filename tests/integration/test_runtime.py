"""`torchpkg::runtime`, and bundles without libtorch: examples/plan, on real distributions' libraries."""

import json

import numpy as np
import pytest
import torch

from support import models, plans
from support.commands import DIGIT, ROOT, run, torchpkg, torchpkg_json
from support.debian import run_on
from support.projects import PROGRAMS, built, pkg_config
from torchpkg import optimize
from torchpkg.sdk.folder import PLAN_RUNTIME
from torchpkg.system.elf import read_elf

EXAMPLE = ROOT / "examples/plan"


@pytest.fixture(scope="module")
def plan(native_sdk, tmp_path_factory):
    """Made on this machine's CPU, for another."""
    path = tmp_path_factory.mktemp("plan") / "digit.plan"
    optimize(EXAMPLE / "digit.pt2", path, native_sdk, precision="int8", cpu="pi4", standalone=True)
    return path


def code_in(bundle):
    return {
        str(path.relative_to(bundle)): path.stat().st_size
        for name in ("bin", "lib")
        for path in (bundle / name).rglob("*")
    }


def test_a_bundle_of_the_runner_and_a_plan_is_small_and_runs_on_a_cortex_a53(arm_sdk, plan, bullseye, tmp_path):
    bundle = tmp_path / "small 包"
    options = ["--add", plan, "--trim-to", plan, "--target=kylin-v10", "--cpu=pi3", "--sdk", arm_sdk]
    made = torchpkg_json("bundle", "torchrun-cpp", *options, "-o", bundle)
    assert set(code_in(bundle)) == {"bin/torchrun-cpp", PLAN_RUNTIME} and sum(code_in(bundle).values()) < 5e6
    assert made["glibc_floor"] == "2.17" and not (bundle / "share/licenses/pytorch").exists()
    report = json.loads(
        run_on(bullseye, bundle / "bin/torchrun-cpp", bundle / "share/digit.plan", "--json", cpu="cortex-a53").stdout
    )
    assert report["example"]["passed"] and "neon-widening" in {
        layer["kernel"] for layer in report["optimization"]["layers"]
    }
    refused = run_on(bullseye, bundle / "bin/torchrun-cpp", DIGIT / "digit.pt", status=2)
    assert "runs only standalone plans" in refused.stderr
    checks = torchpkg_json("verify", bundle, "--model", plan, "--cpu=pi4")["checks"]
    assert {"loading", "model", "example"} <= {check["name"] for check in checks if check["status"] == "passed"}


def test_the_examples_program_is_bundled_with_one_library(arm_sdk, plan, bullseye, tmp_path):
    built(arm_sdk, EXAMPLE, tmp_path / "build")
    torchpkg("bundle", tmp_path / "build/read_digit", "--trim-to", plan, "-o", tmp_path / "bundle")
    assert [name for name in code_in(tmp_path / "bundle") if "libtorch" in name or "c10" in name] == [PLAN_RUNTIME]
    assert run_on(bullseye, tmp_path / "bundle/bin/read_digit", plan, DIGIT / "seven.pgm").stdout == "7\n"


def test_a_plan_that_needs_libtorch_gets_it_from_an_sdk_of_a_wheel_too(native_sdk, tmp_path):
    path = models.from_source("def forward(self, x):\n    return x.erfinv()", tmp_path / "m.pt")
    optimize(path, tmp_path / "m.plan", native_sdk, inputs=["3"])
    bundled = torchpkg(
        "bundle", "torchrun-cpp", "--trim-to", tmp_path / "m.plan", "--sdk", native_sdk, "-o", tmp_path / "b"
    )
    assert "m.plan needs libtorch" in bundled.stderr
    assert "1 aten::erfinv" in run(tmp_path / "b/bin/torchrun-cpp", tmp_path / "m.plan").stdout


def test_the_library_needs_only_the_c_library_and_gives_only_the_c_interface(arm_sdk):
    library = read_elf(arm_sdk.path / PLAN_RUNTIME)
    assert {name.partition(".")[0] for name in library.needed} <= {
        "libc",
        "libm",
        "libdl",
        "libpthread",
        "libgcc_s",
        "ld-linux-aarch64",
    }
    assert library.exports and all(name.startswith("torchrun_") for name in library.exports)


@pytest.mark.parametrize("abi", [0, 1])
def test_the_header_with_pkg_config_cxx11_and_either_string_abi(native_sdk, tmp_path, abi):
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", "-pedantic", "-pthread", f"-D_GLIBCXX_USE_CXX11_ABI={abi}"]
    run(
        "g++",
        *flags,
        PROGRAMS / "runtime/runtime.cpp",
        *pkg_config(native_sdk, tmp_path, "torchpkg-runtime"),
        "-o",
        tmp_path / "a",
    )
    printed = run("env", "-i", tmp_path / "a", plans.SAMPLES / "format-1-fp32.plan", DIGIT / "digit.pt").stdout
    expected = plans.every_layer()(torch.full((2, 3, 16, 16), 0.5), torch.arange(1, 7).view(2, 3), 1)[0]["scores"]
    np.testing.assert_allclose(np.array(printed.split(), float), expected.detach().flatten(), atol=1e-4)
