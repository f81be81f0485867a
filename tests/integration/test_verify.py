"""Each check of `torchpkg verify` sees an SDK that was broken for it."""

import shutil

import pytest

from support.commands import SCRIPTS, run, torchpkg, torchpkg_json
from support.libraries import defining, make_library, relabel
from support.sdks import edit_manifest, linked_copy, own
from torchpkg import Arch
from torchpkg.sdk.launch import Launcher, consumer_toolchain, launcher_for
from torchpkg.sdk.linkage import Linkage
from torchpkg.verification.binaries import check_target
from torchpkg.verification.consumer import check_consumer
from torchpkg.verification.probes import run_probes
from torchpkg.verification.run import FILE_CHECKS

CONFIG = "share/cmake/Torch/TorchConfig.cmake"


@pytest.fixture
def sdk(arm_sdk, tmp_path):
    return linked_copy(arm_sdk, tmp_path / "sdk")


def patch(sdk, name, *options):
    run(SCRIPTS / "patchelf", "--page-size", 65536, *options, own(sdk, name))


def append(sdk, name, text):
    with own(sdk, name).open("a") as file:
        file.write(text)


def replace(sdk, name, old, new):
    path = own(sdk, name)
    path.write_text(path.read_text().replace(old, new))


def add_library(sdk, name, source="", **options):
    make_library(sdk.path / "lib" / name, source, arch=Arch.ARM64, **options)


def needing(sdk, version):
    """Adds a library that needs that version of glibc's exp."""
    script = sdk.path.parent / "versions"
    script.write_text(f"{version} {{ global: exp; }};")
    flags = ["-nostdlib", "-fno-builtin", "-w"]
    libm = make_library(
        sdk.path.parent / "libm.so.6", defining("exp"), flags=[*flags, f"-Wl,--version-script={script}"]
    )
    add_library(sdk, "libnew.so", 'extern "C" int exp(); int use() { return exp(); }', needs=[libm], flags=flags)


BREAKAGES = [
    ("hashes", "include/ATen/ATen.h: has changed", lambda s: append(s, "include/ATen/ATen.h", " ")),
    ("hashes", "include/ATen/ATen.h: is missing", lambda s: (s.path / "include/ATen/ATen.h").unlink()),
    ("hashes", "lib/extra: is not in the manifest", lambda s: (s.path / "lib/extra").touch()),
    ("hashes", "bin/torchrun-cpp: cannot be executed", lambda s: own(s, "bin/torchrun-cpp").chmod(0o644)),
    ("architecture", "lib/libc10.so: is for x86_64", lambda s: relabel(own(s, "lib/libc10.so"), Arch.X86_64)),
    ("architecture", "lib/libc10.so: is not a sound", lambda s: own(s, "lib/libc10.so").write_bytes(b"\x7fELF")),
    (
        "dependencies",
        "lib/libc10.so: needs libz.so.1",
        lambda s: patch(s, "lib/libc10.so", "--add-needed", "libz.so.1"),
    ),
    ("dependencies", "lib/libtorch.so: needs libtorch_cpu.so", lambda s: patch(s, "lib/libtorch.so", "--remove-rpath")),
    (
        "dependencies",
        "libgomp.so.1 lacks",
        lambda s: shutil.copy(s.path / "lib/libtorch.so", own(s, "lib/libgomp.so.1")),
    ),
    ("blas-symbols", "lib/libtorch_cpu.so: calls caxpy_", lambda s: next(s.path.glob("lib/libopenblas*")).unlink()),
    (
        "run-paths",
        "lib/libc10.so: has the run path '/build'",
        lambda s: patch(s, "lib/libc10.so", "--set-rpath", "$ORIGIN:/build"),
    ),
    ("run-paths", "leaves the SDK", lambda s: patch(s, "lib/libc10.so", "--set-rpath", "$ORIGIN/../../torch.libs")),
    (
        "alignment",
        "lib/lib4k.so: cannot be loaded",
        lambda s: add_library(s, "lib4k.so", flags=["-Wl,-z,max-page-size=4096"]),
    ),
    ("no-python", "lib/libtorch_python.so: is part of Python", lambda s: add_library(s, "libtorch_python.so")),
    (
        "no-python",
        "lib/libx.so: is part",
        lambda s: add_library(s, "libx.so", 'extern "C" int Py_Main(); int x = Py_Main();'),
    ),
    ("openmp", "lib/libgomp-abc.so.1: is an OpenMP runtime", lambda s: add_library(s, "libgomp-abc.so.1")),
    ("openmp", "lib/libc10.so: needs libomp.so", lambda s: patch(s, "lib/libc10.so", "--add-needed", "libomp.so")),
    ("string-abi", "lib/libc10.so: does not have", lambda s: edit_manifest(s, cxx11_abi=True)),
    ("floors", "lib/libnew.so: needs GLIBC_2.18 for exp", lambda s: needing(s, "GLIBC_2.18")),
    ("floors", "lib/libtorchrun.so: needs GLIBCXX_3.4.2", lambda s: shutil.rmtree(s.path / "lib/torchpkg")),
    (
        "build-files",
        "absolute path /opt/OpenBLAS/lib/libopenblas.so",
        lambda s: append(s, CONFIG, 'set(L "c10;/opt/OpenBLAS/lib/libopenblas.so")'),
    ),
    (
        "build-files",
        "torch.pc:13: holds the absolute path /build",
        lambda s: replace(s, "lib/pkgconfig/torch.pc", "-L${libdir}", "-L/build"),
    ),
    ("build-files", f"{CONFIG}: does not pass on cxx_std_17", lambda s: replace(s, CONFIG, "cxx_std_17", "cxx_std_11")),
    ("licenses", "the licence of openblas is missing", lambda s: shutil.rmtree(s.path / "share/licenses/openblas")),
    ("licenses", "lib/libx.so: belongs to no input", lambda s: add_library(s, "libx.so")),
]


@pytest.mark.parametrize(("check", "expected", "damage"), BREAKAGES, ids=[b[0] for b in BREAKAGES])
def test_a_file_check_names_the_file_and_the_cure(sdk, check, expected, damage):
    sdk = result if isinstance(result := damage(sdk), type(sdk)) else sdk
    failures = list(FILE_CHECKS[check](sdk, Linkage(sdk.path)))
    assert any(expected in f"{failure.file}: {failure.problem}" for failure in failures), failures
    assert all(failure.cure for failure in failures)


def test_every_file_check_has_a_breakage():
    assert {check for check, _, _ in BREAKAGES} == set(FILE_CHECKS)


@pytest.mark.parametrize(("version", "fits"), [("GLIBC_2.9", True), ("GLIBC_2.28", True), ("GLIBC_2.29", False)])
def test_symbol_versions_are_held_against_the_target(sdk, version, fits):
    needing(sdk, version)
    linkage = Linkage(sdk.path)
    problems = [f"{failure.file}: {failure.problem}" for failure in check_target("openeuler-20.03", sdk, linkage)]
    assert problems == ([] if fits else ["lib/libnew.so: needs GLIBC_2.29 for exp, but openeuler-20.03 has 2.28"])
    assert not list(check_target("ubuntu-20.04", sdk, linkage))


def test_a_copy_on_the_host_does_not_hide_a_missing_library(sdk, tmp_path):
    openblas = next(sdk.path.glob("lib/libopenblas*"))
    shutil.move(openblas, tmp_path)
    report = torchpkg_json("verify", sdk, status=1, env={"LD_LIBRARY_PATH": str(tmp_path)})
    checks = {check["name"]: check for check in report["checks"]}
    assert openblas.name in checks["dependencies"]["failures"][0]["problem"]
    assert checks["probes"]["status"] == "skipped"
    assert "FAILED" in torchpkg("verify", sdk, status=1).stdout


def test_the_probes_hold_the_manifest_against_what_really_ran(sdk):
    sdk = edit_manifest(sdk, mkldnn=False, blas_symbols={"libkblas.so.1": ["sgemm_"]})
    failed = {check.name: check.failures[0].problem for check in run_probes(sdk, launcher_for(sdk)) if check.failures}
    assert set(failed) == {"convolution", "blas-binding"}
    assert "sgemm_ was served by libopenblas" in failed["blas-binding"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('message(WARNING "static library kineto_LIBRARY-NOTFOUND not found.")', "fails or warns"),
        ('set_target_properties(c10 PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")', "does not compile or link"),
        (
            'set_property(TARGET c10 PROPERTY INTERFACE_LINK_OPTIONS "LINKER:--no-as-needed,-l:libatomic.so.1")',
            "outside the SDK",
        ),
    ],
)
def test_the_consumer_check_sees_a_bad_cmake_package(native_sdk, tmp_path, line, expected):
    sdk = linked_copy(native_sdk, tmp_path / "sdk")
    append(sdk, CONFIG, line)
    (check,) = check_consumer(sdk, consumer_toolchain(sdk), Launcher())
    assert expected in check.failures[0].problem
