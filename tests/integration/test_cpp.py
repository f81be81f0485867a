import pytest

from support.commands import ROOT, SCRIPTS, run, unavailable
from torchpkg import Arch
from torchpkg.sdk.consumer_files import abi_definition
from torchpkg.sdk.launch import launcher_for
from torchpkg.sdk.runner_build import compile_runner
from torchpkg.sdk.workspace import workspace
from torchpkg.system.cmake import configure_command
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


def test_the_cpp_unit_tests_and_this_cpu_s_kernels_pass_under_sanitizers(tmp_path):
    if not any(ROOT.joinpath(prefix, "include/gtest").exists() for prefix in ("/usr", "/usr/local")):
        unavailable("GoogleTest is not installed")
    with workspace("the C++ tests", ROOT) as build:
        run(*configure_command(ROOT / "tests/cpp", build))
        run(SCRIPTS / "cmake", "--build", build, f"-j{usable_cores()}")
        assert "[  PASSED  ]" in run(build / "torchrun_tests", cwd=tmp_path).stdout
        assert "fp32 selected 400" in run(build / "runner/check_kernels", 40).stdout


@pytest.fixture(scope="module")
def arm_tester(arm_sdk):
    """Linked from the very objects that are in the SDK's runner."""
    manifest, toolchain = arm_sdk.manifest, get_toolchain("pinned", Arch.ARM64, offline=False)
    definitions = (abi_definition(manifest.cxx11_abi), *manifest.compile_definitions)
    return compile_runner(toolchain, arm_sdk.path, manifest.cxx_standard, definitions, usable_cores()) / "check_kernels"


@pytest.mark.parametrize("rounds", [6, pytest.param(400, marks=pytest.mark.extended)])
@pytest.mark.parametrize("cpu", SELECTED)
def test_each_arm_cpu_selects_its_kernels_and_they_are_right(arm_sdk, arm_tester, cpu, rounds):
    libraries = f"LD_LIBRARY_PATH={arm_sdk.path}/lib/torchpkg:{arm_sdk.path}/lib"
    seed = rounds * list(SELECTED).index(cpu)
    printed = run(*launcher_for(arm_sdk, cpu=cpu).prefix, "-E", libraries, arm_tester, rounds, seed).stdout
    assert {line.split()[0] for line in printed.splitlines() if "selected" in line} == SELECTED[cpu]
