import os
import random
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.commands import SCRIPTS, run
from support.conan import manifest_with
from support.libraries import make_library
from torchpkg import InputError, Sdk, TorchpkgError
from torchpkg.sdk import launch
from torchpkg.sdk.consumer_files import cmake_text
from torchpkg.system import files, process
from torchpkg.system.arch import host_arch
from torchpkg.system.distros import format_version, parse_version
from torchpkg.system.elf import read_elf

SOURCE = '#include <cstdio>\nextern "C" { int other(); int mine() { return puts("") + other(); } }'


def test_symbols_agree_with_nm(tmp_path):
    library = make_library(tmp_path / "liba.so", SOURCE)
    listed = [line.split()[-2:] for line in run("nm", "-D", library).stdout.splitlines()]
    elf = read_elf(library)
    assert elf.exports == {name for kind, name in listed if kind not in "Uw"}
    assert {s.name + (f"@{s.version}" if s.version else "") for s in elf.imports} == {n for k, n in listed if k == "U"}


def test_a_damaged_elf_file_is_read_or_refused(tmp_path):
    whole = make_library(tmp_path / "liba.so", SOURCE).read_bytes()
    chance, refused = random.Random(0), 0
    for _ in range(200):
        damaged = bytearray(whole)
        for _ in range(8):  # the headers are at the start, and the section table at the end
            damaged[chance.randrange(-2000, 1500)] = chance.randrange(256)
        (tmp_path / "liba.so").write_bytes(damaged)
        try:
            assert all(isinstance(name, str) for name in read_elf(tmp_path / "liba.so").exports)
        except InputError:
            refused += 1
    assert 0 < refused < 200


@given(st.lists(st.integers(0, 999), min_size=1, max_size=4).map(tuple))
def test_versions_round_trip(version):
    assert parse_version(format_version(version)) == version


def test_versions_sort_as_numbers():
    assert parse_version("GLIBC_2.9") < parse_version("2.28") < parse_version("2.29")


@pytest.mark.parametrize(
    ("changes", "features", "is_native"),
    [
        ({"vector_unit": "sve512"}, {"sve", "sme"}, True),
        ({"vector_unit": "sve"}, {"sve"}, True),
        ({"vector_unit": "sme"}, {"sve"}, False),
        ({"cpu_floor": ("atomics",)}, {"crc32"}, False),
    ],
)
def test_an_sdk_runs_natively_on_any_cpu_that_has_its_extensions(tmp_path, monkeypatch, changes, features, is_native):
    monkeypatch.setattr(launch, "host_cpu_features", lambda: frozenset(features))
    assert launch.runs_natively(Sdk(tmp_path, manifest_with(arch=host_arch(), **changes))) == is_native


def test_a_path_stays_text_in_a_cmake_file(tmp_path):
    text = 'a "b" ${HOME} \\n $ENV{HOME} ") message(FATAL_ERROR 坏'
    (tmp_path / "a.cmake").write_text(f"message({cmake_text(text)})")
    assert run(SCRIPTS / "cmake", "-P", tmp_path / "a.cmake").stderr == text + "\n"


@pytest.mark.parametrize("can_exchange", [True, False])
def test_replacing_a_folder_leaves_only_the_new_one(tmp_path, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(files, "_exchange", lambda first, second: False)
    for name in ("new", "old"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.txt").touch()
    files.replace_folder(tmp_path / "new", tmp_path / "old")
    assert files.list_files(tmp_path) == ["new/old.txt", "old/new.txt"]


def test_scratch_of_a_killed_process_is_swept_and_of_a_living_one_kept(tmp_path):
    script = (
        "import os, pathlib; from torchpkg.system.files import scratch_folder\n"
        "with scratch_folder(pathlib.Path('work')): os.kill(os.getpid(), 9)"
    )
    with files.scratch_folder(tmp_path / "work") as living:
        subprocess.run([sys.executable, "-c", script])
        assert len(os.listdir("work")) == 2
        with files.scratch_folder(tmp_path / "work") as latest:
            assert set((tmp_path / "work").iterdir()) == {living, latest}
    assert os.listdir("work") == []


def test_a_failure_stops_the_programs_running_beside_it(tmp_path):
    tasks = [
        partial(process.run, ["sh", "-c", script]) for script in ("(sleep 1; touch late) & wait", "echo no; exit 3")
    ]
    with pytest.raises(TorchpkgError, match=r"(?s)status 3.*no"):
        process.in_parallel(tasks, 2)
    time.sleep(1.2)
    assert not (tmp_path / "late").exists()


def test_a_program_that_hangs_is_stopped():
    with pytest.raises(TorchpkgError, match="did not finish"):
        process.run(["sleep", "60"], timeout=0.2)


def test_a_failure_is_not_lost_under_a_parent_that_ignores_its_children():
    def started_so(code):
        ignore = partial(signal.signal, signal.SIGCHLD, signal.SIG_IGN)
        imports = "from torchpkg.cli.common import reporting; from torchpkg.system import process\n"
        return subprocess.run([sys.executable, "-c", imports + code], preexec_fn=ignore, capture_output=True, text=True)

    assert "false exited with status 1" in started_so("with reporting(False): process.run(['false'])").stderr
    assert "ignores SIGCHLD" in started_so("process.run(['false'])").stderr
