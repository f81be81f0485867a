"""Planning a compile, and finding its tools. Nothing is downloaded or compiled."""

import os
import shutil

import pytest

from support.commands import torchpkg, torchpkg_json
from support.libraries import make_library
from support.stand_in_source import make_source
from torchpkg import Arch, BuildSpec, InputError
from torchpkg.building.plan import make_plan
from torchpkg.compiling import prerequisites
from torchpkg.compiling.acl import check_acl_abi
from torchpkg.compiling.compilers import Compiler, find_compiler, suit_to_release
from torchpkg.compiling.prerequisites import GIB, check_prerequisites, default_jobs, usable_memory
from torchpkg.compiling.submodules import check_submodules, excuse_unused_submodules
from torchpkg.system.arch import host_arch
from torchpkg.system.logged import Progress, failure


def recipe(**options):
    return make_plan(BuildSpec(**options)).recipe


@pytest.mark.parametrize(("flag", "onednn"), [("--mkldnn", "ON"), ("--no-mkldnn", "OFF")])
def test_a_dry_run_prints_each_option_and_touches_nothing(tmp_path, flag, onednn):
    printed = torchpkg("build", "--cpu", "kunpeng920", flag, "-D", "USE_XNNPACK:BOOL=ON", "--dry-run").stdout
    assert {f"USE_MKLDNN={onednn}", "USE_XNNPACK=ON", "USE_CUDA=OFF", "BLAS=Generic"} <= set(printed.split())
    assert "at v2.5.1" in printed and "-mcpu=tsv110" in printed
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("options", "origin", "abi"),
    [
        (["--cxx11-abi"], "source", "1"),
        (["--compiler", "gcc"], "source", "0"),
        (["--torch", "2.6", "--no-mkldnn"], "source", "1"),
        (["--torch", "2.6", "--cxx11-abi"], "wheel", None),
        (["--no-cxx11-abi"], "wheel", None),
    ],
)
def test_only_what_no_wheel_has_is_compiled(options, origin, abi):
    plan = torchpkg_json("build", *options, "--dry-run")
    assert (plan["origin"], plan["cmake_options"].get("GLIBCXX_USE_CXX11_ABI")) == (origin, abi)


def test_a_compile_is_shared_by_every_blas_but_not_by_other_code(tmp_path):
    blas = make_library(tmp_path / "libmine.so", 'extern "C" void sgemm_() {}', arch=Arch.ARM64)
    folder = recipe(source="debian").folder
    assert recipe(source="debian", blas=str(blas), jobs=7, output=tmp_path / "other").folder == folder
    others = [{"mkldnn": False}, {"cpu": "graviton3"}, {"compiler": "gcc"}, {"defines": ["A=1"]}]
    assert len({folder, *(recipe(source="debian", **other).folder for other in others)}) == 5


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"source": "absent"}, "not a folder, an archive or a git URL"),
        ({"source": "."}, "not PyTorch's source"),
        ({"source": "debian", "torch": "2.5.1"}, "Debian 13 has PyTorch 2.6.0"),
        ({"source": "debian", "cxx11_abi": False}, "new string ABI"),
        ({"source": "debian", "acl": "."}, "built without it"),
        ({"source": "debian", "arch": "x86_64"}, "arm64 only"),
        ({"source": "debian", "wheel": "."}, "--wheel"),
        ({"source": "debian", "build_dir": "a;b"}, "';'"),
        ({"source": "file:///x#--upload-pack=y"}, "not a git tag"),
        ({"acl": ".", "mkldnn": False}, "a part of oneDNN"),
        ({"acl": "."}, "libarm_compute.so"),
        ({"cpu": "z80"}, "Unknown CPU"),
        ({"defines": ["USE_XNNPACK"]}, "NAME=VALUE"),
        ({"defines": ["BLAS=KML"]}, "--blas"),
        ({"launcher": "distcc"}, "for a compile"),
    ],
)
def test_what_cannot_be_compiled_is_refused_in_the_plan(options, expected):
    with pytest.raises(InputError, match=expected):
        recipe(**options)


def test_a_password_in_a_url_is_not_shown():
    printed = torchpkg("build", "--source", "https://me:secret@example.invalid/fork.git#fix", "--dry-run").stdout
    assert "example.invalid/fork.git at fix" in printed and "secret" not in printed


def test_acl_is_switched_on_with_a_build_of_it(tmp_path):
    (tmp_path / "acl/arm_compute").mkdir(parents=True)
    (tmp_path / "acl/arm_compute/graph.h").touch()
    for name in ("libarm_compute.so", "libarm_compute_graph.so"):
        make_library(tmp_path / "acl/build" / name, arch=Arch.ARM64)
    assert make_plan(BuildSpec(acl=tmp_path / "acl")).cmake_options["USE_MKLDNN_ACL"] == "ON"


@pytest.mark.parametrize("built_with", [0, 1])
def test_acl_must_have_pytorchs_string_abi(tmp_path, built_with):
    source, flags = "#include <string>\nvoid fail(std::string) {}", [f"-D_GLIBCXX_USE_CXX11_ABI={built_with}"]
    make_library(tmp_path / "build/libarm_compute.so", source, flags=flags, arch=Arch.ARM64)
    check_acl_abi(tmp_path, cxx11_abi=bool(built_with))
    with pytest.raises(InputError, match=f"_GLIBCXX_USE_CXX11_ABI={1 - built_with}"):
        check_acl_abi(tmp_path, cxx11_abi=not built_with)


@pytest.mark.parametrize(
    ("kind", "version", "flag"),
    [
        ("gcc", "2.6.0", "-mcpu=neoverse-v1+nobf16"),
        ("gcc", "2.7.1", "-mcpu=neoverse-v1"),
        ("clang", "2.6.0", "-mcpu=neoverse-v1"),
    ],
)
def test_only_2_6_with_gcc_goes_without_bf16(kind, version, flag):
    compiler = Compiler(
        kind=kind, cc=None, cxx=None, version="14", cpu_flags=("-mcpu=neoverse-v1",), cpu_features=("bf16", "sve")
    )
    suited = suit_to_release(compiler, version)
    assert suited.cpu_flags == (flag,) and ("bf16" in suited.cpu_features) == ("nobf16" not in flag)


def test_options_follow_the_release_and_the_cpu():
    old, new = (make_plan(BuildSpec(torch=v, cpu=cpu)).cmake_options for v, cpu in (("2.9", "pi5"), ("2.10", "a64fx")))
    assert "USE_PRIORITIZED_TEXT_FOR_LD" not in old and new["USE_PRIORITIZED_TEXT_FOR_LD"] == "OFF"
    assert (old["TORCHPKG_SVE_KERNELS"], new["TORCHPKG_SVE_KERNELS"]) == ("OFF", "ON")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--torch", "2.6"], "ON"),
        (["--torch", "2.6", "--launcher", "distcc"], "OFF"),
        (["--torch", "2.6", "--compiler", "clang"], "OFF"),
        (["--torch", "2.5"], "OFF"),
        (["--torch", "2.5", "-D", "TORCHPKG_WIDE_PRECOMPILED_HEADER=ON"], "ON"),
    ],
)
def test_the_precompiled_header_is_the_default_only_where_it_has_been_compiled(options, expected):
    plan = torchpkg_json("build", "--cpu", "kunpeng920", *options, "--dry-run")
    assert plan["cmake_options"]["TORCHPKG_WIDE_PRECOMPILED_HEADER"] == expected


def test_a_release_that_checks_every_submodule_finds_a_file_in_the_unused_ones(tmp_path):
    source, options = make_source(tmp_path / "pytorch"), make_plan(BuildSpec(cpu="pi5")).cmake_options
    (source / "cmake").mkdir()
    (source / "cmake/PreBuildSteps.cmake").touch()
    listed = ("third_party/cutlass", "third_party/XNNPACK", "third_party/fmt", "../outside")
    (source / ".gitmodules").write_text("".join(f'[submodule "x"]\r\n\tpath = {name}\r\n' for name in listed))
    shutil.rmtree(source / "third_party/gemmlowp")
    excuse_unused_submodules(source)
    marked = {
        str(path.parent.relative_to(source / "third_party"))
        for path in source.rglob("CMakeLists.txt")
        if not path.stat().st_size
    }
    assert marked == {"cutlass", "XNNPACK", "fbgemm/external/asmjit"} and not (tmp_path / "outside").exists()
    check_submodules(source, options)
    with pytest.raises(InputError, match="third_party/XNNPACK"):
        check_submodules(source, options | {"USE_XNNPACK": "ON"})


def test_every_missing_prerequisite_is_reported_at_once(tmp_path, monkeypatch):
    source = make_source(tmp_path / "pytorch")
    for name in ("sleef", "ideep/mkl-dnn"):
        shutil.rmtree(source / "third_party" / name)
    monkeypatch.setenv("HPCKIT_ROOT", str(tmp_path))
    monkeypatch.setattr(prerequisites, "usable_memory", lambda: GIB)
    monkeypatch.setattr(prerequisites, "_DISK", 1 << 60)
    with pytest.raises(InputError) as refusal:
        check_prerequisites(recipe(source=source, compiler="bisheng", launcher="no-such-farm"), will_run=True)
    for part in ("GiB free", "of memory", "BiSheng was not found", "no-such-farm", "ideep/mkl-dnn, third_party/sleef"):
        assert part in refusal.value.cause


@pytest.mark.parametrize(("version", "usable"), [("17.0.6", True), ("10.0.1", False)])
def test_a_stand_in_for_bisheng_is_found_in_hpckit_whatever_its_banner(tmp_path, monkeypatch, version, usable):
    for release, number in (("9.1.0", "9.0.0"), ("25.1.0", version)):
        program = tmp_path / "套件" / release / "compiler/bisheng/bin/clang++"
        program.parent.mkdir(parents=True)
        banner = "BiSheng 毕昇编译器".encode("gbk")
        program.write_bytes(b'#!/bin/sh\n[ "$1" = --version ] && echo "%s" || echo %s\n' % (banner, number.encode()))
        program.chmod(0o755)
    monkeypatch.setenv("HPCKIT_ROOT", str(tmp_path / "套件"))
    if usable:
        compiler = find_compiler(recipe(compiler="bisheng"))
        assert (compiler.cxx, compiler.cc.name) == (program, "clang") and "-stdlib=libstdc++" in compiler.cxx_flags
    else:
        with pytest.raises(InputError, match=r"version 10\.0\.1"):
            find_compiler(recipe(compiler="bisheng"))


@pytest.mark.skipif(host_arch() is Arch.ARM64, reason="this machine is a target")
def test_native_means_nothing_on_another_architecture():
    with pytest.raises(InputError, match="Name the target"):
        recipe(cpu="native")


def test_jobs_follow_cores_and_a_containers_memory(tmp_path):
    (tmp_path / "proc").mkdir()
    (tmp_path / "proc/meminfo").write_text(f"MemAvailable: {64 << 20} kB\n")
    assert default_jobs(8, usable_memory(tmp_path)) == 8
    (tmp_path / "sys/fs/cgroup").mkdir(parents=True)
    (tmp_path / "sys/fs/cgroup/memory.max").write_text(f"{8 * GIB}\n")
    assert default_jobs(64, usable_memory(tmp_path)) == 3
    assert default_jobs(4, GIB) == 1


def test_progress_gives_steps_and_the_time_left():
    progress = Progress(0)
    assert progress.after("[1/1000] Building", 1) is None
    assert progress.after("[100/1000] Building", 600) == "100 of 1000 steps in 10 min; about 90 min left"


def test_a_failure_shows_the_first_real_error(tmp_path):
    lines = ["[1/9] Building error.cpp", "a.cpp:1: warning: error: in a string", "FAILED: b.o", "c++ -Werror -c b.cpp"]
    lines += ["In file included from b.cpp:1:", "b.h:3: error: the real one", "[3/9] Building", "c.cpp: error: later"]
    cause = failure("ninja", lines, tmp_path / "log").cause
    assert "the real one" in cause and "later" not in cause and "in a string" not in cause
    killed = ["FAILED: b.o", "c++ -c b.cpp", "c++: fatal error: Killed signal terminated program cc1plus"]
    assert "lower -j" in failure("ninja", killed, tmp_path / "log").next_step
