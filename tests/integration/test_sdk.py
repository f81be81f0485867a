"""What every SDK promises, on real ones that have been moved since they were built."""

import os
import shutil

import pytest

from support.commands import DIGIT, ROOT, SCRIPTS, run, torchpkg, torchpkg_json, unavailable
from support.projects import pkg_config
from torchpkg.sdk.launch import HERE, launcher_for
from torchpkg.system.cache import cache_folder
from torchpkg.system.distros import parse_version
from torchpkg.system.files import link_or_copy, list_files
from torchpkg.verification.probes import run_probes
from torchpkg.verification.run import check_files


def test_the_manifest_describes_the_default_sdk(arm_sdk):
    info = torchpkg_json("info", env={"TORCHPKG_SDK": str(arm_sdk.path)})
    expected = {
        "format": 1,
        "torch_version": "2.5.1",
        "arch": "arm64",
        "origin": "wheel",
        "blas": "openblas",
        "mkldnn": True,
        "cxx11_abi": False,
        "cxx_standard": 17,
        "glibc_floor": "2.17",
        "libstdcxx_floor": "3.4.19",
        "cpu_floor": [],
    }
    assert {key: info[key] for key in expected} == expected
    assert {each["name"] for each in info["inputs"]} == {
        "pytorch",
        "openblas",
        "acl",
        "gcc-runtime",
        "torchpkg",
        "nlohmann-json",
        "zlib",
    }
    assert "2.5.1 for arm64" in torchpkg("info", arm_sdk).stdout


def test_no_file_holds_a_path_of_this_machine(arm_sdk):
    paths = [bytes(path) for path in (ROOT, cache_folder(), arm_sdk.path.parent)]
    for name in list_files(arm_sdk.path):
        content = (arm_sdk.path / name).read_bytes()
        assert not any(path in content for path in paths), name


def test_2_5_1_runs_on_kylin_and_a_cortex_a53(arm_sdk):
    report = torchpkg_json("verify", arm_sdk, "--target", "kylin-v10", "--cpu", "cortex-a53")
    assert (report["passed"], report["emulated"], report["cpu"]) == (True, True, "cortex-a53")
    details = {check["name"]: check["detail"] for check in report["checks"]}
    assert {"target", "gemm", "gemv", "dot", "solve", "qr", "svd", "torchscript", "consumer"} <= set(details)
    assert "served by oneDNN" in details["convolution"]
    assert "sgemm_ is in libopenblas" in details["blas-binding"]


@pytest.mark.extended
def test_2_10_has_the_other_layout_and_needs_a_newer_cpu(build_sdk):
    sdk = build_sdk("2.10", "--torch", "2.10")
    assert (sdk.manifest.torch_version, sdk.manifest.cxx11_abi) == ("2.10.0", True)
    assert not [path for path in (sdk.path / "lib").iterdir() if "test" in path.name or "python" in path.name]
    assert "atomics" in sdk.manifest.cpu_features
    (check,) = run_probes(sdk, launcher_for(sdk, cpu="cortex-a72"))
    assert "an instruction that cortex-a72 lacks" in check.failures[0].problem
    assert "--torch 2.5.1" in check.failures[0].cure


@pytest.mark.extended
def test_a_cut_runner_and_a_cut_compiler_in_the_cache_are_made_again(arm_sdk, tmp_path):
    cache = tmp_path / "cache"
    shutil.copytree(cache_folder() / "objects", cache / "objects")
    shutil.copytree(cache_folder() / "wheels", cache / "wheels", copy_function=link_or_copy)
    torchpkg("toolchain", arm_sdk, "--pinned", env={"TORCHPKG_CACHE": str(cache)})
    for path in (*cache.glob("objects/*/libtorchrun.so"), next(cache.glob("tools/gcc-arm64-*/**/crtbeginS.o"))):
        os.truncate(path, 100)
    built = torchpkg_json("build", "-o", tmp_path / "sdk", env={"TORCHPKG_CACHE": str(cache)})
    assert built["files"] == arm_sdk.manifest.files


def test_a_system_compiler_raises_the_floor_and_a_target_check_says_so(native_sdk):
    assert native_sdk.manifest.toolchain == "system"
    if parse_version(HERE.glibc) < (2, 34):
        unavailable("this system's compiler raises no floor")
    assert "bin/torchrun-cpp: needs GLIBC_2.3" in check_files(native_sdk, "kylin-v10").describe()


def test_pkg_config_serves_a_consumer_that_shares_openmp(native_sdk, tmp_path):
    run(
        "g++",
        ROOT / "cmake/consumer/consumer.cpp",
        "-fopenmp",
        *pkg_config(native_sdk, tmp_path),
        "-o",
        tmp_path / "program",
    )
    loaded = run("env", "-i", tmp_path / "program").stdout
    assert loaded.count("omp.so") == 1 and f"{tmp_path}/sdk/lib/pkgconfig/../../lib/libgomp.so.1" in loaded


def test_cmake_finds_every_name_that_pytorch_defines(native_sdk, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(p CXX)\n"
        "find_package(Torch 2.5 REQUIRED)\nfind_package(ATen REQUIRED)\nfind_package(Caffe2 REQUIRED)\n"
        'if(NOT EXISTS "${ATEN_INCLUDE_DIR}/ATen/ATen.h")\nmessage(FATAL_ERROR "no ATen")\nendif()\n'
        f'add_executable(p "{DIGIT}/digit.cpp")\n'
        "target_link_libraries(p torch torch_cpu c10 ${Caffe2_MAIN_LIBS})\n"
    )
    prefix = f"-DCMAKE_PREFIX_PATH={native_sdk.path}"
    assert run(SCRIPTS / "cmake", "-GNinja", "-S", tmp_path, "-B", tmp_path / "b", prefix).stderr == ""
    assert str(native_sdk.path / "lib/libtorch.so") in (tmp_path / "b/build.ninja").read_text().replace("$ ", " ")
