"""Real SDKs, each built once, and the runners' processes that tests share."""

import functools
import importlib.util
import json
import os
import re
import sys
import sysconfig
from pathlib import Path

import pytest

from support.commands import ROOT, SCRIPTS, require, run, unavailable
from support.debian import unpack
from support.kept import current_sdk, made_once, run_folder
from support.served import Served
from torchpkg import Arch
from torchpkg.sdk.folder import RUNNER_PROGRAM
from torchpkg.system.arch import host_arch
from torchpkg.system.cpus import cpu_named
from torchpkg.system.files import digest_of


@pytest.fixture(scope="session")
def build_sdk(tmp_path_factory):
    # Beside the runs' own folders, since tests copy an SDK by hard links.
    usual = run_folder(tmp_path_factory).with_name(f"torchpkg-sdks-{digest_of(ROOT)[:8]}")
    folder = Path(os.environ.get("TORCHPKG_TEST_SDKS") or usual)
    return lambda name, *options: current_sdk(folder, name, options)


@pytest.fixture(scope="session")
def arm_sdk(build_sdk):
    return build_sdk("arm", "--mkldnn")


@pytest.fixture(scope="session")
def native_sdk(build_sdk):
    torch = Path(importlib.util.find_spec("torch").origin).parent
    return build_sdk("native", "--arch", host_arch(), "--wheel", torch)


@pytest.fixture(scope="session")
def native(native_sdk):
    return Served(native_sdk)


@pytest.fixture(scope="session")
def arm(arm_sdk, arm_as):
    return Served(arm_sdk) if host_arch() is Arch.ARM64 else arm_as("neoverse-n1")


@pytest.fixture(scope="session")
def arm_as(arm_sdk):
    """Gives the process for a CPU's name or alias."""
    start = functools.cache(lambda name: Served(arm_sdk, cpu=name))
    return lambda cpu: start(cpu_named(cpu).name)


@pytest.fixture(params=["native", "arm"])
def served(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def blis_sdk(build_sdk, debian):
    return build_sdk("blis", "--blas", "blis", "--blas-root", debian)


@pytest.fixture(scope="session")
def debian(tmp_path_factory):
    """Debian's own arm64 builds of BLIS, OpenBLAS, LAPACK and LLVM's OpenMP, through the host's apt sources."""
    require("apt-get")
    if "ID=debian" not in Path("/etc/os-release").read_text():
        unavailable("arm64 packages are taken from Debian's archive")
    return made_once(run_folder(tmp_path_factory) / "debian", download_blas_packages) / "root"


def download_blas_packages(folder):
    (folder / "lists/partial").mkdir(parents=True)
    settings = {
        "APT::Architecture": Arch.ARM64,
        "APT::Architectures": Arch.ARM64,
        "Dir::State": folder,
        "Dir::State::status": os.devnull,
        "Dir::Cache": folder,
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt, "update")
    run(*apt, "download", "libblis4-openmp", "libopenblas0-openmp", "liblapack3", "libomp5-19", cwd=folder)
    for package in folder.glob("*.deb"):
        run("dpkg", "-x", package, folder / "root")


@pytest.fixture
def torchrun(native_sdk, tmp_path, monkeypatch):
    """Runs torchrun-cpp on the native SDK, in an empty folder, and gives its JSON."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, **options):
        # pip's command only finds the SDK's own, which starts sooner, unless these flags are given.
        needs_pips = any(str(each).startswith(("--sdk", "--host")) for each in arguments)
        command = [SCRIPTS / "torchrun-cpp", "--sdk", native_sdk] if needs_pips else [native_sdk.path / RUNNER_PROGRAM]
        return json.loads(run(*command, *arguments, "--json", **options).stdout)

    return call


def root_of(release, tmp_path_factory):
    folder = run_folder(tmp_path_factory) / release
    return made_once(folder, lambda _: unpack(release, ["libstdc++6"], folder / "root")) / "root"


@pytest.fixture(scope="session")
def bullseye(tmp_path_factory):
    """Debian 11, the oldest on a mirror: glibc 2.31, whose threads are not yet in libc, and GCC 10's libstdc++."""
    return root_of("bullseye", tmp_path_factory)


@pytest.fixture(scope="session")
def bookworm(tmp_path_factory):
    return root_of("bookworm", tmp_path_factory)


@pytest.fixture(scope="session")
def python_without_torch(tmp_path_factory):
    """Runs a script where no torch is installed. Beside a CUDA build, the runner would stay out of the process."""
    packages = tmp_path_factory.mktemp("site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.fullmatch(r"torch(-.*)?", entry.name):
            (packages / entry.name).symlink_to(entry)
    start = f"import site; site.addsitedir({str(packages)!r})\n"
    return lambda script, *arguments, **options: run(sys.executable, "-S", "-c", start + script, *arguments, **options)
