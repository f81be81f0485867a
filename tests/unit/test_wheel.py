import random
import shutil
import zipfile

import pytest

from support.commands import torchpkg, torchpkg_json
from support.conan import KML, manifest_with
from support.libraries import other_arch, zip_wheel
from torchpkg import InputError
from torchpkg.origins import wheel as origin
from torchpkg.origins.download import matches
from torchpkg.system.arch import host_arch
from torchpkg.system.files import list_files
from torchpkg.wheels.metadata import platform_tags, version_of


def refusal(wheel, *options):
    message = torchpkg("build", "--arch", host_arch(), "--wheel", wheel, "-o", "out", *options, status=2).stderr
    assert not (wheel.parent / "out").exists()
    assert not list(wheel.parent.glob(".torchpkg*"))
    return message


def test_what_was_left_in_an_installed_folder_stays_there(site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site")
    for name in (".env", "Config.h~"):
        (copy / "torch/include/ATen" / name).touch()
    assert list_files(origin.unpack(copy, host_arch(), tmp_path / "raw").include) == ["ATen/Config.h"]


def test_reads_the_facts_from_a_wheel_and_from_an_installed_folder(site, tmp_path):
    for number, given in enumerate([zip_wheel(site, tmp_path / "a.whl"), site / "torch", site]):
        tree = origin.unpack(given, host_arch(), tmp_path / str(number))
        assert (tree.torch_version, tree.cxx_standard, tree.mkldnn) == ("2.6.0", 20, True)
        assert list(tree.licenses) == ["LICENSE"]
        assert [path.name for path in tree.libraries("libopenblas*")] == ["libopenblas-1a2b.so"]
        assert str(site) not in tree.source


def test_reads_the_cxx_standard_as_2_15_states_it(site, tmp_path):
    config = {"torch/share/cmake/Torch/TorchConfig.cmake": "target_compile_features(torch INTERFACE cxx_std_23)"}
    assert origin.unpack(zip_wheel(site, tmp_path / "a.whl", config), host_arch(), tmp_path / "raw").cxx_standard == 23


@pytest.mark.parametrize("name", ["../escaped", "torch/include/../../../escaped", "/escaped"])
def test_refuses_a_member_that_climbs_out(site, tmp_path, name):
    assert "climbs out" in refusal(zip_wheel(site, tmp_path / "a.whl", {name: b"x"}))
    assert not any("escaped" in name for name in list_files(tmp_path))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"torch/lib/libtorch_hip.so": b""}, "HIP build.*CPU wheel"),
        ({"torch/lib/libtorch_cpu.so": None}, "is not PyTorch for Linux"),
        ({"torch/lib/libc10.so": b"\x7fELF"}, "libc10.so in .* is damaged"),
        ({"torch-2.6.0.dist-info/LICENSE": None}, "licence"),
        ({"torch/share/cmake/Torch/TorchConfigVersion.cmake": 'set(PACKAGE_VERSION "2.4.1")'}, "too old"),
        ({"torch/include/ATen/Config.h": ""}, "unfamiliar"),
    ],
)
def test_refuses_an_unusable_wheel(site, tmp_path, changes, expected):
    with pytest.raises(InputError, match=f"(?s){expected}"):
        origin.unpack(zip_wheel(site, tmp_path / "a.whl", changes), host_arch(), tmp_path / "raw")


def test_names_the_architecture_of_a_wrong_wheel(site, tmp_path):
    wheel = zip_wheel(site, tmp_path / "a.whl")
    error = torchpkg_json("build", "--arch", other_arch(), "--wheel", wheel, status=2)["error"]
    assert f"is for {host_arch()}, but the SDK is for {other_arch()}" in error["cause"]
    assert f"--arch {host_arch()}" in error["next_step"]


@pytest.mark.parametrize("kept", [0, 100, -100])
def test_refuses_a_cut_wheel(site, tmp_path, kept):
    wheel = zip_wheel(site, tmp_path / "a.whl")
    wheel.write_bytes(wheel.read_bytes()[:kept])
    assert "damaged" in refusal(wheel)


def test_a_damaged_wheel_is_refused_or_gives_the_same_files(site, tmp_path):
    whole = zip_wheel(site, tmp_path / "a.whl").read_bytes()
    chance, refused = random.Random(0), 0
    for _ in range(150):
        damaged = bytearray(whole)
        # Half of the damage goes to the archive's directory, at its end.
        damaged[chance.randrange(chance.choice([0, len(whole) - 1000]), len(whole))] ^= chance.randrange(1, 256)
        (tmp_path / "a.whl").write_bytes(damaged)
        shutil.rmtree(tmp_path / "raw", ignore_errors=True)
        try:
            origin.unpack(tmp_path / "a.whl", host_arch(), tmp_path / "raw")
        except InputError:
            refused += 1
            continue
        for name in list_files(tmp_path / "raw"):
            assert (tmp_path / "raw" / name).read_bytes() == (site / name).read_bytes()
    assert refused > 50


def test_refuses_a_wheel_past_the_size_limit(site, tmp_path, monkeypatch):
    wheel = zip_wheel(site, tmp_path / "a.whl")
    monkeypatch.setattr(origin, "MAX_MEMBERS", len(zipfile.ZipFile(wheel).namelist()) - 1)
    with pytest.raises(InputError, match="holds more than"):
        origin.unpack(wheel, host_arch(), tmp_path / "raw")


def test_the_wheel_must_be_what_the_options_ask_for(site, tmp_path):
    without = {"torch/include/ATen/Config.h": "#define AT_MKLDNN_ENABLED() 0\n#define AT_MKL_ENABLED() 1\n"}
    wheel = zip_wheel(site, tmp_path / "a.whl", without)
    assert "is PyTorch 2.6.0, but --torch asks for 2.5.1" in refusal(wheel, "--torch", "2.5.1")
    assert "without oneDNN" in refusal(wheel, "--mkldnn")
    assert "MKL linked in statically" in refusal(wheel, "--blas", "openblas")


def test_a_series_matches_its_own_releases_only():
    assert matches("2.10", "2.10.0") and matches("2.5", "2.5.1")
    assert not matches("2.1", "2.10.0") and not matches("2.5.0", "2.5.1")


@pytest.mark.parametrize(
    ("glibc", "libstdcxx", "tags"),
    [
        ("2.17", "3.4.19", ["manylinux_2_17_aarch64", "manylinux2014_aarch64"]),
        ("2.17", "3.4.21", ["manylinux_2_24_aarch64"]),
        ("2.28", "3.4.22", ["manylinux_2_28_aarch64"]),
        ("2.28", "3.4.30", ["manylinux_2_35_aarch64"]),
        ("2.38", "3.4", ["manylinux_2_38_aarch64"]),
        ("2.28", "3.4.34", ["linux_aarch64"]),
    ],
)
def test_a_new_wheels_tags_state_both_floors(glibc, libstdcxx, tags):
    assert platform_tags(glibc, libstdcxx) == tags


def test_a_new_wheels_version_names_its_blas():
    assert version_of(manifest_with(**KML)) == "2.5.1+torchpkg.kml.sve.gcc"
