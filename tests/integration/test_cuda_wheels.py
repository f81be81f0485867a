"""SDKs that are cut from the CUDA wheels of PyTorch 2.11 and later. A build ends with verification."""

import json

import pytest

from support.commands import DIGIT, SCRIPTS, run, torchpkg, torchpkg_json
from support.conan import Home
from support.debian import run_on
from support.projects import compile_for_arm, pkg_config
from torchpkg.sdk.linkage import Linkage

pytestmark = pytest.mark.extended

ASKS_FOR_A_GPU = r"""
#include <ATen/ops/ones.h>
#include <torch/csrc/autograd/profiler_kineto.h>
#include <torch/cuda.h>
#include <iostream>
int main() {
  using namespace torch::profiler::impl;
  const ProfilerConfig config(ProfilerState::KINETO);
  torch::autograd::profiler::prepareProfiler(config, {ActivityType::CPU, ActivityType::CUDA});
  torch::autograd::profiler::enableProfiler(config, {ActivityType::CPU, ActivityType::CUDA});
  const at::Tensor x = at::ones({2, 2});
  std::cout << "sum " << x.mm(x).sum().item<float>() << ", available " << torch::cuda::is_available() << "\n";
  const auto profile = torch::autograd::profiler::disableProfiler();
  for (const auto& event : profile->events()) std::cout << event.name() << "\n";
  try {
    x.to(at::kCUDA);
  } catch (const c10::Error& error) {
    std::cout << error.what_without_backtrace();
  }
}
"""


@pytest.fixture(scope="module")
def sdk(build_sdk):
    return build_sdk("2.14", "--torch", "2.14.1")


def test_it_has_nothing_of_nvidias_and_runs_on_what_it_states(sdk):
    manifest, binaries = sdk.manifest, Linkage(sdk.path).binaries.values()
    names = {name for elf in binaries for name in (elf.path.name, *elf.needed)}
    assert not [name for name in names if name.startswith(("libcu", "libnv")) or name.endswith("h_cuda.so")]
    assert (manifest.blas, manifest.glibc_floor, manifest.cxx_standard) == ("openblas", "2.28", 20)
    assert manifest.cpu_features == ()
    assert torchpkg_json("verify", sdk, "--target", "kylin-v10", "--cpu", "cortex-a53")["passed"]


def test_it_takes_another_blas(build_sdk, debian):
    blis = build_sdk("2.14 blis", "--torch", "2.14.1", "--blas", "blis", "--blas-root", debian).manifest
    assert "sgemm_" in blis.blas_symbols["libblis.so.4"] and "dgetrf_" in blis.blas_fallback_symbols


def test_a_program_can_profile_and_is_told_that_there_is_no_gpu(sdk, bullseye, tmp_path):
    program = compile_for_arm(tmp_path / "asks", ASKS_FOR_A_GPU, *pkg_config(sdk, tmp_path))
    said = run_on(bullseye, program).stdout
    assert "sum 8, available 0" in said and "aten::mm" in said
    assert "not linked with support for cuda" in said
    refused = run(SCRIPTS / "torchrun-cpp", "--sdk", sdk, DIGIT / "digit.pt", "--device", "cuda", "--json", status=2)
    assert "it has no CUDA" in json.loads(refused.stdout)["error"]["cause"]


def test_conan_builds_and_runs_its_test_package_against_it(sdk, tmp_path):
    home = Home(tmp_path / "home")
    assert "libtorch-arm64/2.14" in torchpkg("publish", sdk, env=home.env, cwd=tmp_path).stdout
