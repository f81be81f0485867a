"""PyTorch's real configure step, and a stand-in for its source through a whole compile."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from support.commands import SCRIPTS, require, run, torchpkg_json
from support.stand_in_source import PARTS, make_source
from torchpkg import Arch, BuildSpec
from torchpkg.building.plan import make_plan
from torchpkg.compiling.collect import collect
from torchpkg.compiling.run import compile_and_install, configured
from torchpkg.system.arch import host_arch
from torchpkg.system.elf import read_elf
from torchpkg.system.files import hash_files

# conda-forge's Clang is not to be had for every ARM64 machine.
DEBIAN = ["--source", "debian", *(["--toolchain", "system"] if host_arch() is Arch.ARM64 else [])]
# The stand-in is no libtorch, so no SDK can be made of it: this stops where that would begin.
COMPILE = """
import json, sys
from torchpkg import BuildSpec
from torchpkg.building.plan import make_plan
from torchpkg.cli.common import reporting
from torchpkg.compiling.run import compile_and_install, configured
with reporting(False), configured(make_plan(BuildSpec(**json.loads(sys.argv[1]))).recipe) as ready:
    compile_and_install(ready)
"""


def command(source, **options):
    return [
        sys.executable,
        "-c",
        COMPILE,
        json.dumps({"source": str(source), "build_dir": f"{source}-work", **options}),
    ]


@pytest.fixture
def source(tmp_path):
    return make_source(tmp_path / "我的 pytorch")


@pytest.mark.extended
def test_debians_pytorch_is_configured_with_onednn_off_and_then_on(tmp_path):
    require("dpkg-source")
    work = tmp_path / "编译 here"
    for flag, on, cpu in (("--no-mkldnn", 0, ["--cpu", "graviton3"]), ("--mkldnn", 1, [])):
        torchpkg_json("build", *DEBIAN, flag, *cpu, "--build-dir", work, "--configure-only")
        config = (work / "source/aten/src/ATen/Config.h").read_text()
        assert f"AT_MKLDNN_ENABLED() {on}" in config and "AT_BLAS_USE_CBLAS_DOT() 1" in config
        commands = {
            Path(c["file"]).name: c["command"] for c in json.loads((work / "build/compile_commands.json").read_text())
        }
        levels = [re.findall(r" -O(\d)", commands[name])[-1] for name in ("RegisterMeta.cpp", "RegisterCPU.cpp")]
        assert levels == ["1", "2"]
        assert ("-mcpu=neoverse-v1" if cpu else "-march=armv8-a") in commands["RegisterCPU.cpp"]
    one_file = [SCRIPTS / "ninja", "-C", work / "build", "c10/CMakeFiles/c10.dir/util/Half.cpp.o"]
    run(*one_file)
    assert "no work to do" in run(*one_file).stdout  # or a resume would start over


def test_a_backend_that_drops_out_and_a_mistyped_option_fail_before_the_compile(source):
    said = run(*command(source, defines=["LOSE_ONEDNN=ON", "USE_XNPACK=ON"]), status=1).stderr
    for part in ("USE_MKLDNN is OFF, not ON", "oneDNN is off", "-D USE_XNPACK is nothing"):
        assert part in said
    assert not list(Path(f"{source}-work").glob("build/**/part*.o"))


def test_it_resumes_after_ctrl_c_kill_and_an_error_and_leaves_the_source_alone(source, tmp_path):
    launcher, calls, gate = tmp_path / "launcher", tmp_path / "calls", tmp_path / "gate"
    # It stalls once the gate's count of compiles has begun.
    launcher.write_text(
        f'#!/bin/sh\necho "$$ $*" >> "{calls}"\n'
        f'[ "$(wc -l < "{calls}")" -ge "$(cat "{gate}")" ] && exec sleep 600\nexec "$@"\n'
    )
    launcher.chmod(0o755)
    line = command(source, launcher=str(launcher), jobs=1, cpu="kunpeng920")
    for count, number in ((4, signal.SIGINT), (8, signal.SIGKILL)):
        gate.write_text(str(count))
        with subprocess.Popen(line, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as build:
            wait_until(lambda count=count: build.poll() or (calls.exists() and calls.read_text().count("\n") == count))
            build.send_signal(number)
        assert build.returncode == (130 if number == signal.SIGINT else -9)
        stalled = Path("/proc", calls.read_text().splitlines()[-1].split()[0], "cwd")
        wait_until(lambda stalled=stalled: not stalled.exists())
    gate.write_text("999")
    (source / "parts/part9.cpp").write_text("int part9() { return nine; }")
    assert re.search(r"part9.cpp:1:\d+: error: .nine", run(*line, status=1).stderr)
    (source / "parts/part9.cpp").write_text("int part9() { return 9; }")
    before = hash_files(source)
    assert "Configuring" not in run(*line).stderr
    assert calls.read_text().count("\n") == PARTS + 2 + 3  # each file once, and the three that were cut short
    assert "-mcpu=tsv110" in calls.read_text()
    assert "Using the finished compile" in run(*line).stderr
    assert hash_files(source) == before


def test_what_is_damaged_in_the_build_folder_is_made_again_and_nothing_else(source):
    work, line = Path(f"{source}-work"), command(source, mkldnn=True)
    run(*line)
    library, other = work / "install/lib/libtorch_cpu.so", next(work.glob("build/**/part2.cpp.o"))
    whole, compiled_at = library.read_bytes(), other.stat().st_mtime_ns

    def cut(*patterns):
        for path in (next(work.glob(pattern)) for pattern in patterns):
            os.truncate(path, path.stat().st_size // 2)

    # As after a power cut, which leaves no record of what was whole.
    cut("build/**/part1.cpp.o", "build/libtorch_cpu.so")
    (work / ".seal").unlink()
    assert "2 files" in run(*line).stderr
    assert (library.read_bytes(), other.stat().st_mtime_ns) == (whole, compiled_at)

    cut("install/lib/libtorch_cpu.so", "source/parts/part3.cpp", "build/build.ninja", "host/protobuf/protoc")
    cut("openblas/libopenblas*", "source-index.msgpack", "toolchain.cmake", "torchpkg-source")
    run(*line)
    assert (library.read_bytes(), other.stat().st_mtime_ns) == (whole, compiled_at)
    assert "Using the finished compile" in run(*line).stderr


def test_a_file_that_is_added_or_removed_is_noticed(source):
    library = Path(f"{source}-work/install/lib/libtorch_cpu.so")
    run(*command(source))
    (source / "parts/added.cpp").write_text('extern "C" void added() {}')
    run(*command(source))
    assert "added" in read_elf(library).exports
    (source / "parts/added.cpp").unlink()
    run(*command(source))
    assert "added" not in read_elf(library).exports


@pytest.mark.extended
def test_gcc_reads_a_header_precompiled_at_each_files_own_level_and_follows_a_patch_to_it(source):
    work, line = Path(f"{source}-work"), command(source, defines=["CMAKE_CXX_FLAGS=-O2 -H"])
    (source / "version.txt").write_text("2.6.0a0\n")
    (source / "include/ATen/ATen.h").write_text("#define NAMED(name) name##_before\n")
    for file, name in (("RegisterSchema", "cold"), ("part1", "hot")):
        (source / f"parts/{file}.cpp").write_text(f'extern "C" void NAMED({name})() {{}}')
    run(*line, env={"CCACHE_DISABLE": "1"})
    # GCC passes over a header that does not suit it in silence. -H marks one that it took.
    taken = re.findall(r"^! .*/(\w+)\.dir/cmake_pch", (work / "build.log").read_text(), re.MULTILINE)
    # The cold target has an empty file of its own, and part0 has flags of its own.
    assert Counter(taken) == {"torchpkg_cold": 2 + 1, "torch_cpu": PARTS - 2}
    for ending in ("after", "again"):  # the second time, ccache holds what the first one made
        (source / "include/ATen/ATen.h").write_text(f"#define NAMED(name) name##_{ending}\n")
        run(*line, env={"CCACHE_DIR": str(source.parent / "ccache")})
        assert {f"cold_{ending}", f"hot_{ending}"} <= read_elf(work / "install/lib/libtorch_cpu.so").exports


@pytest.mark.extended
@pytest.mark.parametrize(("cpu", "expected"), [("kunpeng920", "own_gelu"), ("graviton3", "onednn_gelu")])
def test_gelu_goes_to_onednn_only_where_that_has_a_kernel_for_it(source, cpu, expected):
    (source / "parts/native").mkdir()
    (source / "parts/native/Activation.cpp").write_text(
        "#include <ATen/Config.h>\n#if AT_MKLDNN_ENABLED()\nint onednn_gelu;\n#else\nint own_gelu;\n#endif\n"
    )
    run(*command(source, cpu=cpu))
    assert expected in read_elf(Path(f"{source}-work/install/lib/libtorch_cpu.so")).exports


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_result_names_its_cpu_and_no_path_and_comes_from_ccache_next_time(source, tmp_path, monkeypatch):
    require("ccache")
    monkeypatch.setenv("CCACHE_DIR", str(tmp_path / "ccache"))
    recipe = make_plan(BuildSpec(source=source, cpu="graviton3", build_dir=tmp_path / "work")).recipe
    with configured(recipe) as ready:
        compile_and_install(ready)
        tree = collect(ready, tmp_path / "raw")
        run(SCRIPTS / "ninja", "-C", tmp_path / "work/build", "clean")
        (tmp_path / "work/installed").unlink()
        compile_and_install(ready)
    assert f"direct_cache_hit\t{PARTS + 2}" in run("ccache", "--print-stats").stdout
    assert {"sve", "bf16"} <= set(tree.compiled.cpu_features) and "third_party/sleef/LICENSE" in tree.licenses
    library = tree.library_folders[0] / "libtorch_cpu.so"
    assert read_elf(library).arch is Arch.ARM64 and tree.libraries("libopenblas*")[0].name in read_elf(library).needed
    assert "libgomp.so.1" in {read_elf(path).soname for path in tree.libraries("libgomp*")}  # and not libgomp.a
    assert bytes(ready.compiler.cxx) not in library.read_bytes() and b"linux-gnu-g++" in library.read_bytes()


def test_distcc_compiles_on_another_machine_which_is_this_one(source, tmp_path):
    require("distccd")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # A user namespace hides root from distccd, which would become a user that cannot read the compiler.
    hidden = ["unshare", "--user"] if os.geteuid() == 0 else []
    serve = ["distccd", "--daemon", "--no-detach", "--listen", "127.0.0.1", "--allow", "127.0.0.1", f"--port={port}"]
    with subprocess.Popen([*hidden, *serve, "--enable-tcp-insecure", f"--log-file={tmp_path / 'farm.log'}"]) as farm:
        try:
            settings = {"DISTCC_HOSTS": f"127.0.0.1:{port}", "DISTCC_FALLBACK": "0", "DISTCC_DIR": str(tmp_path)}
            run(*command(source, launcher="distcc"), env=settings)
        finally:
            farm.terminate()
    assert (tmp_path / "farm.log").read_text(errors="replace").count("COMPILE_OK") == PARTS + 2
