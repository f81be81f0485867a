"""torchpkg as users get it: outside the checkout, with no torch, from a wheel or a git URL."""

import importlib.metadata
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.commands import DIGIT, ROOT, in_namespace, run
from torchpkg import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.cache import cache_folder
from torchpkg.verification.run import check_files

UNOPTIMISED = {"SKBUILD_CMAKE_BUILD_TYPE": "None"}  # for the Python module, which no SDK holds


@pytest.fixture(scope="module")
def home(arm_sdk, tmp_path_factory):
    """A copy of the checkout, an empty environment, and a copy of the cache."""
    folder = tmp_path_factory.mktemp("home")
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).stdout.split("\0")[:-1]:
        if os.path.lexists(ROOT / name):
            (folder / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / "checkout" / name, follow_symlinks=False)
    for command in (
        ["init"],
        ["add", "-A"],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "copy"],
    ):
        run("git", *command, cwd=folder / "checkout")
    run(sys.executable, "-m", "venv", folder / "venv")
    (folder / "cache").mkdir()
    run("cp", "-a", *(cache_folder() / name for name in ("wheels", "objects")), folder / "cache")
    (folder / "cache/tools").symlink_to(cache_folder() / "tools")
    return folder


def installed(home, command, *arguments, offline=False):
    environment = {"TORCHPKG_CACHE": str(home / "cache"), "PATH": "/usr/bin:/bin"}
    line = [home / "venv/bin" / command, *arguments]
    return run(*(in_namespace("net", *line) if offline else line), cwd=home, env=environment, umask=0o077)


def assert_same_bytes(sdk, folder):
    assert (folder / MANIFEST_PATH).read_bytes() == (sdk.path / MANIFEST_PATH).read_bytes()
    assert check_files(Sdk.open(folder)).passed


@pytest.mark.extended
def test_from_a_wheel_it_builds_the_same_bytes_without_a_network(home, arm_sdk):
    run(sys.executable, "-m", "build", "--outdir", home / "dist", home / "checkout", env=UNOPTIMISED)
    installed(home, "pip", "install", "--no-compile", *home.glob("dist/*.whl"))
    assert "\ntorch==" not in installed(home, "pip", "freeze").stdout
    installed(home, "torchpkg", "build", "--offline", offline=True)
    assert_same_bytes(arm_sdk, home / "libtorch-2.5.1-arm64-openblas")
    assert "argmax" in installed(home, "torchrun-cpp", DIGIT / "digit.pt", "--optimize", "none").stdout
    assert (
        "from data sheets"
        in installed(home, "torchpkg", "estimate", DIGIT / "digit.onnx", "--chip", "pi5", "--input", "1x1x8x8").stdout
    )
    installed(home, "torchpkg", "backend", "new", "sim")
    assert (home / "sim/src/driver.h").is_file()


@pytest.mark.extended
def test_from_a_git_url_two_builds_at_once_leave_one_whole_sdk(home, arm_sdk):
    shutil.rmtree(home / "cache/objects")
    installed(home, "pip", "uninstall", "-y", "torchpkg")
    installed(home, "pip", "install", f"git+{(home / 'checkout').as_uri()}")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: installed(home, "torchpkg", "build", "-o", "both/sdk"), range(2)))
    assert_same_bytes(arm_sdk, home / "both/sdk")
    assert os.listdir(home / "both") == ["sdk"]


@pytest.mark.extended
@pytest.mark.parametrize("python", ["3.10", "3.13"])
def test_every_dependency_has_an_aarch64_wheel_for_glibc_2_28(tmp_path, python):
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29))]
    target = [f"--python-version={python}", "--only-binary=:all:", *(f"--platform={tag}_aarch64" for tag in tags)]
    needed = [each for each in importlib.metadata.requires("torchpkg") if "extra ==" not in each]
    run(sys.executable, "-m", "pip", "download", "--dest", tmp_path, *target, *needed)
    assert list(tmp_path.glob("patchelf-*aarch64*.whl"))
