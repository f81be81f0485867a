import pytest

from support.commands import ROOT, SCRIPTS, run, unavailable
from torchpkg import Arch
from torchpkg.estimation.kernels import PRECISIONS, multiplier_for
from torchpkg.sdk.consumer_files import abi_definition
from torchpkg.sdk.launch import launcher_for
from torchpkg.sdk.runner_build import compile_runner
from torchpkg.sdk.workspace import workspace
from torchpkg.system.arch import host_arch
from torchpkg.system.cmake import configure_command
from torchpkg.system.cpus import CPU_NAMES, cpu_named
from torchpkg.system.process import usable_cores
from torchpkg.system.toolchain import get_toolchain

BASE = {"neon", "neon-fp32"}
ROUNDED = {"neon-rounded-fp16", "neon-rounded-bf16"}
WIDENING, SDOT, SMMLA = (
    {name, f"{name}-blocks", f"{name}-int4"} for name in ("neon-widening", "neon-sdot", "neon-smmla")
)
SELECTED = {
    "cortex-a53": BASE | ROUNDED | WIDENING,
    "cortex-a72": BASE | ROUNDED | WIDENING,
    "kunpeng920": BASE | {"neon-fp16", "neon-rounded-bf16"} | SDOT,
    # A real one has bf16, which QEMU's does not advertise.
    "neoverse-v1": BASE | {"neon-fp16", "neon-rounded-bf16"} | SMMLA,
    "neoverse-v2": BASE | {"neon-fp16", "neon-bfmmla"} | SMMLA,
}
SVE = {"sve", "sve-sdot-blocks", "sve-sdot-int4"}
SVE_PRODUCTS = {"sve-fp32", "sve-fp16", "sve-sdot", "sve-rounded-bf16"}
SME_PRODUCTS = {"sme-fp32", "sme-fp16", "sme-bf16", "sme-int8"}
needs_recent_qemu = pytest.mark.skipif(host_arch() is Arch.ARM64, reason="the system's QEMU may not know SME")


def test_the_cpp_unit_tests_and_this_cpu_s_kernels_pass_under_sanitizers(tmp_path):
    if not any(ROOT.joinpath(prefix, "include/gtest").exists() for prefix in ("/usr", "/usr/local")):
        unavailable("GoogleTest is not installed")
    with workspace("the C++ tests", ROOT) as build:
        run(*configure_command(ROOT / "tests/cpp", build))
        run(SCRIPTS / "cmake", "--build", build, f"-j{usable_cores()}")
        assert "[  PASSED  ]" in run(build / "torchrun_tests", cwd=tmp_path).stdout
        assert "fp32 selected 440" in run(build / "runner/check_kernels", 40).stdout


@pytest.fixture(scope="module")
def arm_tester(arm_sdk):
    """Linked from the very objects that are in the SDK's runner."""
    manifest, toolchain = arm_sdk.manifest, get_toolchain("pinned", Arch.ARM64, offline=False)
    definitions = (abi_definition(manifest.cxx11_abi), *manifest.compile_definitions)
    return compile_runner(toolchain, arm_sdk.path, manifest.cxx_standard, definitions, usable_cores()) / "check_kernels"


def run_tester(sdk, tester, cpu, *arguments):
    """Each line's first word, and the rest of it."""
    libraries = f"LD_LIBRARY_PATH={sdk.path}/lib/torchpkg:{sdk.path}/lib"
    qemu, _, _, *root = launcher_for(sdk, cpu="neoverse-n1").prefix
    prefix = launcher_for(sdk, cpu=cpu).prefix if cpu in CPU_NAMES else [qemu, "-cpu", cpu, *root]
    printed = run(*prefix, "-E", libraries, tester, *arguments).stdout
    return dict(line.split(maxsplit=1) for line in printed.splitlines())


def selected_in(lines):
    return {name for name, rest in lines.items() if "selected" in rest}


@pytest.mark.parametrize("rounds", [6, pytest.param(400, marks=pytest.mark.extended)])
@pytest.mark.parametrize("cpu", SELECTED)
def test_each_arm_cpu_selects_its_kernels_and_they_are_right(arm_sdk, arm_tester, cpu, rounds):
    seed = rounds * list(SELECTED).index(cpu)
    assert selected_in(run_tester(arm_sdk, arm_tester, cpu, rounds, seed)) == SELECTED[cpu]


@needs_recent_qemu
@pytest.mark.parametrize("rounds", [1, pytest.param(100, marks=pytest.mark.extended)])
@pytest.mark.parametrize(("cpu", "products"), [("a64fx", SVE_PRODUCTS), ("kunpeng920f", SME_PRODUCTS)])
def test_wide_vectors_get_the_kernels_that_plans_and_estimates_count_on(arm_sdk, arm_tester, cpu, products, rounds):
    assert selected_in(run_tester(arm_sdk, arm_tester, cpu, rounds)) == SVE | products
    assert {multiplier_for(cpu_named(cpu).kernel_features, each).kernel.name for each in PRECISIONS} == products


@needs_recent_qemu
@pytest.mark.parametrize("rounds", [3, pytest.param(300, marks=pytest.mark.extended)])
def test_scalable_kernels_are_right_while_each_thread_changes_its_lengths(arm_sdk, arm_tester, rounds):
    lines = run_tester(arm_sdk, arm_tester, "max", rounds, 0, "changing")
    assert lines.pop("lengths:") == "sve 128,256,384,512,1024,2048 sme 128,256,512,1024,2048"
    assert set(lines) == SVE | SVE_PRODUCTS | SME_PRODUCTS | {"sve-bfdot"}


@needs_recent_qemu
@pytest.mark.extended
@pytest.mark.parametrize("bits", [128, 256, 512, 1024, 2048])
def test_every_kernel_is_right_at_each_length(arm_sdk, arm_tester, bits):
    cpu = f"max,sve-default-vector-length={bits // 8},sme-default-vector-length={bits // 8}"
    selected = selected_in(run_tester(arm_sdk, arm_tester, cpu, 40, bits))
    assert selected >= SME_PRODUCTS and (selected >= SVE) == (bits >= 512)
