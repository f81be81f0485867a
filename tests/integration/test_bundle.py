"""`torchpkg bundle`, on small programs with libraries of their own."""

import os
import shutil
import signal
import subprocess
import time

import pytest

from support.commands import DIGIT, SCRIPTS, run, torchpkg, torchpkg_json
from support.debian import run_on
from support.libraries import defining, make_library
from support.projects import compile_for_arm, make_program
from support.sdks import edit_manifest, linked_copy, own
from torchpkg import BundleSpec, InputError, TorchpkgError, bundle, verify
from torchpkg.system.cpus import cpu_named
from torchpkg.system.elf import read_elf
from torchpkg.system.files import hash_files, list_files
from torchpkg.system.instructions import ENCODINGS, uses_of_extensions

OPENS = """#include <dlfcn.h>
    extern "C" int opened() { return ((int (*)())dlsym(dlopen("%s", RTLD_NOW), "late"))(); }"""


@pytest.fixture
def make(native_sdk, tmp_path):
    def call(*programs, **options):
        return bundle(BundleSpec(programs=programs, **{"sdk": native_sdk.path, "output": tmp_path / "out"} | options))

    return call


@pytest.fixture(scope="module")
def empty_program(tmp_path_factory):
    return make_program(tmp_path_factory.mktemp("empty") / "empty")


def test_own_libraries_late_ones_and_data_come_along_and_nothing_else_does(native_sdk, tmp_path):
    work = tmp_path / "work 工作"
    deep = make_library(work / "deep/libdeep.so.1", defining("deep", value=1))
    make_library(
        work / "lib/liblate.so", 'extern "C" int deep(); extern "C" int late() { return 2 * deep(); }', needs=[deep]
    )
    make_library(work / "lib/libunused.so")
    (work / "LICENSE").write_text("Ours.")
    vendor = make_library(work / "lib/libvendor.so", OPENS % "liblate.so", soname=False)  # so it is needed by its path
    plugin = make_library(work / "plugin.so", defining("late", value=4))
    (work / "models/a b").mkdir(parents=True)
    (work / "models/a b/m.pt").write_text("weights")
    main = """#include <dlfcn.h>
        extern "C" int opened();
        int main(int, char** argv) { return opened() + ((int (*)())dlsym(dlopen(argv[1], RTLD_NOW), "late"))(); }"""
    lib = native_sdk.path / "lib"
    program = make_program(work / "bin/app", main, vendor, f"-L{lib}", "-lc10", f"-Wl,-rpath,{lib}")

    options = ["--add", plugin, "--add", f"{work}/models/", "-o", tmp_path / "out"]
    assert "--lib-dir" in torchpkg("bundle", program, *options, status=2).stderr
    made = torchpkg_json("bundle", program, *options, "--lib-dir", deep.parent, env={"TORCHPKG_SDK": "/absent"})
    shutil.rmtree(work)
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    run("env", "-i", moved / "bin/app", "plugin.so", status=6)
    assert list_files(moved / "lib") == ["libc10.so", "libdeep.so.1", "liblate.so", "libvendor.so", "plugin.so"]
    assert (moved / "share/models/a b/m.pt").read_text() == "weights"
    assert (moved / "share/licenses/bundled/libvendor.so/LICENSE").read_text() == "Ours."
    assert made["files"]["lib/libc10.so"] == native_sdk.manifest.files["lib/libc10.so"]
    assert torchpkg_json("verify", moved)["passed"]
    (moved / "lib/libdeep.so.1").unlink()
    assert "lib/libdeep.so.1: is missing" in torchpkg("verify", moved, status=1).stdout
    for command in ("publish", "toolchain"):
        assert "is a bundle, not an SDK" in torchpkg(command, moved, status=2).stderr


def test_a_distributions_library_brings_its_copyright_or_is_left_to_the_target(make, tmp_path):
    program = make_program(tmp_path / "app", "int main() {}", "-l:libz.so.1")
    assert (make(program).path / "share/licenses/bundled/zlib1g/copyright").is_file()
    made = make(program, exclude=["libz.*"])
    assert made.manifest.bundle.excluded == ("libz.so.1",) and not (made.path / "lib/libz.so.1").exists()
    assert verify(made).passed


def test_a_library_under_two_names_is_there_once(make, tmp_path):
    real = make_library(tmp_path / "lib/libboth.so.1", 'int count; extern "C" int late() { return ++count; }')
    (tmp_path / "lib/libboth.so").symlink_to(real.name)
    main = OPENS % "libboth.so" + '\nextern "C" int late(); int main() { late(); return opened(); }'
    made = make(make_program(tmp_path / "app", main, real, f"-Wl,-rpath,{real.parent}"))
    run("env", "-i", made.path / "bin/app", status=2)


@pytest.mark.parametrize("flag", ["-static", "-static-pie", "-no-pie", "-Wl,--dynamic-linker=/opt/conda/lib/{loader}"])
def test_each_kind_of_program_starts(native_sdk, make, tmp_path, flag):
    flag = flag.format(loader=native_sdk.manifest.arch.loader)
    made = make(make_program(tmp_path / "app", "int main() { return 5; }", flag))
    run("env", "-i", made.path / "bin/app", status=5)
    assert verify(made).passed


def test_verify_finds_a_symbol_that_nothing_defines(make, tmp_path):
    library = make_library(tmp_path / "libneeds.so", 'extern "C" int absent(); int f() { return absent(); }')
    report = verify(make(make_program(tmp_path / "app", "int main() {}", library, "-Wl,--allow-shlib-undefined")))
    assert "bin/app: undefined symbol: absent" in report.describe()


def test_a_program_for_another_libtorch_is_refused(make, empty_program, tmp_path):
    library = make_library(tmp_path / "libops.so", "namespace at { int newer(); } int f() { return at::newer(); }")
    with pytest.raises(TorchpkgError, match=r"(?s)lib/libops.so: calls _ZN2at5newerEv.*--sdk"):
        make(empty_program, add=[library])


def test_what_cannot_be_bundled_is_named(arm_sdk, make, empty_program, tmp_path):
    (tmp_path / "script").write_text("#!/bin/sh")
    (tmp_path / "cut").write_bytes(empty_program.read_bytes()[:5000])
    for name in ("a/same", "b/same", "licenses", os.fsdecode(b"odd\xff")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(os.fsencode(name))
    os.mkfifo(tmp_path / "pipe")
    library = make_library(tmp_path / "plugins/libc10.so", needs=["-l:libm.so.6"])
    for programs, options, expected in [
        (["absent"], {}, "does not exist"),
        (["script"], {}, "--add"),
        (["cut"], {}, "not a sound ELF file"),
        ([library], {}, "is a library"),
        (
            [
                compile_for_arm(tmp_path / "arm", "int main() {}")
                if arm_sdk.manifest.arch != read_elf(library).arch
                else "absent"
            ],
            {},
            "--sdk|exist",
        ),
        ([empty_program], {"add": ["absent"]}, "does not exist"),
        ([empty_program], {"add": ["pipe"]}, "is not a file"),
        ([empty_program], {"add": ["a/same", "b/same"]}, "one name"),
        ([empty_program], {"add": [library]}, "one name"),
        ([empty_program], {"add": ["licenses"]}, "the bundle's own"),
        ([empty_program], {"add": ["plugins"]}, "an --add of its own"),
        ([empty_program], {"add": ["."]}, "holds the bundle itself"),
        ([empty_program], {"add": [os.fsdecode(b"odd\xff")]}, "Rename"),
        ([empty_program], {"cpu": "pentium"}, "Unknown CPU"),
        ([empty_program], {"target": "dos"}, "Unknown target"),
    ]:
        options["add"] = [tmp_path / each for each in options.get("add", ())]
        with pytest.raises(InputError, match=expected):
            make(*(tmp_path / each for each in programs), **options)
    assert not (tmp_path / "out").exists()


def test_an_sdk_with_no_compile_behind_it_is_not_trimmed_and_the_build_line_is_given(arm_sdk, make, tmp_path):
    options = {"sdk": arm_sdk.path, "trim_to": [DIGIT / "digit.pt"]}
    with pytest.raises(InputError, match=r"from a wheel.*\n.*`torchpkg build --torch 2.5.1 --compiler gcc`"):
        make("torchrun-cpp", **options)
    facts = {"source": "debian", "compiler": "Clang 19", "cpu": "pi4", "cpu_flags": [], "cpu_features": []}
    compiled = edit_manifest(linked_copy(arm_sdk, tmp_path / "sdk"), compiled=facts | {"switches": {}})
    line = "`torchpkg build --source debian --compiler clang --cpu pi4`"
    with pytest.raises(InputError, match=f"was deleted.*\n.*{line}"):
        make("torchrun-cpp", **options | {"sdk": compiled.path})
    with pytest.raises(InputError, match=f"does not hold the compile.*\n.*{line}"):
        make("torchrun-cpp", **options | {"sdk": compiled.path, "build_dir": tmp_path})
    with pytest.raises(InputError, match="Name a model with --trim-to"):
        make("torchrun-cpp", keep=["aten::topk"])
    assert not (tmp_path / "out").exists()


def test_only_a_bundle_is_replaced_and_only_by_a_whole_one(native_sdk, make, empty_program, tmp_path):
    sdk, out = linked_copy(native_sdk, tmp_path / "sdk"), make(empty_program).path
    before = hash_files(out)
    for place, expected in [
        (sdk.path, "is an SDK, not a bundle"),
        (sdk.path / "new", "inside the SDK"),
        (empty_program.parent, "not a bundle"),
    ]:
        with pytest.raises(InputError, match=expected):
            make(empty_program, sdk=sdk.path, output=place)
    assert "is a bundle, not an SDK" in torchpkg("build", "-o", out, status=2).stderr
    (out / "share/notes").touch()
    with pytest.raises(InputError, match="share/notes"):
        make(empty_program)
    (out / "share/notes").unlink()

    with subprocess.Popen([SCRIPTS / "torchpkg", "bundle", sdk.path / "bin/torchrun-cpp", "-o", out]) as running:
        while running.poll() is None and not list(tmp_path.glob(".torchpkg-scratch-*/bundle/lib/*")):
            time.sleep(0.01)
        running.kill()
    assert running.returncode == -signal.SIGKILL and hash_files(out) == before
    with own(sdk, "lib/libc10.so").open("ab") as file:
        file.write(b"0")
    with pytest.raises(InputError, match=r"libc10\.so has changed"):
        make(sdk.path / "bin/torchrun-cpp", sdk=None)
    assert hash_files(out) == before and sorted(path.name for path in tmp_path.iterdir()) == ["out", "sdk"]


def test_a_proprietary_library_of_the_users_keeps_its_guard(make, empty_program, tmp_path):
    stand_in = make_library(tmp_path / "librenamed.so", defining("KBLASGetVersion"))
    with pytest.raises(InputError, match=r"(?s)holds kml.*--allow-proprietary"):
        make(empty_program, add=[stand_in])
    made = make(empty_program, add=[stand_in], allow_proprietary=True)
    assert "--allow-proprietary" in torchpkg("pack", made, cwd=tmp_path, status=2).stderr


def test_a_target_names_the_file_the_symbol_and_the_cure(make, empty_program):
    with pytest.raises(
        TorchpkgError, match=r"(?s)bin/empty: needs GLIBC_2.34 for __libc_start_main.*toolchain --pinned"
    ):
        make(empty_program, target="debian-11")


def test_each_target_that_is_given_is_checked(make, empty_program):
    targets = ["--target=debian-11", "--target=debian-13"]
    checks = torchpkg_json("verify", make(empty_program), *targets, status=1)["checks"]
    verdicts = {check["detail"]: check["status"] for check in checks if check["name"] == "target"}
    assert verdicts == {"debian-11": "failed", "debian-13": "passed"}


def test_a_cpu_names_the_file_the_symbol_and_the_cure_and_qemu_agrees(arm_sdk, bookworm, make, tmp_path):
    source = """#include <atomic>
        std::atomic<int> n; [[gnu::noinline]] int count() { return ++n; } int main() { return count() - 1; }"""
    newer, portable = (
        compile_for_arm(tmp_path / name, source, f"-mcpu={name}") for name in ("neoverse-n1", "cortex-a72")
    )
    with pytest.raises(TorchpkgError, match=r"(?s)bin/neoverse-n1: uses atomics in _Z5countv.*-march=armv8-a"):
        make(portable, newer, sdk=arm_sdk.path, cpu="pi4")
    run_on(bookworm, newer, status=-signal.SIGILL)
    run_on(bookworm, make(portable, sdk=arm_sdk.path, cpu="pi4").path / "bin/cortex-a72")
    run_on(bookworm, make(newer, sdk=arm_sdk.path, cpu="pi5").path / "bin/neoverse-n1", cpu="cortex-a76")


def test_small_pages_fail_only_a_target_with_large_ones(arm_sdk, make, tmp_path, caplog):
    program = compile_for_arm(tmp_path / "app", "int main() {}", "-Wl,-z,max-page-size=4096")
    make(program, sdk=arm_sdk.path, target="debian-12")
    assert "64K pages" in caplog.text
    with pytest.raises(TorchpkgError, match="max-page-size=65536"):
        make(program, sdk=arm_sdk.path, target="kylin-v10")


INSTRUCTIONS = {
    "atomics": ["ldaddal w1, w2, [x3]", "swpb w1, w2, [x3]", "casal x1, x2, [x3]", "casp x0, x1, x2, x3, [x4]"],
    "asimdrdm": ["sqrdmlah v0.4s, v1.4s, v2.4s"],
    "lrcpc": ["ldapr x1, [x2]", "ldaprb w1, [x2]"],
    "ilrcpc": ["ldapur w1, [x2, 4]", "stlur x1, [x2, 8]"],
    "asimddp": ["sdot v0.4s, v1.16b, v2.16b", "udot v0.4s, v1.16b, v2.4b[1]"],
    "asimdhp": ["fadd h0, h1, h2", "fmadd h0, h1, h2, h3", "fmla v0.8h, v1.8h, v2.8h", "fcmp h0, h1"],
    "bf16": ["bfdot v0.4s, v1.8h, v2.8h", "bfmmla v0.4s, v1.8h, v2.8h", "bfcvt h0, s1", "bfcvtn v0.4h, v1.4s"],
    "i8mm": ["ummla v0.4s, v1.16b, v2.16b", "usmmla v0.4s, v1.16b, v2.16b", "usdot v0.4s, v1.16b, v2.16b"],
    "sve": ["ptrue p0.b", "cntw x0"],
}


def test_each_encoding_is_the_assemblers_and_portable_code_has_none(arm_sdk, tmp_path):
    table = 'asm(".text\\n.word 0x04000000, 0xb8e10062");'  # outside any function
    for extension, lines in INSTRUCTIONS.items():
        for line in lines:
            source = f'{table} extern "C" void f() {{ asm("{line}"); }}'
            library = compile_for_arm(
                tmp_path / "lib.so", source, "-shared", "-nostdlib", "-Wl,--eh-frame-hdr", "-march=armv8.6-a+sve+fp16"
            )
            found = [(use.extension, use.function) for use in uses_of_extensions(read_elf(library), [*ENCODINGS])]
            assert found == [(extension, "f")], line
    for name in ("lib/libc10.so", "lib/torchpkg/libstdc++.so.6", "bin/torchrun-cpp"):
        assert not list(uses_of_extensions(read_elf(arm_sdk.path / name), [*ENCODINGS])), name
    assert cpu_named("kunpeng920").extensions == {"atomics", "asimdrdm", "asimddp", "asimdhp"}
    assert cpu_named("graviton3").extensions == set(ENCODINGS)
