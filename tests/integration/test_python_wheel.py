"""`torchpkg wheel`, with the official wheel, pip, and a real aarch64 Python."""

import base64
import csv
import hashlib
import io
import os
import sys
import zipfile
from pathlib import Path

import pytest

from support.commands import run, torchpkg, torchpkg_json
from support.sdks import edit_manifest, linked_copy, own
from torchpkg import Arch, InputError
from torchpkg.origins.download import fetch_wheel
from torchpkg.sdk.folder import LIBTORCH
from torchpkg.sdk.launch import launcher_for
from torchpkg.system.elf import read_elf
from torchpkg.system.patcher import Patcher
from torchpkg.wheels import trial
from torchpkg.wheels.libraries import check_fit

PYTHON = "--python=3.11"


@pytest.fixture(scope="module")
def made(blis_sdk, tmp_path_factory):
    return torchpkg_json("wheel", blis_sdk, PYTHON, "-o", tmp_path_factory.mktemp("wheel") / "new 目录")


def test_python_is_seen_to_call_the_sdks_blas(made):
    details = {check["name"]: check["detail"] for check in made["verification"]["checks"]}
    assert made["verification"]["passed"] and {"import", "gemm", "dot", "svd", "gradient"} <= set(details)
    assert "sgemm_ is in libblis.so.4" in details["blas-binding"] and "by libopenblas" in details["blas-binding"]


def test_its_name_record_and_licences_are_right(made, blis_sdk):
    glibc = blis_sdk.manifest.glibc_floor.replace(".", "_")
    assert Path(made["wheel"]).name == f"torch-2.5.1+torchpkg.blis-cp311-cp311-manylinux_{glibc}_aarch64.whl"
    info = "torch-2.5.1+torchpkg.blis.dist-info"
    with zipfile.ZipFile(made["wheel"]) as wheel:
        rows = {name: rest for name, *rest in csv.reader(io.StringIO(wheel.read(f"{info}/RECORD").decode()))}
        assert sorted(rows) == sorted(wheel.namelist()) and rows.pop(f"{info}/RECORD") == ["", ""]
        for name, row in rows.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(content := wheel.read(name)).digest()).rstrip(b"=")
            assert row == [f"sha256={digest.decode()}", str(len(content))], name
        assert b"\nVersion: 2.5.1+torchpkg.blis\n" in wheel.read(f"{info}/METADATA")
        assert {entry.date_time for entry in wheel.infolist()} == {(2000, 1, 1, 0, 0, 0)}
    assert {f"{info}/licenses/torchpkg/blis/LICENSE", f"{info}/LICENSE"} <= set(rows)
    assert not [name for name in rows if name.startswith("torch.libs") or "libstdc++" in name or "torchrun.so" in name]


@pytest.mark.extended
def test_a_second_run_gives_the_same_bytes(made, blis_sdk, tmp_path):
    again = torchpkg_json("wheel", blis_sdk, PYTHON, "-o", tmp_path, env={"TZ": "Asia/Shanghai"}, umask=0o077)
    assert Path(again["wheel"]).read_bytes() == Path(made["wheel"]).read_bytes()


@pytest.mark.extended
def test_official_torchvision_loads_beside_it(made, blis_sdk, tmp_path):
    tags = ["manylinux2014_aarch64", "manylinux_2_28_aarch64", "linux_aarch64", Path(made["wheel"]).stem.split("-")[-1]]
    target = [
        "--target",
        tmp_path,
        *(f"--platform={tag}" for tag in tags),
        "--python-version=3.11",
        "--only-binary=:all:",
    ]
    # Left to itself, pip would read torch's requirements as for this machine, and fetch CUDA on x86_64.
    others = ["torchvision==0.20.1", "numpy==2.2.*", "pillow", "sympy==1.13.1", "mpmath==1.3.*", "typing_extensions"]
    others += ["filelock", "networkx<3.5", "jinja2", "markupsafe", "fsspec"]
    run(sys.executable, "-m", "pip", "install", "--no-deps", *target, made["wheel"], *others)
    script = """import torch, torchvision
boxes = torch.tensor([[0, 0, 9, 9], [0, 0, 9, 8], [20, 20, 30, 30.0]])
print(torch.__version__, torchvision.ops.nms(boxes, torch.tensor([0.5, 0.9, 0.7]), 0.5).tolist())"""
    python = [*launcher_for(blis_sdk, glibc="2.28").prefix, trial.get_python("3.11", offline=False)]
    assert run(*python, "-Sc", script, env={"PYTHONPATH": str(tmp_path)}).stdout == "2.5.1+torchpkg.blis [1, 2]\n"


def test_another_library_that_serves_the_blas_fails_the_check(blis_sdk, tmp_path):
    line = "  7:\tbinding file /s/torch/lib/libtorch_cpu.so [0] to {} [0]: normal symbol `sgemm_'\n"
    assert not trial.check_binding(blis_sdk, tmp_path, line.format(tmp_path / "torch/lib/libblis.so.4")).failures
    for log, problem in [("", "never called"), (line.format("/usr/lib/libblis.so.4"), "but /usr/lib/libblis.so.4 did")]:
        assert problem in trial.check_binding(blis_sdk, tmp_path, log).failures[0].problem


def test_what_cannot_give_a_wheel_is_refused_with_the_reason(arm_sdk, tmp_path):
    def refusal(*flags, **changes):
        sdk = edit_manifest(linked_copy(arm_sdk, tmp_path / f"sdk{len(os.listdir(tmp_path))}"), **changes)
        return torchpkg("wheel", sdk, PYTHON, "-o", tmp_path / "out", *flags, status=2).stderr

    def inputs(name, **changes):
        return [each | changes if each["name"] == name else each for each in arm_sdk.manifest.as_json()["inputs"]]

    compiled = {"source": "git", "compiler": "GCC", "cpu": None, "cpu_flags": [], "cpu_features": [], "switches": {}}
    assert "compiled from source" in refusal(compiled=compiled)
    assert "cut from a CUDA wheel" in refusal(files={"lib/libtorchpkg_no_cuda.so": ""})
    assert "is for x86_64" in refusal(arch="x86_64")
    assert "--allow-proprietary" in refusal(inputs=inputs("openblas", redistributable=False))
    assert "no official wheel" in refusal(inputs=inputs("pytorch", sha256="0" * 64))
    assert "another release, Python or CPU" in refusal(
        "--python=3.12", "--wheel", fetch_wheel("2.5.1", Arch.ARM64, offline=True)
    )
    assert "Write it as 3.11" in refusal("--python=311")
    assert "not a folder" in refusal("-o", "/dev/null/wheels")
    assert not (tmp_path / "out").exists()


def test_a_libtorch_that_lacks_a_symbol_of_the_python_half_is_refused(arm_sdk, tmp_path):
    official, sdk = fetch_wheel("2.5.1", Arch.ARM64, offline=True), linked_copy(arm_sdk, tmp_path / "sdk")
    with zipfile.ZipFile(official) as wheel:
        wheel.extractall(tmp_path, [f"torch/lib/lib{name}.so" for name in ("c10", "torch_cpu", "torch_python")])
    check_fit(sdk, tmp_path, official)
    needed = read_elf(tmp_path / "torch/lib/libtorch_python.so").import_names
    symbol = min(needed & read_elf(sdk.path / "lib/libc10.so").exports - read_elf(sdk.path / LIBTORCH).exports)
    Patcher(own(sdk, "lib/libc10.so"), Arch.ARM64).rename_symbols({symbol: "other"})
    with pytest.raises(InputError, match=f"lacks, such as {symbol}"):
        check_fit(sdk, tmp_path, official)
