"""A program that uses libtorch together with the system's threads, headers and libraries."""

import shutil

import pytest

from support.commands import SCRIPTS, run, torchpkg, unavailable
from support.debian import run_on, unpack
from support.projects import PROGRAMS, built, compile_for_arm, configure, pkg_config, write_project

SYSTEM_CALLS = r"""
#include <c10/util/Exception.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <iostream>
#include <thread>
int main() {
  std::thread([] { shm_unlink(""); }).join();
  try { TORCH_CHECK(false, 1.5); } catch (const c10::Error& error) { std::cout << error.msg() << "\n"; }
  Dl_info where;
  dladdr(dlsym(RTLD_DEFAULT, "sgemm_"), &where);
  std::cout << where.dli_fname << "\n";
}"""
BATCHES = r"""
#include <torch/data.h>
#include <iostream>
int main() {
  auto numbers = torch::data::datasets::TensorDataset(torch::ones(10));
  auto loader = torch::data::make_data_loader(numbers, torch::data::DataLoaderOptions(4).workers(2));
  for (const auto& batch : *loader) std::cout << batch.size() << " ";
}"""


@pytest.mark.parametrize("how", ["cmake", "pkg-config"])
def test_threads_link_and_a_neighbours_blas_does_not_serve_libtorch(arm_sdk, bullseye, tmp_path, how):
    other = compile_for_arm(tmp_path / "libblas.so", 'extern "C" void sgemm_() {}', "-shared", "-fPIC")
    neighbour = compile_for_arm(tmp_path / "libvision.so", "", "-shared", "-Wl,--no-as-needed", other)
    if how == "cmake":
        commands = f'add_executable(p main.cpp)\ntarget_link_libraries(p -Wl,--no-as-needed "{neighbour}" torch)'
        program = built(arm_sdk, write_project(tmp_path / "p", commands, main_cpp=SYSTEM_CALLS), tmp_path / "b")
    else:
        flags = ["-Wl,--no-as-needed", neighbour, "-Wl,--as-needed", *pkg_config(arm_sdk, tmp_path)]
        program = compile_for_arm(tmp_path / "p", SYSTEM_CALLS, *flags)
    message, blas = run_on(bullseye, program).stdout.splitlines()
    assert message == "1.5" and "/lib/libopenblas" in blas


@pytest.mark.extended
def test_libtorchs_data_loader(arm_sdk, bullseye, tmp_path):
    source = write_project(
        tmp_path / "p", "add_executable(p main.cpp)\ntarget_link_libraries(p torch)", main_cpp=BATCHES
    )
    assert run_on(bullseye, built(arm_sdk, source, tmp_path / "b")).stdout == "4 4 2 "


def test_the_systems_headers_come_before_pytorchs_copies(native_sdk, tmp_path):
    if run("sh", "-c", "pkg-config --exists protobuf && echo yes || true").stdout == "":
        unavailable("libprotobuf-dev is not installed")
    assert sorted(path.name for path in (native_sdk.path / "include").iterdir()) == [
        *("ATen", "c10", "caffe2", "third_party", "torch", "torchpkg")
    ]
    main = """#include <c10/util/Exception.h>
        #include <google/protobuf/stubs/common.h>
        #include <fxdiv.h>  // only PyTorch has it
        int main() { GOOGLE_PROTOBUF_VERIFY_VERSION; TORCH_CHECK(fxdiv_init_uint32_t(7).value == 7); }"""
    commands = """find_package(Protobuf REQUIRED)
        add_executable(p main.cpp)
        target_link_libraries(p torch protobuf::libprotobuf)"""
    run(built(native_sdk, write_project(tmp_path / "p", commands, main_cpp=main), tmp_path / "b"))
    run("g++", tmp_path / "p/main.cpp", *pkg_config(native_sdk, tmp_path), "-lprotobuf", "-o", tmp_path / "other")
    run(tmp_path / "other")


def test_a_library_with_the_other_string_abi_is_named_when_the_project_is_configured(arm_sdk, tmp_path):
    takes = "#include <string>\nnamespace cv { int read(const std::string& name) { return name.size(); } }"
    hides = '#include <string>\nextern "C" int count(const char* name) { return (std::string(name) + name).find("a"); }'
    compile_for_arm(tmp_path / "libnew.so", takes, "-shared", "-fPIC")
    compile_for_arm(tmp_path / "libold.so", takes, "-shared", "-fPIC", "-D_GLIBCXX_USE_CXX11_ABI=0")
    compile_for_arm(tmp_path / "libplain.so", hides, "-shared", "-fPIC")
    commands = f"""
        add_library(vision SHARED IMPORTED)
        set_target_properties(vision PROPERTIES
          IMPORTED_LOCATION_RELEASE "{tmp_path}/libnew.so" IMPORTED_CONFIGURATIONS RELEASE)
        add_library(middle STATIC main.cpp)
        target_link_libraries(middle PRIVATE ${{NEIGHBOUR}})
        add_executable(apart main.cpp)
        target_link_libraries(apart vision)
        add_executable(p main.cpp)
        target_link_libraries(p middle "{tmp_path}/libold.so" "{tmp_path}/libplain.so" m torchpkg::runner)"""
    source = write_project(tmp_path / "p", commands, main_cpp="")
    assert configure(arm_sdk, source, tmp_path / "b").stderr == ""
    warning = " ".join(run(SCRIPTS / "cmake", tmp_path / "b", "-DNEIGHBOUR=vision").stderr.split())
    assert all(part in warning for part in ("p links libtorch 2.5.1", "libnew.so", "--torch 2.9.1", "--cxx11-abi"))
    assert run(SCRIPTS / "cmake", tmp_path / "b", "-DTORCH_CHECK_STRING_ABI=OFF").stderr == ""


@pytest.mark.extended
def test_debians_opencv(arm_sdk, build_sdk, bookworm, tmp_path):
    root = unpack("bookworm", ["libopencv-imgproc-dev"], tmp_path / "root")
    lib, source = root / "usr/lib/aarch64-linux-gnu", PROGRAMS / "opencv"
    folders = [lib, lib / "blas", lib / "lapack", root / "lib/aarch64-linux-gnu"]
    warning = " ".join(configure(arm_sdk, source, tmp_path / "old", f"-DDEBIAN={root}").stderr.split())
    assert "libopencv_" in warning and "--torch 2.9.1" in warning

    program = built(build_sdk("2.9", "--torch", "2.9.1"), source, tmp_path / "new", f"-DDEBIAN={root}")
    options = [*(f"--lib-dir={folder}" for folder in folders), "--cpu=pi4", "-o", tmp_path / "bundle"]
    refusal = torchpkg("bundle", program, *options, "--target=debian-11", status=1).stderr
    assert "needs GLIBC_2.3" in refusal and "Take that file from debian-11" in refusal
    torchpkg("bundle", program, *options, "--target=debian-12")
    shutil.rmtree(root)
    assert (tmp_path / "bundle/share/licenses/bundled/libopencv-core406/copyright").is_file()
    printed = run_on(bookworm, tmp_path / "bundle/bin/opencv").stdout.splitlines()
    assert printed[-3:-1] == ["OpenCV 4.6.0: 576", "caught both"] and "/lib/libopenblas" in printed[-1]
