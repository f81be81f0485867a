"""Bundling, relocating and exchanging the BLAS, on tiny libraries that are then really loaded."""

import shutil
import sys

import pytest

from support.commands import run
from support.libraries import CBLAS_DOTS, defining, make_library, make_torch_folder, zip_wheel
from torchpkg import InputError, TorchpkgError
from torchpkg.blas import find_blas
from torchpkg.blas.licensing import blas_component
from torchpkg.blas.link import add_libtorch, write_adapter
from torchpkg.blas.provider import BlasRequest
from torchpkg.origins.cuda import without_cuda
from torchpkg.origins.wheel import unpack
from torchpkg.sdk.components import known_component
from torchpkg.sdk.floors import share_cxx_runtime
from torchpkg.sdk.folder import CXX_RUNTIME
from torchpkg.sdk.library_set import LibrarySet, Supplier
from torchpkg.sdk.linkage import Linkage, uses_cxx11_abi
from torchpkg.sdk.relocate import write_libraries
from torchpkg.system.arch import host_arch
from torchpkg.system.elf import read_elf
from torchpkg.system.toolchain import system_toolchain


def link(torch, folder, library=None):
    arch, toolchain = host_arch(), system_toolchain(host_arch())
    tree = unpack(torch, arch, folder / "raw")
    if tree.has_cuda:
        tree = without_cuda(tree, toolchain, offline=True)
    blas = find_blas(library and str(library), BlasRequest(arch=arch))
    pytorch = Supplier(known_component("torchpkg", "test"), tree.library_folders, strip=True)
    libraries = LibrarySet(arch)
    linked = add_libtorch(libraries, tree, pytorch, blas, blas and blas_component(blas, None))
    libraries.add_openmp([(toolchain.library("libgomp.so.1"), pytorch)])
    write_libraries(libraries, toolchain, folder / "lib")
    write_adapter(linked.libraries, toolchain, folder / "lib")
    shutil.rmtree(folder / "raw")
    return linked, (folder / "lib").rename(folder / "moved lib")


def answer(lib):
    script = "import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).answer())"
    return int(run(sys.executable, "-c", script, lib / "libtorch_cpu.so").stdout)


@pytest.mark.parametrize("dependencies", ["torch.libs", "torch/lib"])
def test_a_chain_of_libraries_runs_after_its_source_is_deleted(tmp_path, dependencies):
    linked, lib = link(make_torch_folder(tmp_path / "site", dependencies), tmp_path)
    shutil.rmtree(tmp_path / "site")
    assert answer(lib) == 11
    assert linked.fallback_symbols == ()
    assert {read_elf(path).run_paths for path in lib.iterdir()} == {("$ORIGIN",)}
    assert not list(lib.glob("*python*")) and not list(lib.glob("*_test*"))


def make_cuda_folder(site):
    """As from 2.11: CUDA's and NVPL's BLAS under symbol versions, and LAPACK without. No release has cudaNewest."""
    torch = make_torch_folder(site)
    shutil.rmtree(site / "torch.libs")

    def nvidia(name, *symbols):
        return make_library(torch / "lib" / name, defining(*symbols, value=7), flags=["-Wl,--default-symver"])

    needs = [
        nvidia("libcudart.so.13", "cudaNewest", "cudaGetErrorString"),
        nvidia("libcupti.so.13", "cuptiGetResultString"),
        nvidia("libnvpl_blas_lp64_gomp.so.0", "sgemm_"),
        make_library(torch / "lib/libnvpl_lapack_lp64_gomp.so.0", defining("dgetrf_", value=7)),
    ]
    source = """extern "C" {
        int sgemm_(), dgetrf_(), cudaNewest(), cuptiGetResultString(int, const char**);
        const char* cudaGetErrorString(int);
        int answer() {
          const char* text = nullptr;
          cuptiGetResultString(1, &text);
          return text == cudaGetErrorString(1) && *text ? 100 * cudaNewest() + 10 * sgemm_() + dgetrf_() : 0;
        }
    }"""
    cpu = make_library(torch / "lib/libtorch_cpu.so", source, needs=[torch / "lib/libc10.so", *needs])
    make_library(torch / "lib/libtorch.so", needs=[cpu, make_library(torch / "lib/libtorch_cuda.so")])
    return torch


@pytest.mark.parametrize(("own_blas", "expected"), [(False, 100_11), (True, 100_21)])
def test_a_cuda_build_runs_without_any_nvidia_library(site, tmp_path, own_blas, expected):
    torch = make_cuda_folder(tmp_path / "cuda")
    with pytest.raises(TorchpkgError, match=r"takes its OpenBLAS from the wheel of 2\.5\.1"):
        link(torch, tmp_path / "first")
    (tmp_path / "cache/wheels").mkdir(parents=True)
    zip_wheel(site, tmp_path / "cache/wheels/torch-2.5.1-cp311-cp311-linux_aarch64.whl")
    blas = make_library(tmp_path / "p/libfast.so", defining("sgemm_", *CBLAS_DOTS, value=2)) if own_blas else None
    _, lib = link(torch, tmp_path, blas)
    shutil.rmtree(torch)
    assert answer(lib) == expected
    libraries = [read_elf(path) for path in lib.iterdir()]
    assert not [
        name for elf in libraries for name in (elf.path.name, *elf.needed) if name.startswith(("libcu", "libnv"))
    ]
    # A real CUDA in the same program keeps its own calls.
    assert not [name for elf in libraries for name in elf.exports if name.startswith("cu")]


def test_a_library_that_needs_a_new_libstdcxx_finds_the_sdks(tmp_path):
    def versioned(path, version):
        (tmp_path / "versions").write_text(f"{version} {{ *; }};")
        flags = ["-nostdlib", f"-Wl,--version-script={tmp_path / 'versions'}"]
        return make_library(path, defining("feature"), flags=flags)

    for name, version in (("libold.so", "GLIBCXX_3.4.19"), ("libnew.so", "CXXABI_1.3.15")):
        runtime = versioned(tmp_path / "compiler/libstdc++.so.6", version)
        source = 'extern "C" int feature(); int use() { return feature(); }'
        make_library(tmp_path / "lib" / name, source, needs=[runtime], flags=["-nostdlib"])
    assert Linkage(tmp_path).floors()[1] == "3.4.33"
    versioned(tmp_path / CXX_RUNTIME, "CXXABI_1.3.15")
    share_cxx_runtime(tmp_path, host_arch())
    assert Linkage(tmp_path).floors()[1] == "3.4.19"


def test_what_a_provider_opens_by_name_comes_along(site, tmp_path):
    make_library(tmp_path / "p/libcore.so", defining("kernel", value=3))
    make_library(tmp_path / "p/libunnamed.so")
    source = """#include <dlfcn.h>
        extern "C" int sgemm_() { return ((int (*)())dlsym(dlopen("libcore.so", RTLD_NOW), "kernel"))(); }
    """
    _, lib = link(site, tmp_path, make_library(tmp_path / "p/libfast.so", source + defining(*CBLAS_DOTS)))
    shutil.rmtree(tmp_path / "p")
    assert answer(lib) == 31 and not (lib / "libunnamed.so").exists()


def test_what_a_provider_lacks_comes_from_an_openblas_that_keeps_to_itself(site, tmp_path):
    provider = make_library(tmp_path / "p/libfast.so", defining("sgemm_", "shared_helper", *CBLAS_DOTS, value=2))
    linked, lib = link(site, tmp_path, provider)
    assert answer(lib) == 21  # 22 if OpenBLAS's dgetrf_ reached the provider's helper
    assert linked.fallback_symbols == ("dgetrf_",)
    assert "sgemm_" in linked.symbols["libfast.so"]


def test_a_complete_provider_leaves_openblas_out_and_brings_its_own_needs(site, tmp_path):
    helper = make_library(tmp_path / "p/libhelper.so", defining("dgetrf_", value=3), soname=False)
    source = defining("sgemm_", *CBLAS_DOTS, value=2)
    linked, lib = link(site, tmp_path, make_library(tmp_path / "p/libfast.so", source, needs=[helper], soname=False))
    shutil.rmtree(tmp_path / "p")
    assert answer(lib) == 23
    assert linked.fallback_symbols == ()
    assert not list(lib.glob("libopenblas*"))


def test_a_missing_dependency_of_the_provider_is_named(site, tmp_path):
    helper = make_library(tmp_path / "p/libhelper.so")
    provider = make_library(tmp_path / "p/libfast.so", defining("sgemm_"), needs=[helper])
    helper.unlink()
    with pytest.raises(InputError, match=r"libfast\.so needs libhelper\.so"):
        link(site, tmp_path, provider)


@pytest.mark.parametrize("runtime", ["libgomp-abc1.so.1", "libomp.so"])
def test_every_openmp_runtime_becomes_one(site, tmp_path, runtime):
    needs = [make_library(tmp_path / "p" / runtime, defining("which_runtime"))]
    _, lib = link(site, tmp_path, make_library(tmp_path / "p/libfast.so", defining("sgemm_"), needs=needs))
    assert [path.name for path in lib.glob("*omp*")] == ["libgomp.so.1"]
    assert "libgomp.so.1" in read_elf(lib / "libfast.so").needed
    assert ("which_runtime" in read_elf(lib / "libgomp.so.1").exports) == (runtime == "libomp.so")


def test_a_blas_with_its_own_thread_pool_is_flagged(site, tmp_path, caplog):
    source = "#include <pthread.h>\n" + defining("sgemm_") + "auto start = pthread_create;"
    link(site, tmp_path, make_library(tmp_path / "p/libfast.so", source))
    assert "starts its own threads" in caplog.text


@pytest.mark.parametrize("abi", [0, 1])
def test_the_string_abi_is_read_from_the_symbols(tmp_path, abi):
    source = "#include <string>\nnamespace c10 { struct Error { Error(std::string); }; Error::Error(std::string) {} }"
    library = make_library(tmp_path / "libc10.so", source, flags=[f"-D_GLIBCXX_USE_CXX11_ABI={abi}"])
    assert uses_cxx11_abi(read_elf(library)) == bool(abi)
