import os

import pytest

from support.commands import SCRIPTS, run, torchpkg, torchpkg_json
from torchpkg import BuildSpec, InputError
from torchpkg.building.plan import make_plan
from torchpkg.system.arch import host_arch


def test_a_dry_run_prints_the_plan_and_touches_nothing(tmp_path):
    plan = torchpkg_json("build", "--dry-run", "--mkldnn")
    assert (plan["origin"], plan["torch_version"], plan["arch"], plan["blas"]) == (
        "wheel",
        "2.5.1",
        "arm64",
        "openblas",
    )
    assert plan["output"] == str(tmp_path / "libtorch-2.5.1-arm64-openblas")
    assert os.listdir() == []


def test_a_path_that_is_not_valid_text_is_printed():
    assert (
        "sdk"
        in torchpkg(
            "build", "--dry-run", "-o", os.fsdecode("库sdk".encode("gbk")), env={"PYTHONIOENCODING": "utf-8"}
        ).stdout
    )


def test_python_callers_may_write_strings(tmp_path):
    assert make_plan(BuildSpec(arch="arm64", output="sdk")).as_json()["output"] == str(tmp_path / "sdk")
    with pytest.raises(InputError, match="arm64 or x86_64"):
        BuildSpec(arch="mips")


def test_a_local_wheel_takes_the_system_compiler(site):
    options = ["build", "--dry-run", "--arch", host_arch()]
    assert torchpkg_json(*options)["toolchain"] == "pinned"
    assert torchpkg_json(*options, "--wheel", site)["toolchain"] == "system"
    assert torchpkg_json(*options, "--wheel", site, "--toolchain", "pinned")["toolchain"] == "pinned"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["build", "--torch", "2.4.1"], "too old"),
        (["build", "--torch", "2.5.1; rm"], "not a PyTorch version"),
        (["build", "--configure-only"], "compiles no PyTorch"),
        (["backend", "new", "cuda"], "reserved"),
        (["build", "--target-cpu", "z80"], "Unknown CPU"),
        (["build", "--blas-variant", "sve"], "--blas kml"),
        (["build", "--wheel", "absent.whl"], "does not exist"),
        (["build", "--bogus"], "--bogus"),
        (["build", "-o", "."], "current folder"),
        (["verify"], "none has been built"),
        (["info", "absent"], "does not exist"),
    ],
)
def test_bad_usage_gives_a_cause_and_a_next_step(arguments, expected):
    error = torchpkg_json(*arguments, status=2)["error"]
    assert error["cause"] and error["next_step"]
    assert expected in error["cause"] + error["next_step"]


def test_never_replaces_what_is_not_an_sdk(tmp_path):
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/draft").write_text("years of work")
    assert "not an SDK" in torchpkg("build", "-o", "thesis", status=2).stderr
    assert "is a file" in torchpkg("build", "-o", "thesis/draft", status=2).stderr
    assert (tmp_path / "thesis/draft").read_text() == "years of work"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "damaged"),
        (b"[]", "damaged"),
        (b'{"format": 1}', "missing"),
        (b"\xff", "damaged"),
        (b'{"format": 2}', "Upgrade"),
    ],
)
def test_a_bad_manifest_is_named(tmp_path, content, expected):
    (tmp_path / "sdk/share/torchpkg").mkdir(parents=True)
    (tmp_path / "sdk/share/torchpkg/manifest.json").write_bytes(content)
    assert expected in torchpkg("info", "sdk", status=2).stderr


def test_without_a_network_says_what_could_not_be_fetched(site):
    assert "not in the cache" in torchpkg("build", "--offline", status=1).stderr
    assert "pip could not download torch==2.5.1" in torchpkg("build", status=1).stderr
    pinned = ["build", "--arch", host_arch(), "--wheel", site, "--toolchain", "pinned"]
    assert "not in the cache" in torchpkg(*pinned, "--offline", status=1).stderr
    assert "TORCHPKG_CONDA_CHANNEL" in torchpkg(*pinned, status=1).stderr
    assert os.listdir() == ["cache"]


def test_a_pip_constraint_that_forbids_the_release_is_named(tmp_path):
    (tmp_path / "constraints.txt").write_text("torch<2.5\n")
    said = torchpkg("build", status=1, env={"PIP_CONSTRAINT": str(tmp_path / "constraints.txt")}).stderr
    assert "(constraint) torch<2.5" in said


def test_doctor_lists_what_is_there_and_what_is_missing(tmp_path):
    findings = torchpkg_json("doctor", env={"KMLROOT": str(tmp_path)})["findings"]
    status = {finding["name"]: finding["status"] for finding in findings}
    assert status[f"system compiler {host_arch()}"] == status["patchelf"] == status["blas openblas"] == "ok"
    assert status["pinned compiler arm64"] == "download"
    assert status["blas kml"] == "missing"


def test_the_runner_has_help_without_an_sdk():
    assert run(SCRIPTS / "torchrun-cpp", "--help").stdout.startswith("Usage: torchrun-cpp MODEL")
    assert "torchpkg build" in run(SCRIPTS / "torchrun-cpp", "model.pt", status=2).stderr
