"""Real SDKs, each built once. With TORCHPKG_TEST_SDKS=DIR they are kept there and used again."""

import importlib.util
import json
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from support.commands import SCRIPTS, require, run, torchpkg, unavailable
from support.debian import unpack
from support.served import Served
from torchpkg import Arch, Sdk
from torchpkg.system.arch import host_arch


@pytest.fixture(scope="session")
def build_sdk(tmp_path_factory):
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    folder = Path(os.environ.get("TORCHPKG_TEST_SDKS") or shared / "sdks")

    def build(name, *options):
        # No test sees an SDK where it was built.
        moved = folder / f"{name} 已移动"
        with FileLock(folder / f"{name}.lock"):
            if not moved.exists():
                torchpkg("build", *options, "-o", folder / "built 这里" / name)
                shutil.move(folder / "built 这里" / name, moved)
        return Sdk.open(moved)

    return build


@pytest.fixture(scope="session")
def arm_sdk(build_sdk):
    return build_sdk("arm", "--mkldnn")


@pytest.fixture(scope="session")
def native_sdk(build_sdk):
    torch = Path(importlib.util.find_spec("torch").origin).parent
    if (torch / "lib/libtorch_cuda.so").exists():
        unavailable("the installed torch is a CUDA build; install the CPU one to test the native SDK")
    return build_sdk("native", "--arch", host_arch(), "--wheel", torch)


@pytest.fixture(scope="session")
def native(native_sdk):
    return Served(native_sdk)


@pytest.fixture(scope="session")
def arm(arm_sdk):
    return Served(arm_sdk)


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
    folder = tmp_path_factory.mktemp("debian")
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
    return folder / "root"


@pytest.fixture
def torchrun(native_sdk, tmp_path, monkeypatch):
    """Runs torchrun-cpp on the native SDK, in an empty folder, and gives its JSON."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, **options):
        return json.loads(run(SCRIPTS / "torchrun-cpp", "--sdk", native_sdk, *arguments, "--json", **options).stdout)

    return call


@pytest.fixture(scope="session")
def bullseye(tmp_path_factory):
    """Debian 11, the oldest on a mirror: glibc 2.31, whose threads are not yet in libc, and GCC 10's libstdc++."""
    return unpack("bullseye", ["libstdc++6"], tmp_path_factory.mktemp("bullseye") / "root")


@pytest.fixture(scope="session")
def bookworm(tmp_path_factory):
    return unpack("bookworm", ["libstdc++6"], tmp_path_factory.mktemp("bookworm") / "root")
