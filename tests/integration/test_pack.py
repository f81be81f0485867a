import os

from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from support.commands import run, torchpkg, torchpkg_json
from support.sdks import edit_manifest
from torchpkg import Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.system.files import sha256
from torchpkg.verification.run import check_files

NAME = "libtorch-2.5.1-arm64-openblas"


def test_an_archive_unpacks_with_tar_checks_itself_and_packs_to_the_same_bytes(arm_sdk, tmp_path):
    packed = torchpkg_json("pack", arm_sdk, cwd=tmp_path)
    assert sorted(os.listdir(tmp_path)) == [f"{NAME}.tar.gz{suffix}" for suffix in ("", ".cdx.json", ".sha256")]
    run("sha256sum", "--check", packed["checksum_file"], cwd=tmp_path)
    bill = (tmp_path / f"{NAME}.tar.gz.cdx.json").read_text()
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(bill) is None
    assert packed["sha256"] in bill and sha256(arm_sdk.path / "lib/libtorch_cpu.so") in bill

    assert run("tar", "xf", packed["archive"], cwd=tmp_path).stderr == ""
    unpacked = Sdk.open(tmp_path / NAME)
    assert check_files(unpacked).passed
    # With no environment, so no Python.
    printed = run("env", "-i", *launcher_for(unpacked).prefix, unpacked.path / "bin/torchrun-cpp", "--self-test").stdout
    assert printed.count("passed") == 11

    again = torchpkg_json("pack", unpacked, "-o", tmp_path / "别的 name.tgz", umask=0o077)
    assert again["sha256"] == packed["sha256"] and (tmp_path / "别的 name.tgz.cdx.json").read_text() == bill

    first, *others = unpacked.manifest.as_json()["inputs"]
    other_blas = first | {"source": "local file libblas.so", "sha256": "0" * 64, "name": "blas"}
    edit_manifest(unpacked, inputs=[first, *others, other_blas])
    assert "another build" in torchpkg("pack", unpacked, cwd=tmp_path, status=2).stderr


def test_a_wrong_place_for_the_archive_is_refused(arm_sdk, tmp_path):
    assert ".tar.gz" in torchpkg("pack", arm_sdk, "-o", tmp_path / "sdk.zip", status=2).stderr
    assert "inside the SDK" in torchpkg("pack", arm_sdk, cwd=arm_sdk.path, status=2).stderr
