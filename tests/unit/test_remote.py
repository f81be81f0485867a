"""What --host does to text: scripts on their way to a shell, and the runner's command line."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from torchpkg.remote.file_set import file_set_of
from torchpkg.remote.ssh import as_one_line, ssh_to
from torchpkg.runner.files_named import with_files_replaced
from torchpkg.runner.options import map_options

in_a_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)


@in_a_folder
@given(st.binary(max_size=40).filter(lambda text: b"\0" not in text), st.binary(max_size=20))
def test_any_argument_and_the_input_after_it_reach_the_program_unchanged(monkeypatch, argument, rest):
    monkeypatch.setenv("TORCHPKG_SSH", 'shift; exec sh -c "$@"; :')  # a login shell, and no OpenSSH
    script = shlex.join(["printf", "%s", os.fsdecode(argument)]) + "\ncat"
    ran = subprocess.run(ssh_to("board", Path("socket")).later, input=as_one_line(script) + rest, capture_output=True)
    assert ran.stdout == argument + rest


def test_options_are_told_from_their_values_as_the_runner_tells_them():
    arguments = ["--input", "--host", "--bench", "m.pt", "--config=a=b", "--new", "--", "--threads"]
    assert map_options(arguments, lambda name, value: f"<{name} {value}>") == [
        *("--input", "<input --host>", "--bench", "<model m.pt>", "--config=<config a=b>", "--new"),
        *("--", "<model --threads>"),
    ]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("x.npy:float32", "<x.npy>:float32"),
        ("mask=x.npy", "mask=<x.npy>"),
        ("lr=1.npy", "<lr=1.npy>"),
        ("no suffix", "<no suffix>"),
        ('d={"x.npy": ["x.npy", 3, "1x8"]}', 'd={"x.npy": ["<x.npy>", 3, "1x8"]}'),
        *((text, text) for text in ("1x128:int64", "notes", "[1,2]", "[[", "a" * 5000)),
    ],
    ids=lambda text: text[:12],
)
def test_the_files_in_an_input_are_found(spec, expected):
    for name in ("x.npy", "lr=1.npy", "no suffix"):
        Path(name).write_bytes(b"\x93NUMPY")
    Path("notes").write_text("a string argument that happens to name a file")
    assert with_files_replaced(spec, lambda name: f"<{name}>") == expected


@in_a_folder
@given(st.text(alphabet='[]{}",:=x1 \\\0'))
def test_an_input_without_a_file_is_left_as_it_is(spec):
    assert with_files_replaced(spec, lambda name: "?") == spec


def test_a_large_file_that_is_rewritten_with_its_old_size_and_time_gets_a_new_name():
    path = Path("model.pt")
    path.write_bytes(bytes(9 << 20))
    first, before = file_set_of(path, {"m": path}), path.stat()
    assert file_set_of(path, {"m": path}).key == first.key
    path.write_bytes(b"1" + bytes((9 << 20) - 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file_set_of(path, {"m": path}).key != first.key
