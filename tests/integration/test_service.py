"""examples/service: from a model file to a bundle that runs on a real distribution's libraries."""

import json
import shutil

import numpy as np
import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from support.commands import DIGIT, ROOT, run, torchpkg, torchpkg_json
from support.debian import run_on
from support.projects import built
from torchpkg.system.files import hash_files

SERVICE = ROOT / "examples/service"
DIGITS = list(np.load(DIGIT / "held_out.npz")["predictions"][:8])


@pytest.fixture(scope="module")
def program(arm_sdk, tmp_path_factory):
    return built(arm_sdk, SERVICE, tmp_path_factory.mktemp("build"))


def test_it_answers_from_an_unpacked_archive_on_debian_11(program, bullseye, tmp_path):
    options = ["--add", DIGIT / "digit.pt", "--target=kylin-v10", "--cpu=pi3"]
    made = torchpkg_json("bundle", program, *options, "-o", tmp_path / "first")
    torchpkg("bundle", program, *options, "-o", tmp_path / "second 包", umask=0o077)
    assert hash_files(tmp_path / "first") == hash_files(tmp_path / "second 包")
    assert made["bundle"]["programs"] == ["bin/service"] and made["glibc_floor"] == "2.17"
    assert sorted(path.name for path in (tmp_path / "first").iterdir()) == ["bin", "lib", "share"]
    bill = (tmp_path / "first/share/torchpkg/bom.cdx.json").read_text()
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(bill) is None
    assert {"pytorch", "openblas", "service", "digit.pt"} <= {each["name"] for each in json.loads(bill)["components"]}

    run("tar", "xf", torchpkg_json("pack", tmp_path / "first", cwd=tmp_path)["archive"], cwd=tmp_path)
    shutil.rmtree(tmp_path / "first")
    bundle = tmp_path / "service-arm64"
    requests = "\ufeff" + (SERVICE / "requests.txt").read_text().replace("\n", "\r\n") + "\r\n1 2 x"
    served = run_on(bullseye, bundle / "bin/service", bundle / "share/digit.pt", 1, 8, 8, input=requests, status=1)
    answers = dict(line.split(" ", 1) for line in served.stdout.splitlines() if line[:1].isdigit())
    assert [int(answers[str(number)]) for number in range(1, 9)] == DIGITS
    assert answers["10"].startswith("error: Give 64 numbers") and "packed-conv" in served.stderr


def test_verify_takes_a_bundle_with_the_runner(program, tmp_path):
    bundle = tmp_path / "bundle"
    torchpkg("bundle", program, "torchrun-cpp", "-o", bundle)
    report = torchpkg_json("verify", bundle, "--target=debian-12", "--cpu=kunpeng920")
    assert report["passed"] and {"loading", "cpu", "target", "gemm"} <= {check["name"] for check in report["checks"]}
    assert "Usage" in torchpkg("exec", bundle / "bin/torchrun-cpp", "--help").stdout
