"""Which QEMU runs a foreign SDK, and who is blamed for a crash under it. Scripts stand in for the emulators."""

import signal
from pathlib import Path

import pytest

from torchpkg import Arch, TorchpkgError
from torchpkg.sdk.launch import Launcher
from torchpkg.system import conda
from torchpkg.system.emulator import Qemu, get_qemu, pinned_qemu
from torchpkg.system.process import Finished
from torchpkg.verification.probes import crash_of


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    def download(environment):
        environment.prefix.mkdir(parents=True)

    monkeypatch.setenv("TORCHPKG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(conda.Environment, "_download", download)

    def install(version):
        (path := tmp_path / "qemu-aarch64").write_text(f"#!/bin/sh\necho qemu-aarch64 version {version} max\n")
        path.chmod(0o755)
        return path

    return install


def test_an_old_one_on_path_serves_only_where_nothing_can_be_downloaded(on_path, caplog):
    with pytest.raises(TorchpkgError, match="not in the cache"):
        get_qemu(Arch.ARM64, "max", offline=True)
    old = on_path("7.2.19")
    assert get_qemu(Arch.ARM64, "max", offline=True) == Qemu(old, "7.2.19") and "may crash" in caplog.text
    assert get_qemu(Arch.ARM64, "max", offline=False).path.is_relative_to(pinned_qemu(Arch.ARM64).prefix)


def test_a_recent_one_saves_the_download_if_it_knows_the_cpu(on_path):
    recent = on_path("10.0.3")
    assert get_qemu(Arch.ARM64, "max,midr=0x1", offline=False).path == recent
    assert get_qemu(Arch.ARM64, "a64fx", offline=False).path != recent


@pytest.mark.parametrize(
    ("version", "said", "blamed"),
    [
        ("7.2.19", "qemu: uncaught target signal 11 (Segmentation fault) - core dumped", "QEMU"),
        ("10.2.2", "qemu-aarch64: QEMU internal SIGSEGV {code=MAPERR, addr=0x20}", "QEMU"),
        ("10.2.2", "ERROR:../accel/tcg/cpu-exec.c:951:cpu_exec_setjmp: assertion failed", "QEMU"),
        ("10.2.2", "qemu: uncaught target signal 11 (Segmentation fault) - core dumped", "program"),
    ],
)
def test_no_part_of_an_sdk_is_blamed_for_the_emulators_crash(version, said, blamed):
    launcher = Launcher(("qemu",), "neoverse-n1", Qemu(Path("qemu"), version))
    failure = crash_of("program", Finished(-signal.SIGSEGV, "", said), launcher)
    assert failure.file == blamed and ("BLAS" in failure.cure) == (blamed == "program")


def test_a_crash_that_the_runner_caught_is_an_old_emulators_too():
    launcher = Launcher(("qemu",), "neoverse-n1", Qemu(Path("qemu"), "7.2.19"))
    assert crash_of("program", Finished(1, '{"error": {"code": "crashed"}}', ""), launcher).file == "QEMU"
