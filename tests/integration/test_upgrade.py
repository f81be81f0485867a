"""`torchpkg upgrade`, on copies of today's SDKs that are made to look old. test_older_sdk.py has real old ones."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support.commands import DIGIT, SCRIPTS, run, torchpkg, torchpkg_json
from support.sdks import edit_manifest, linked_copy, own
from torchpkg import InputError, Runner, Sdk
from torchpkg.sdk.headers import is_forwarder
from torchpkg.sdk.manifest import MANIFEST_PATH, RUNNER_VERSION
from torchpkg.system.files import list_files, sha256
from torchpkg.upgrading.stage import stage
from torchpkg.verification.run import check_files

MODEL = DIGIT / "digit.pt"
CONFIG, LICENSE = "share/cmake/Torch/TorchConfig.cmake", "share/licenses/pytorch/LICENSE"
USES_SLOTS = "include/ATen/core/ivalue_inl.h"


def made_old(sdk, destination):
    """Laid out as the first release did it, with another runner and a file that is no longer made."""
    root = linked_copy(sdk, destination).path
    manifest = json.loads(own(Sdk.open(root), MANIFEST_PATH).read_text())
    del manifest["runner"]
    for entry in (root / "include/third_party").iterdir():
        entry.rename(root / "include" / entry.name)
    (root / "include/third_party").rmdir()
    for name in ("lib/pkgconfig/torchrun.pc", "lib/torchpkg/libno_python.so", "lib/libtorchpkg_blas_first.so"):
        (root / name).unlink(missing_ok=True)
    with own(Sdk.open(root), "lib/libtorchrun.so").open("ab") as library:
        library.write(b"older")
    (root / "share/cmake/Torch/Retired.cmake").write_text("# of an earlier torchpkg")
    for name in ("build-version", *filter(is_forwarder, manifest["files"])):
        (root / name).unlink()
    guarded = own(Sdk.open(root), USES_SLOTS)
    guarded.write_text(guarded.read_text().partition("#line 1\n")[2].partition('\n#pragma pop_macro("slots")')[0])
    hashes = {name.replace("include/third_party/", "include/"): digest for name, digest in manifest["files"].items()}
    hashes |= {
        name: sha256(root / name) for name in ("lib/libtorchrun.so", "share/cmake/Torch/Retired.cmake", USES_SLOTS)
    }
    manifest["files"] = {name: hashes[name] for name in list_files(root) if name != MANIFEST_PATH}
    for each in manifest["inputs"]:
        each["files"] = [name for name in each["files"] if name in manifest["files"]]
    (root / MANIFEST_PATH).write_text(json.dumps(manifest))
    return Sdk.open(root)


@pytest.fixture
def old(native_sdk, tmp_path):
    return made_old(native_sdk, tmp_path / "old sdk")


def state_of(folder):
    """Any write, change of mode or replacement shows in it."""
    stamps = {name: os.lstat(f"{folder}/{name}") for name in list_files(folder)}
    return {name: (each.st_ino, each.st_size, each.st_mtime_ns, each.st_mode) for name, each in stamps.items()}


def mode_of(path):
    return path.stat().st_mode & 0o777


def test_an_old_sdk_is_read_but_its_runner_is_refused_with_the_cure(old, tmp_path):
    cure = f"torchpkg upgrade '{old.path}'"
    for isolate in (False, True):
        with pytest.raises(InputError, match="too old") as refusal:
            Runner(MODEL, old, isolate=isolate)
        assert refusal.value.code == "old_sdk" and cure in refusal.value.next_step
    for command in (
        ["torchrun-cpp", MODEL, "--sdk", old],
        ["torchpkg", "tune", MODEL, "--sdk", old],
        ["torchpkg", "publish", old],
    ):
        error = json.loads(run(*command, "--json", status=2, cwd=tmp_path).stdout)["error"]
        assert error["code"] == "old_sdk" and cure in error["next_step"]
    assert cure in torchpkg("info", old).stdout
    checks = {check["name"]: check for check in torchpkg_json("verify", old, status=1)["checks"]}
    assert [name for name in checks if checks[name]["status"] != "passed"] == ["runner", "probes", "consumer"]
    assert cure in checks["runner"]["failures"][0]["cure"]


def test_it_becomes_what_a_build_gives_and_keeps_the_users_files(old, native_sdk, tmp_path):
    root, link = old.path, tmp_path / "link"
    link.symlink_to(root)
    (root / "models/empty").mkdir(parents=True)
    (root / "models/mine.pt").write_text("weights")
    (root / "models/mine.pt").chmod(0o600)
    (root / "models").chmod(0o700)
    (root / "bin/latest").symlink_to("../models/mine.pt")
    (root / "lib/pkgconfig/torchrun.pc").write_text("mine, under a name that the SDK now needs")
    own(old, CONFIG).write_text("my config")
    own(old, LICENSE).write_text("my note")
    own(old, "lib/libtorchrun.so").chmod(0o640)
    (root / "include/torchpkg/optimize.h").unlink()
    root.chmod(0o750)
    libtorch, shared = (root / "lib/libtorch_cpu.so").stat().st_ino, state_of(native_sdk.path)

    result = torchpkg_json("upgrade", link, "--offline")
    assert result["upgraded"] and result["runner"] == RUNNER_VERSION and result["path"] == str(root)
    assert Sdk.open(link).manifest == native_sdk.manifest and link.is_symlink()
    assert (root / "lib/libtorch_cpu.so").stat().st_ino == libtorch and state_of(native_sdk.path) == shared
    kept = {name: (root / name).read_text() for name in result["users_files"].values()}
    assert kept == {
        "bin/latest": "weights",
        "lib/pkgconfig/torchrun.pc.before-upgrade": "mine, under a name that the SDK now needs",
        "models/mine.pt": "weights",
        f"{CONFIG}.before-upgrade": "my config",
        LICENSE: "my note",
    }
    assert (root / "bin/latest").is_symlink() and (root / "models/empty").is_dir()
    modes = {name: mode_of(root / name) for name in (".", "models", "models/mine.pt", "lib/libtorchrun.so")}
    assert list(modes.values()) == [0o750, 0o700, 0o600, 0o640], modes
    hashes = next(check for check in check_files(Sdk.open(root)).checks if check.name == "hashes")
    assert {failure.file for failure in hashes.failures} == set(kept)
    assert sorted(os.listdir(tmp_path)) == ["link", "old sdk"]

    before = state_of(root)
    assert "Already up to date" in torchpkg("upgrade", root).stdout and state_of(root) == before


def test_the_blas_adapter_and_the_pinned_runtime_are_made_again(arm_sdk, tmp_path):
    old = made_old(arm_sdk, tmp_path / "old")
    before = state_of(old.path)
    assert stage(old, tmp_path / "new", offline=True).manifest == arm_sdk.manifest
    assert state_of(old.path) == before


def test_a_failure_or_a_kill_leaves_the_old_sdk_whole(old, tmp_path):
    (old.path / "mine").write_text("mine")
    before = state_of(old.path)
    for step, number in [("Compiling", signal.SIGKILL), ("Running the probes", signal.SIGTERM)]:
        with subprocess.Popen([SCRIPTS / "torchpkg", "upgrade", old], stderr=subprocess.PIPE, text=True) as upgrade:
            assert any(line.startswith(step) for line in upgrade.stderr)
            upgrade.send_signal(number)
            rest = upgrade.stderr.read()
        assert upgrade.returncode == (-9 if number == signal.SIGKILL else 130) and "Traceback" not in rest, rest
        assert state_of(old.path) == before
    assert os.listdir(tmp_path) == ["old sdk"]  # the second swept away what the first had left

    own(old, LICENSE).write_text("")
    before = state_of(old.path)
    said = torchpkg("upgrade", old, status=1).stderr
    assert "failed verification" in said and "licence of pytorch" in said and "was left as it was" in said
    assert state_of(old.path) == before and os.listdir(tmp_path) == ["old sdk"]


def test_what_cannot_be_upgraded_is_refused(old, tmp_path):
    def refusal(folder=old.path, **options):
        error = torchpkg_json("upgrade", folder, status=2, **options)["error"]
        return f"{error['cause']} {error['next_step']}"

    assert "from outside the SDK" in refusal(".", cwd=old.path)
    (old.path / "lib").chmod(0o555)
    assert "write-protected" in refusal()
    (old.path / "lib").chmod(0o755)

    own(old, "lib/libc10.so").write_text("another")
    shutil.rmtree(old.path / "include/c10/core/impl")
    said = refusal()
    assert "include/c10/core/impl/" in said and "is missing" in said
    edit_manifest(old, files={"lib/libc10.so": "0", "../outside": "0"})
    said = refusal()
    assert "lib/libc10.so has changed" in said and "../outside is missing" in said

    Path(old.path, "conanmanifest.txt").touch()
    (tmp_path / "cache.sqlite3").touch()
    assert "Conan's cache" in refusal()
    newer = edit_manifest(old, runner=RUNNER_VERSION + 1)
    assert "Upgrade torchpkg" in refusal()
    with pytest.raises(InputError, match="too new"):
        Runner(MODEL, newer)
    path = old.path / MANIFEST_PATH
    bundled = {"bundle": {"programs": ["bin/app"], "own_files": [], "excluded": []}}
    path.write_text(json.dumps(json.loads(path.read_text()) | bundled))
    assert "`torchpkg bundle` again" in refusal()
