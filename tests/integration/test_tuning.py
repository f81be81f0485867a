"""tune, tune-kernel and autotune on the native SDK. Which trial wins is never asserted from a real time."""

import csv
import json
import re
import shutil
import sys

import pytest

from support.commands import DIGIT, ROOT, run, torchpkg, torchpkg_json
from torchpkg import Arch, Runner
from torchpkg.system.arch import host_arch

MODEL = DIGIT / "digit.pt"
STORED = ROOT / "tests/data/tuned-format-1.json"
MATMUL = ROOT / "examples/matmul"
# It prints its own time, so the ranking is the test's.
PROGRAM = """#include <cstdio>\r
#include <cstdlib>\r
#include <unistd.h>\r
#include "beside.h"\r
// 分块大小\r
constexpr int kTile = 8; // 默认 // tunable\r
int main() {\r
  (void)0; // tunable: FAULT\r
  std::printf("sum %.6f\\ntime_us: %d\\n", kAnswer + 1e-6 * kTile, 1000 / kTile);\r
}\r
"""


def test_a_stored_configuration_is_applied_with_warnings_and_flags_override_it(torchrun, native_sdk, tmp_path):
    report = torchrun(MODEL, "--config", STORED, "--bench", "--iterations", "2")
    settings = report["settings"]
    assert (report["threads"], report["streams"], settings["onednn"]) == (1, 2, False)
    assert report["optimization"]["applied"] == ["freeze", "packed-conv"]
    assert (
        settings["environment"]["LRU_CACHE_CAPACITY"] == "4096"
        and "KML_BLAS_THREAD_TYPE" not in settings["environment"]
    )
    assert {"config_cpu", "config_sdk"} <= {warning["code"] for warning in report["warnings"]}

    (tmp_path / "windows.json").write_text(STORED.read_text(), encoding="utf-8-sig", newline="\r\n")
    report = torchrun(MODEL, "--threads", "2", "--optimize", "none", "--config", "windows.json")
    assert (report["threads"], report["optimization"]["applied"]) == (2, [])
    with Runner(MODEL, native_sdk, config=STORED) as runner:
        assert runner.bench(iterations=1)["settings"] | {"iterations": 2} == settings


def test_a_configuration_whose_numbers_became_reals_is_applied(torchrun, tmp_path):
    (tmp_path / "reals.json").write_text('{"format": 1.0, "options": {"threads": 3.0}}')
    assert torchrun(MODEL, "--config", "reals.json", "--optimize=none")["threads"] == 3


def test_a_bad_configuration_is_named(torchrun, tmp_path):
    for content, expected in [
        ("", "not JSON"),
        ("[" * 5000, "nested"),
        ('{"format": 2, "options": {}}', "format 2"),
        ('{"format": "1", "options": {}}', 'format "1", which is not a whole number'),
        ('{"format": true, "options": {}}', "format true, which is not a whole number"),
        ('{"format": null, "options": {}}', "format null, which is not a whole number"),
        ('{"options": {}}', "lacks 'format'"),
        ('{"format": 1, "options": {"load-library": "x.so"}}', "load-library"),
        ('{"format": 1, "options": {"threads": 0}}', "bad.json: --threads"),
        ('{"format": 1, "options": {}, "environment": {"LD_PRELOAD": "x.so"}}', "LD_PRELOAD"),
    ]:
        (tmp_path / "bad.json").write_text(content)
        assert expected in torchrun(MODEL, "--config", "bad.json", status=2)["error"]["cause"]


def test_tune_writes_a_configuration_that_the_runner_takes_without_a_warning(torchrun, native_sdk):
    options = ["--sdk", native_sdk, "--trials", "8", "--trial-seconds", "0.01", "--max-error", "1e-9", "--fresh"]
    result = torchpkg_json("tune", MODEL, *options)
    assert len(result["trials"]) == 8 and result["trials"][result["best"]]["status"] == "ok"
    assert all((t["status"] == "wrong") == (t["config"]["precision"] != "fp32") for t in result["trials"])
    assert bool(result["config"]["options"]) == result["gain"] == (result["speedup"]["low"] > 1)
    report = torchrun(MODEL, "--config", "digit.tuned.json")
    assert not [warning for warning in report["warnings"] if warning["code"].startswith("config")]


@pytest.mark.skipif(host_arch() is Arch.ARM64, reason="the ARM SDK is not emulated here")
def test_nothing_is_timed_under_emulation(arm_sdk, tmp_path):
    for command in (
        ["tune", MODEL],
        ["calibrate"],
        ["tune-kernel", MATMUL / "matmul.cpp", "--configs", MATMUL / "configs.toml"],
    ):
        assert "emulator" in torchpkg(*command, "--sdk", arm_sdk, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_program_is_tuned_by_a_script_and_only_a_sound_variant_is_applied(native_sdk, tmp_path):
    source = tmp_path / "核 kernel.cpp"
    source.write_bytes(PROGRAM.encode())
    (tmp_path / "beside.h").write_text("constexpr double kAnswer = 42;")
    (tmp_path / "build.sh").write_text('g++ "$1" -o "$2"')
    faults = ["std::abort();", "pause();", "no such C++", 'std::puts("sum 7");']
    configs = [{"kTile": 4}, {"kTile": "50"}, *({"kTile": 500, "FAULT": fault} for fault in faults)]
    (tmp_path / "configs.json").write_text(json.dumps(configs))
    command = [
        "tune-kernel",
        source,
        "--configs",
        "configs.json",
        "--sdk",
        native_sdk,
        "--script",
        "build.sh",
        "--timeout",
        "2",
    ]

    printed = torchpkg(*command, "--fresh", cwd=tmp_path).stdout
    assert "No.1: 20.000μs, {'kTile': '50'}\n" in printed and "Best config: No.1\n" in printed and "6.25x" in printed
    with (tmp_path / "核 kernel.tuning.csv").open() as table:
        assert [row["Status"] for row in csv.DictReader(table)] == [
            "ok",
            "ok",
            "crashed",
            "hung",
            "uncompilable",
            "wrong",
        ]
    assert source.read_bytes() == PROGRAM.encode()

    (tmp_path / "twin.cpp").hardlink_to(source)
    assert torchpkg_json(*command, "--apply", cwd=tmp_path)["resumed"] == 6
    assert (tmp_path / "twin.cpp").read_bytes() == PROGRAM.replace("kTile = 8", "kTile = 50").encode()
    source.write_bytes(b"int kTile = 8; // tunable\nint main() {\n  (void)0; // tunable: FAULT\n}\n")
    assert "prints no answer" in torchpkg(*command, cwd=tmp_path, status=2).stderr
    (tmp_path / "configs.json").write_text('[{"kTiel": 4}]')
    assert "kTiel" in torchpkg(*command, cwd=tmp_path, status=2).stderr


@pytest.mark.extended
def test_the_matmul_example_is_tuned_from_python_and_a_wrong_variant_loses(native_sdk, tmp_path):
    example = shutil.copytree(MATMUL, tmp_path / "matmul")
    source = example / "matmul.cpp"
    source.write_text(source.read_text().replace("  return c;", "  return c;  // tunable: RESULT"))
    script = example / "tune.py"
    script.write_text(script.read_text().replace('"Shape<6, 16>"}', '"Shape<6, 16>", "RESULT": "return c.add(1);"}'))
    printed = run(sys.executable, script, native_sdk).stdout
    assert re.search(r"^No.0: [0-9.]+μs.*\nNo.1: wrong.*\nBest config: No.0$", printed, re.MULTILINE)


@pytest.mark.extended
def test_the_matmul_examples_neon_form_is_right(arm_sdk, tmp_path):
    from torchpkg.sdk.launch import consumer_toolchain

    include, library = arm_sdk.path / "include", tmp_path / "matmul.so"
    flags = ["-O2", "-std=c++17", "-fopenmp", "-shared", "-fPIC", "-D_GLIBCXX_USE_CXX11_ABI=0", f"-I{include}"]
    consumer_toolchain(arm_sdk).compile(
        MATMUL / "matmul.cpp", *flags, f"-L{arm_sdk.path}/lib", "-ltorch_cpu", "-lc10", "-o", library
    )
    runner = ["torchrun-cpp", "--sdk", arm_sdk, "--input", "101x67", "--input", "67x103"]
    run(*runner, "--operator", "aten::mm", "--output", tmp_path / "right")
    run(*runner, "--operator", "tiled::matmul", "--load-library", library, "--expect", tmp_path / "right")
