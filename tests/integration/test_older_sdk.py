"""What users stored with earlier releases, made by those releases out of git's history.

With TORCHPKG_TEST_RELEASES=DIR, the releases and their SDKs are kept there and used again.
"""

import importlib.util
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from support.commands import DIGIT, ROOT, run, torchpkg, torchpkg_json
from support.conan import Home
from support.sdks import linked_copy
from torchpkg import Runner, Sdk
from torchpkg.sdk.identity import identity_of
from torchpkg.system.arch import host_arch
from torchpkg.system.files import hash_files

pytestmark = pytest.mark.extended
FIRST, SECOND, MODEL = "e3e5f30", "d290a86", DIGIT / "digit.pt"


class Release:
    def __init__(self, commit, folder):
        self.commit, self._folder, self._env = commit, folder / commit, {"TORCHPKG_CACHE": str(folder / "cache")}
        source, venv = self._folder / "source", self._folder / "venv"
        if not (venv / "bin/torchpkg").exists():
            shutil.rmtree(source, ignore_errors=True)
            run("git", "clone", "--quiet", "--no-checkout", ROOT, source)
            run("git", "checkout", "--quiet", commit, cwd=source)
            run(sys.executable, "-m", "venv", venv)
            run(venv / "bin/pip", "install", "--quiet", source)

    def torchpkg(self, *arguments, env=None, **options):
        return run(self._folder / "venv/bin/torchpkg", *arguments, env=self._env | (env or {}), **options)

    def sdk(self, name, destination):
        """A copy, for the test to change."""
        torch = Path(importlib.util.find_spec("torch").origin).parent
        options = {"native": ["--arch", host_arch(), "--wheel", torch], "arm": ["--mkldnn"]}[name]
        if not (self._folder / name).exists():
            self.torchpkg("build", *options, "-o", self._folder / name)
        return linked_copy(Sdk.open(self._folder / name), destination)


@pytest.fixture(scope="module", params=[FIRST, SECOND])
def release(request, tmp_path_factory):
    return Release(request.param, Path(os.environ.get("TORCHPKG_TEST_RELEASES") or tmp_path_factory.mktemp("releases")))


@pytest.fixture
def old(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return release.sdk("native", tmp_path / "sdk")


def upgraded(old):
    """Checks on the way that nothing of libtorch or its BLAS has changed."""
    refused = run("torchrun-cpp", MODEL, "--sdk", old, status=2).stderr
    assert f"torchpkg upgrade {old.path}" in refused
    assert torchpkg_json("upgrade", old)["upgraded"]
    new = Sdk.open(old.path)
    on_disk = hash_files(new.path)
    theirs = [name for each in old.manifest.inputs if each.source != "torchpkg" for name in each.files]
    assert "lib/libtorch_cpu.so" in theirs and all(on_disk[name] == old.manifest.files[name] for name in theirs)
    assert identity_of(new.manifest) == identity_of(old.manifest)
    return new


@pytest.mark.parametrize("name", ["native", "arm"])
def test_an_upgraded_sdk_has_the_files_and_answers_of_a_new_one(release, name, request, tmp_path):
    new, built = upgraded(release.sdk(name, tmp_path / "sdk")), request.getfixturevalue(f"{name}_sdk")
    assert new.manifest.files.keys() == built.manifest.files.keys()
    assert not [f for f, digest in built.manifest.files.items() if "lib/" not in f and new.manifest.files[f] != digest]
    x = np.random.default_rng(0).random((2, 1, 8, 8), np.float32)
    answers = [Runner(MODEL, sdk, isolate=True).run(input=x) for sdk in (new, built)]
    np.testing.assert_array_equal(*answers)
    assert not torchpkg_json("upgrade", new)["upgraded"]


def test_tuned_files_chip_files_and_saved_reports_open(release, old):
    release.torchpkg("tune", MODEL, "--sdk", old, "--trials=3", "--trial-seconds=0.01", "--fresh", "-o", "tuned.json")
    release.torchpkg("calibrate", "--sdk", old, "--budget=1", "-o", "chip.toml")
    Path("report.json").write_text(run(old.path / "bin/torchrun-cpp", MODEL, "--bench", "--json").stdout)
    runner = ["torchrun-cpp", MODEL, "--sdk", upgraded(old)]
    assert json.loads(run(*runner, "--config=tuned.json", "--json").stdout)["settings"]["config"] == "tuned.json"
    gated = run(*runner, "--bench", "--baseline=report.json")
    assert "Baseline" in gated.stdout and "The baseline's" not in gated.stderr
    estimate = torchpkg_json("estimate", DIGIT / "digit.onnx", "--chip=chip.toml", "--input=image=1x1x8x8")
    assert estimate["basis"] == "calibrated" and estimate["latency_ms"] > 0


def test_a_backend_stays_and_works(release, old):
    release.torchpkg("backend", "new", "sim")
    release.torchpkg("backend", "build", "sim", "--sdk", old)
    new = upgraded(Sdk.open(old.path))
    assert json.loads(run("torchrun-cpp", MODEL, "--sdk", new, "--device=sim", "--json").stdout)["device"]
    assert torchpkg_json("backend", "test", "sim", "--sdk", new, "--only=digit")["passed"]


def test_a_conan_package_installs_before_and_after_the_upgraded_one_is_published(release, old, tmp_path):
    home = Home(tmp_path / "conan")
    reference = f"libtorch-{old.manifest.arch}/{old.manifest.torch_version.rpartition('.')[0]}"
    release.torchpkg("publish", old, env=home.env)

    def install():
        package = home.install("-pr:h", tmp_path / reference / "profile", reference=reference)
        return package, Sdk.open(home.conan("cache", "path", package).stdout.strip())

    first, cached = install()
    assert cached.manifest == old.manifest
    assert "Conan's cache" in torchpkg("upgrade", cached, status=2).stderr
    new = upgraded(linked_copy(cached, tmp_path / "copy"))
    torchpkg("publish", new, env=home.env)
    assert install()[1].manifest == new.manifest
    home.conan("cache", "check-integrity", first)
    assert Sdk.open(cached.path) == cached


def test_an_archive_is_upgraded_where_it_is_unpacked(release, old):
    release.torchpkg("pack", old, "-o", "old.tar.gz")
    Path("there").mkdir()
    run("tar", "-xf", "old.tar.gz", "-C", "there")
    upgraded(Sdk.open(next(Path("there").iterdir())))


@pytest.mark.parametrize("release", [SECOND], indirect=True)  # the first had no bundles
def test_a_bundle_runs_verifies_and_packs(release, old):
    release.torchpkg("bundle", old.path / "bin/torchrun-cpp", "--sdk", old, "-o", "bundle")
    upgraded(old)
    assert json.loads(run("bundle/bin/torchrun-cpp", MODEL, "--json").stdout)["outputs"][0]["shape"] == [1, 10]
    assert {"loading", "kernels"} <= {check["name"] for check in torchpkg_json("verify", "bundle")["checks"]}
    torchpkg("pack", "bundle")
    assert "make the bundle again" in torchpkg("verify", "bundle", "--model", MODEL, status=2).stderr
    assert "is a bundle" in torchpkg("upgrade", "bundle", status=2).stderr
