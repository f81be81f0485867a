"""The generated backend on both SDKs. On the native one it gets a vendor's library, through which it can be broken."""

import json
import shutil

import numpy as np
import pytest

from support.commands import DIGIT, SCRIPTS, run, torchpkg, torchpkg_json
from support.libraries import make_library
from support.sdks import edit_manifest, linked_copy, own
from torchpkg import Runner, Sdk
from torchpkg.publish.variant import variant_of
from torchpkg.system.files import hash_files
from torchpkg.verification.run import check_files

MODEL = DIGIT / "digit.pt"
LIBRARY = "lib/backends/sim/libtorch_sim.so"
VENDOR = """#include <cstdlib>
#include <cstring>
extern "C" bool fault(const char* name) { return std::getenv("FAULT") && !std::strcmp(std::getenv("FAULT"), name); }"""
# A file, some of its code, and what takes that code's place.
FAULTS = [
    ("simulated_driver", "add.alpha * b[i]", '(fault("alpha") ? 1 : add.alpha) * b[i]'),
    ("simulated_driver", "void Open() {", 'void Open() { if (fault("absent")) throw std::runtime_error("no card");'),
    (
        "simulated_driver",
        "void Launch(const Kernel& kernel) {",
        'void Launch(const Kernel& kernel) { if (fault("leak")) Allocate(8); while (fault("hang")) usleep(9999);',
    ),
    ("simulated_driver", "device.Drain();\n  std::memmove", 'if (!fault("unordered")) device.Drain();\n  std::memmove'),
    ("simulated_driver", "void Synchronize() {", 'void Synchronize() { if (fault("slow")) usleep(100000);'),
    ("operators", "a.contiguous(),", 'fault("strides") ? a : a.contiguous(),'),
    (
        "operators",
        "  return Multiply(a, b, MatrixOf",
        '  if (fault("crash")) *out.data_ptr<float>() = 0;\n  return Multiply(a, b, MatrixOf',
    ),
]
CONSUMER = """#include <ATen/core/Tensor.h>
#include <ATen/ops/ones.h>
#include <torch_sim/torch_sim.h>
int main() {
  if (torch_sim_init()) return 1;
  {
    const at::Tensor x = at::ones({3, 3}).to(c10::Device("sim"));
    if (x.mm(x).cpu().sum().item<float>() != 27) return 2;
  }
  return torch_sim_bytes_in_use() != 0 || torch_sim_finalize();
}"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("后端 vendor")
    torchpkg("backend", "new", "sim", cwd=folder)
    helper = make_library(folder / "driver/lib64/libhelper.so.1")
    make_library(folder / "driver/lib64/libvendor.so", VENDOR, needs=[helper])
    (folder / "driver/include").mkdir()
    (folder / "driver/include/vendor.h").write_text('#include <unistd.h>\nextern "C" bool fault(const char*);')
    (folder / "driver/LICENSE").write_text("The vendor's terms")
    lists = folder / "sim/CMakeLists.txt"
    lists.write_text(lists.read_text().replace("# find_", "find_").replace("# target_", "target_"))
    for name, code, broken in FAULTS:
        file = folder / f"sim/src/{name}.cpp"
        assert code in file.read_text()
        file.write_text("#include <vendor.h>\n" + file.read_text().replace(code, broken))
    return folder


def build(project, sdk, **options):
    return torchpkg("backend", "build", project / "sim", "--sdk", sdk, "--driver-root", project / "driver", **options)


@pytest.fixture(scope="module")
def sdk(native_sdk, project):
    """Moved, and with the vendor's own folder out of reach."""
    build(project, linked_copy(native_sdk, project / "sdk"))
    (project / "driver").rename(project / "driver away")
    return Sdk.open((project / "sdk").rename(project / "moved sdk"))


def suite(sdk, *options, **more):
    return torchpkg_json("backend", "test", "sim", "--sdk", sdk, *options, **more)


def test_the_backend_and_its_vendors_libraries_are_in_the_manifest(sdk, native_sdk):
    assert torchpkg_json("backend", "list", "--sdk", sdk)["backends"] == [{"name": "sim", "library": LIBRARY}]
    driver = next(each for each in sdk.manifest.inputs if each.name == "sim-driver")
    assert driver.files == ("lib/backends/sim/libhelper.so.1", "lib/backends/sim/libvendor.so")
    assert not driver.redistributable and (sdk.path / driver.license_files[0]).read_text() == "The vendor's terms"
    assert variant_of(sdk.manifest, None).options != variant_of(native_sdk.manifest, None).options
    assert check_files(sdk).passed and check_files(native_sdk).passed


def test_the_suite_passes_and_tells_the_device_from_the_fallback(sdk):
    cases = {case["name"]: case for case in suite(sdk)["cases"]}
    assert [cases[name]["status"] for name in ("add", "mm", "linear", "relu")] == ["device"] * 3 + ["fallback"]
    assert "aten::convolution_overrideable" in cases["digit"]["fallbacks"] and len(cases) > 100


@pytest.mark.parametrize(
    ("fault", "only", "status", "failing"),
    [
        ("alpha", "operators, add", "wrong", ["add with alpha"]),
        ("strides", "every other", "wrong", ["add, every other column"]),
        ("unordered", "after a launch", "wrong", ["after a launch"]),
        ("leak", "operators, mm", "leaked", ["mm", "mm, odd sizes"]),
        ("crash", "operators, l", "failed", ["linear"]),
        ("hang", "a chain", "failed", ["a chain of adds"]),
    ],
)
def test_the_suite_catches_a_backend_that_is_broken_on_purpose(sdk, fault, only, status, failing):
    cases = suite(sdk, "--only", only, "--timeout", "8" if fault == "hang" else "120", env={"FAULT": fault}, status=1)[
        "cases"
    ]
    faults = {case["name"]: case["status"] for case in cases if case["status"] not in ("device", "fallback")}
    assert faults == dict.fromkeys(failing, status)


def test_a_model_runs_on_the_device_and_the_profile_ranks_its_fallbacks(sdk):
    line = [SCRIPTS / "torchrun-cpp", MODEL, "--sdk", sdk, "--device"]
    report = json.loads(run(*line, "sim", "--bench", "--profile", "--iterations", "3", "--json").stdout)
    costs = [row["ms"] for row in report["profile"]["fallbacks"]]
    assert len(costs) == 4 and costs == sorted(costs, reverse=True) and "simulated" in report["device"]["description"]
    assert "It has: sim" in run(*line, "npu", status=2).stderr
    assert "no card" in run(*line, "sim", env={"FAULT": "absent"}, status=1).stderr
    with Runner(MODEL, sdk, device="sim") as device, Runner(MODEL, sdk) as cpu:
        (image,) = cpu.example_inputs()
        np.testing.assert_allclose(device.run(image), cpu.run(image), rtol=1e-4)


def test_the_clock_stops_only_once_the_device_has_finished(sdk):
    line = [SCRIPTS / "torchrun-cpp", "--sdk", sdk, "--device", "sim", "--operator", "aten::relu", "--input", "1"]
    report = json.loads(run(*line, "--bench", "--iterations", "2", "--json", env={"FAULT": "slow"}).stdout)
    assert report["latency_ms"]["min"] >= 100


def test_a_cmake_consumer_links_the_backend(sdk, tmp_path):
    (tmp_path / "main.cpp").write_text(CONSUMER)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(use CXX)\nfind_package(Torch REQUIRED)\n"
        "add_executable(use main.cpp)\ntarget_link_libraries(use torch_sim)"
    )
    run(SCRIPTS / "cmake", "-GNinja", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={sdk.path}")
    run(SCRIPTS / "cmake", "--build", tmp_path / "build")
    run(tmp_path / "build/use")
    assert "holds sim-driver" in torchpkg("bundle", tmp_path / "build/use", "-o", tmp_path / "one", status=2).stderr
    torchpkg("bundle", tmp_path / "build/use", "--allow-proprietary", "-o", tmp_path / "one")
    run("env", "-i", tmp_path / "one/bin/use")


def test_the_runner_takes_its_backends_into_a_bundle(sdk, tmp_path):
    torchpkg("bundle", sdk.path / "bin/torchrun-cpp", "--allow-proprietary", "-o", tmp_path / "bundle")
    printed = run("env", "-i", tmp_path / "bundle/bin/torchrun-cpp", MODEL, "--device", "sim", "--json").stdout
    assert "simulated" in json.loads(printed)["device"]["description"]


def test_a_backend_for_another_libtorch_is_refused_by_name(sdk, tmp_path):
    other = linked_copy(sdk, tmp_path / "sdk")
    library, version = own(other, LIBRARY), sdk.manifest.torch_version
    older = "2.1".ljust(len(version) - 2, "1") + ".0"
    library.write_bytes(library.read_bytes().replace(f"libtorch {version}".encode(), f"libtorch {older}".encode()))
    other = edit_manifest(other, rehash=[LIBRARY])
    assert f"built for libtorch {older}" in check_files(other).describe(failures_only=True)
    said = run(SCRIPTS / "torchrun-cpp", MODEL, "--sdk", other, "--device", "sim", status=2).stderr
    assert f"built for libtorch {older}" in said and version in said


def test_a_failed_build_changes_nothing_and_removal_restores_the_sdk(sdk, native_sdk, project, tmp_path):
    copy = linked_copy(sdk, tmp_path / "sdk")
    shutil.copytree(project / "sim", tmp_path / "sim")
    shutil.copytree(project / "driver away", tmp_path / "driver")
    for file in (tmp_path / "sim/src").glob("*.cpp"):
        file.write_text("#error not yet\n")
    assert "error: #error not yet" in build(tmp_path, copy, status=1).stderr
    assert hash_files(copy.path) == hash_files(sdk.path)
    torchpkg("backend", "remove", "sim", "--sdk", copy)
    assert hash_files(copy.path) == hash_files(native_sdk.path)
    assert "has no backend" in torchpkg("backend", "remove", "sim", "--sdk", copy, status=2).stderr


@pytest.mark.extended
def test_as_generated_it_works_on_arm64(arm_sdk, tmp_path):
    sdk = linked_copy(arm_sdk, tmp_path / "sdk")
    torchpkg("backend", "new", "sim", cwd=tmp_path)
    torchpkg("backend", "build", tmp_path / "sim", "--sdk", sdk)
    assert Sdk.open(sdk).manifest.libstdcxx_floor == arm_sdk.manifest.libstdcxx_floor
    assert {case["status"] for case in suite(sdk)["cases"]} == {"device", "fallback"}
