"""Other BLAS libraries under the real libtorch. A build ends with verification, so each has passed the probes."""

import shutil

import pytest
import torch

from support import models
from support.commands import SCRIPTS, run, torchpkg, torchpkg_json
from support.libraries import CBLAS_DOTS, defining, make_library
from support.sdks import linked_copy
from support.served import Served
from torchpkg import Arch
from torchpkg.system.arch import host_arch
from torchpkg.system.elf import read_elf
from torchpkg.system.patcher import Patcher
from torchpkg.system.toolchain import get_toolchain
from torchpkg.verification.run import check_files

LIB = "usr/lib/aarch64-linux-gnu"


def test_blis_serves_blas_and_openblas_the_lapack_that_it_lacks(blis_sdk):
    manifest = blis_sdk.manifest
    assert manifest.blas == "blis"
    assert {"sgemm_", "zgemm_"} <= set(manifest.blas_symbols["libblis.so.4"])
    assert "dgetrf_" in manifest.blas_fallback_symbols and "sgemm_" not in manifest.blas_fallback_symbols
    assert (blis_sdk.path / "share/licenses/blis/LICENSE").is_file()


@pytest.mark.extended
def test_another_openblas_replaces_the_wheels(build_sdk, debian):
    sdk = build_sdk("openblas", "--blas", "openblas", "--blas-root", debian)
    assert list(sdk.manifest.blas_symbols) == ["libopenblas.so.0"]
    assert [path.name for path in (sdk.path / "lib").glob("libopenblas*")] == ["libopenblas.so.0"]


def make_kml_stand_in(debian, release, unit):
    """Not KML: BLIS and Netlib's LAPACK under its names, needing LLVM's OpenMP as BiSheng's build does."""
    lib = release / "kml/bisheng/lib" / unit
    (lib / "kblas/multi").mkdir(parents=True)
    (release / "compiler/bisheng/lib").mkdir(parents=True)
    (release / "LICENSE").write_text("The terms of a stand-in.")
    shutil.copy(debian / "usr/lib/llvm-19/lib/libomp.so.5", release / "compiler/bisheng/lib/libomp.so")
    kblas = Patcher(shutil.copy(debian / LIB / "blis-openmp/libblis.so.4", lib / "kblas/multi/libkblas.so"), Arch.ARM64)
    kblas.rename_symbols({"bli_info_get_version_str": "KBLASGetVersion"})
    kblas.set_soname("libkblas.so.1")
    kblas.replace_needed("libgomp.so.1", "libomp.so")
    lapack = shutil.copy(debian / LIB / "lapack/liblapack.so.3", lib / "libklapack_full.so")
    run(
        SCRIPTS / "patchelf",
        "--page-size",
        65536,
        "--set-soname",
        lapack.name,
        "--remove-needed",
        "libblas.so.3",
        lapack,
    )


def test_a_kml_stand_in_is_linked_with_its_lapack_and_its_openmp(build_sdk, debian, tmp_path):
    # On an ARM64 host, QEMU is the system's, which may know no CPU with 256-bit SVE.
    cpu, unit = ("kunpeng920", "neon") if host_arch() is Arch.ARM64 else ("kunpeng920b", "sve")
    make_kml_stand_in(debian, tmp_path / "HPCKit/25.1.0", unit)
    next(tmp_path.rglob("libkblas.so")).chmod(0o700)
    sdk = build_sdk("kml", "--blas", "kml", "--mkldnn", "--blas-root", tmp_path, "--target-cpu", cpu)
    assert (sdk.path / "lib/libkblas.so.1").stat().st_mode & 0o777 == 0o600
    manifest = sdk.manifest
    assert (manifest.blas, manifest.blas_variant, manifest.target_cpu) == ("kml", f"{unit}-bisheng", cpu)
    assert "sgemm_" in manifest.blas_symbols["libkblas.so.1"]
    assert "dgesdd_" in manifest.blas_symbols["libklapack_full.so"]
    assert "__kmpc_fork_call" in read_elf(sdk.path / "lib/libgomp.so.1").exports
    assert (sdk.path / "share/licenses/kml/LICENSE").read_text() == "The terms of a stand-in."
    assert [each.name for each in manifest.inputs if not each.redistributable] == ["kml"]

    options = ["torchrun-cpp", "--sdk", sdk, "-o", tmp_path / "bundle"]
    assert "--allow-proprietary" in torchpkg("bundle", *options, status=2).stderr
    if unit == "sve":
        assert "built for sve" in torchpkg("bundle", *options, "--allow-proprietary", "--cpu=pi5", status=1).stderr
    bundled = torchpkg_json("bundle", *options, "--allow-proprietary", f"--cpu={cpu}")["files"]
    assert {"lib/libkblas.so.1", "lib/libklapack_full.so", "share/licenses/kml/LICENSE"} <= set(bundled)


@pytest.mark.extended
@pytest.mark.skipif(host_arch() is Arch.ARM64, reason="the system's QEMU may not know SME")
def test_a_stand_in_for_kml_s_matrix_build_keeps_a_large_product(build_sdk, debian, tmp_path):
    make_kml_stand_in(debian, tmp_path / "HPCKit/26.1.0", "matrix")
    options = ["--blas", "kml", "--mkldnn", "--blas-root", tmp_path, "--target-cpu", "kunpeng920f-sme512"]
    served = Served(build_sdk("kml-matrix", *options))
    served.open(models.traced(torch.nn.Linear(128, 128).eval(), (torch.randn(9, 128),), tmp_path / "m.pt"))
    assert [layer["kernel"] for layer in served.request("run")["optimization"]["layers"]] == ["kml"]


def test_a_blas_with_wrong_answers_fails_each_probe_and_keeps_the_earlier_sdk(arm_sdk, tmp_path):
    earlier = linked_copy(arm_sdk, tmp_path / "sdk")
    source = defining("sgemm_", "sgemv_", "sdot_", "dgetrf_", "dgetrs_", "dgeqrf_", "dgesdd_", *CBLAS_DOTS)
    compiler = get_toolchain("pinned", Arch.ARM64, offline=True).cxx
    wrong = make_library(tmp_path / "libwrong.so", source, compiler=compiler)
    message = torchpkg("build", "--blas", wrong, "--target-cpu", "cortex-a53", "-o", earlier.path, status=1).stderr
    for probe in ("gemm", "gemv", "dot", "solve", "qr", "svd"):
        assert f"failed  {probe}\n          lib/libwrong.so: " in message
    assert "failed  torchscript" in message
    assert check_files(earlier).passed
