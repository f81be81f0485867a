"""A BLAS for one vector length, under QEMU at others. Only the manifest says so: there is no KML to go wrong here."""

import json

import pytest

from support.commands import DIGIT, run, torchpkg_json
from support.projects import compile_for_arm
from support.sdks import edit_manifest, linked_copy
from torchpkg.sdk.folder import RUNNER_PROGRAM
from torchpkg.sdk.launch import launcher_for
from torchpkg.system.arch import Arch, host_arch

pytestmark = pytest.mark.skipif(host_arch() is Arch.ARM64, reason="the system's QEMU may not know SME")


def made_for(unit, sdk, folder, **changes):
    return edit_manifest(linked_copy(sdk, folder / "sdk"), vector_unit=unit, **changes)


def run_at(sve, sme, sdk, *arguments, status):
    qemu, _, _, *root = launcher_for(sdk, cpu="neoverse-n1").prefix
    cpu = f"max,sve-default-vector-length={sve // 8},sme-default-vector-length={sme // 8}"
    return json.loads(
        run(qemu, "-cpu", cpu, *root, sdk.path / RUNNER_PROGRAM, *arguments, "--json", status=status).stdout
    )


@pytest.mark.parametrize(
    ("unit", "sve", "sme", "expected"),
    [
        ("sve", 128, 256, "needs 256-bit SVE, and a thread has 128 bits"),
        pytest.param("sme", 512, 256, "needs 512-bit SME, and a thread has 256 bits", marks=pytest.mark.extended),
        pytest.param("sve", 512, 512, "needs 256-bit SVE, and a thread has 512 bits", marks=pytest.mark.extended),
        pytest.param("sve512", 256, 512, "needs 512-bit SVE, and a thread has 256 bits", marks=pytest.mark.extended),
        pytest.param("sve512", 512, 256, "needs 512-bit SME, and a thread has 256 bits", marks=pytest.mark.extended),
    ],
)
def test_the_self_test_fails_and_no_model_runs_at_another_length(arm_sdk, tmp_path, unit, sve, sme, expected):
    sdk = made_for(unit, arm_sdk, tmp_path)
    (probe,) = run_at(sve, sme, sdk, "--self-test", status=1)["probes"]
    assert expected in probe["detail"] and "--blas-variant neon" in probe["cure"]
    error = run_at(sve, sme, sdk, DIGIT / "digit.pt", status=1)["error"]
    assert error["code"] == "wrong_cpu" and expected in error["cause"]


@pytest.mark.extended
def test_verify_fails_on_a_920f_as_it_comes_and_passes_once_it_is_set_up(arm_sdk, tmp_path):
    sdk = made_for("sme", arm_sdk, tmp_path, target_cpu="kunpeng920f")
    failed = [
        c for c in torchpkg_json("verify", sdk, "--cpu=kunpeng920f", status=1)["checks"] if c["status"] == "failed"
    ]
    assert [check["name"] for check in failed] == ["vector-length"]
    assert torchpkg_json("verify", sdk)["cpu"] == "kunpeng920f-sme512"


@pytest.mark.extended
def test_one_thread_at_another_length_is_found(arm_sdk, tmp_path):
    shortens_a_worker = """#include <omp.h>
        #include <sys/prctl.h>
        static int done = [] {
          #pragma omp parallel num_threads(3)
          if (omp_get_thread_num() == 2) prctl(50, 16, 0, 0, 0);  // PR_SVE_SET_VL
          return 0;
        }();
    """
    sdk = made_for("sve", arm_sdk, tmp_path)
    flags = ["-shared", "-fPIC", "-fopenmp", f"-Wl,-rpath,{sdk.path}/lib"]
    library = compile_for_arm(tmp_path / "libshorten.so", shortens_a_worker, *flags)
    program = [*launcher_for(sdk).prefix, "-E", f"LD_PRELOAD={library}", sdk.path / RUNNER_PROGRAM]
    assert "a thread has 128 bits" in run(*program, "--self-test", "--threads=3", status=1).stdout
