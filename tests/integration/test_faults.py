"""Whatever happens to a build, the SDK that it was to replace stays whole."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support.commands import SCRIPTS, in_namespace, run, torchpkg
from support.sdks import linked_copy
from support.sshd import eventually
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.cache import cache_folder
from torchpkg.verification.run import check_files


@pytest.fixture
def earlier(arm_sdk, tmp_path):
    return linked_copy(arm_sdk, tmp_path / "sdk")


def test_an_interrupted_build_leaves_the_earlier_sdk_and_no_litter(earlier, tmp_path):
    identity = (earlier.path / MANIFEST_PATH).stat().st_ino
    for step, number in [
        ("Linking", signal.SIGKILL),
        ("Running the probes", signal.SIGINT),
        ("Checking", signal.SIGKILL),
        ("Unpacking", signal.SIGINT),
    ]:
        with subprocess.Popen(
            [SCRIPTS / "torchpkg", "build", "-o", earlier.path],
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
        ) as build:
            assert any(line.startswith(step) for line in build.stderr)
            build.send_signal(number)
            rest = build.stderr.read()
        assert build.returncode == (-9 if number == signal.SIGKILL else 130), rest
        assert "Traceback" not in rest
        assert (earlier.path / MANIFEST_PATH).stat().st_ino == identity
        # What a killed build left is swept by the next one.
        assert number == signal.SIGKILL or os.listdir(tmp_path) == ["sdk"]
    assert check_files(earlier).passed


def compilers_in(folder):
    lines = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            lines.append(file.read_bytes())
    return [line for line in lines if b"cc1plus" in line and bytes(folder) in line and b"/Unity/" in line]


def test_an_interrupted_compile_stops_its_compilers_and_caches_no_runner(earlier, tmp_path):
    identity, cache = (earlier.path / MANIFEST_PATH).stat().st_ino, tmp_path / "cache"
    cache.mkdir()
    for name in ("tools", "wheels"):
        (cache / name).symlink_to(cache_folder() / name)
    command, environment = [SCRIPTS / "torchpkg", "build", "-o", earlier.path], {"TORCHPKG_CACHE": str(cache)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as build:
        eventually(lambda: build.poll() is not None or compilers_in(cache), 300)
        build.terminate()
        said = build.stderr.read()
    assert build.returncode == 130 and "Traceback" not in said, said
    eventually(lambda: not compilers_in(cache), 2)
    assert not list(cache.glob("objects/*/*")) and sorted(os.listdir(tmp_path)) == ["cache", "sdk"]
    assert (earlier.path / MANIFEST_PATH).stat().st_ino == identity


@pytest.mark.parametrize("room", ["400m", "700m"])  # full while unpacking, and while linking
def test_a_full_disk_is_named(arm_sdk, tmp_path, room):
    script = """mount -t tmpfs -o size="$1" disk "$2" && cp -r "$3" "$2/sdk" || exit 9
        torchpkg build -o "$2/sdk"; status=$?
        diff -r "$3" "$2/sdk" && ls -A "$2" && exit $status"""
    finished = run(*in_namespace("mount", "sh", "-c", script, "sh", room, tmp_path, arm_sdk), status=1)
    assert "No space left" in finished.stderr and "Free some disk space" in finished.stderr
    assert finished.stdout == "sdk\n"


def test_files_added_to_an_sdk_are_not_deleted(earlier):
    (earlier.path / "my_model.pt").touch()
    assert "my_model.pt" in torchpkg("build", "-o", earlier.path, status=2).stderr
