"""Whatever is named as an output stays what it is, under the runner's writer and under Python's."""

import json
import os
import shutil
import stat
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from support.commands import DIGIT, ROOT, SCRIPTS, run, torchpkg
from torchpkg import InputError, dsl

RELU = ["--operator=aten::relu", "--input=2x3", "--optimize=none"]
SPLIT = "def forward(self, x: Tensor):\n  return x.unbind(0)"


def mode_of(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@contextmanager
def odd_places(names):
    """Six names become things that a rename would destroy. Afterwards each must be as it was, and hold new content."""
    pipe, link, dangling, twin, private, new = names
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    for name in ("target", "other name", private):
        Path(name).write_text("old " * 9999)
        Path(name).chmod(0o640)
    link.symlink_to(os.path.relpath("target", link.parent))
    dangling.symlink_to(Path("not yet").absolute())
    os.link("other name", twin)
    yield
    assert pipe.is_fifo() and link.is_symlink() and dangling.is_symlink() and twin.samefile("other name")
    assert os.read(reader, 100)
    os.close(reader)
    for name in ("target", "not yet", "other name", private, new):
        assert (content := Path(name).read_bytes()) and b"old old" not in content, name
    assert [mode_of(name) for name in ("target", "other name", private)] == [0o640] * 3
    assert not list(Path().rglob(".*"))


@pytest.mark.parametrize("kind", ["native_sdk", "arm_sdk"])
def test_the_runner_writes_through_links_and_pipes_and_keeps_permissions(kind, request, tmp_path, monkeypatch):
    sdk = request.getfixturevalue(kind)
    monkeypatch.chdir(tmp_path)
    Path("split.py").write_text(SPLIT)
    Path("real").mkdir()
    Path("out").symlink_to("real")
    options = ["--script=split.py", "--input=6x2", "--optimize=none", "--output=out", "--iterations=1"]
    with odd_places([Path(f"real/output_{number}.npy") for number in range(6)]):
        line = [SCRIPTS / "torchrun-cpp", "--sdk", sdk, *options, "--trace=/dev/fd/1", "--json"]
        printed = run(*line, umask=0o027).stdout
    trace, end = json.JSONDecoder().raw_decode(printed)
    assert trace["traceEvents"] and json.loads(printed[end:])["outputs"][3]["values"] == np.load("other name").tolist()
    assert Path("out").is_symlink() and mode_of("out/output_5.npy") == 0o640


def test_a_trace_and_the_report_share_a_redirected_file(native_sdk, tmp_path):
    line = [SCRIPTS / "torchrun-cpp", "--sdk", native_sdk, *RELU, "--iterations=1", "--trace=log"]
    run("sh", "-c", 'echo earlier >log; "$@" >>log', "sh", *line, cwd=tmp_path)
    text = (tmp_path / "log").read_text()
    assert text.startswith("earlier\n{") and "traceEvents" in text and "whole call" in text


def test_the_runner_refuses_to_overwrite_what_it_reads(torchrun):
    model = shutil.copy(DIGIT / "digit.pt", "m.pt")
    Path("kept").mkdir()
    np.save("kept/output_0.npy", np.ones((1, 1, 8, 8), np.float32))
    Path("alias").symlink_to(model)
    shutil.copy(ROOT / "tests/data/tuned-format-1.json", "tuned.json")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    for options, expected in [
        (["--trace=alias"], "one of the inputs"),
        (["--config=tuned.json", "--trace=./tuned.json"], "one of the inputs"),
        (["--expect=kept", "--output=kept/"], "one of the inputs"),
        (["--input=x=kept/output_0.npy:float32", "--output=kept"], "one of the inputs"),
        (['--input={"a": ["kept/output_0.npy"]}', "--output=kept"], "one of the inputs"),
        (["--dataset=kept", "--output=kept/new"], "among the samples"),
    ]:
        assert expected in torchrun(model, *options, status=2)["error"]["cause"]
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_stale_output_is_found_beyond_a_gap(torchrun):
    Path("out").mkdir()
    Path("out/output_7.npy").touch()
    assert "more outputs" in torchrun(*RELU, "--output=out", status=2)["error"]["cause"]


def estimate_into(folder):
    with dsl.Chip("pi5", output=folder) as chip:
        chip.enable_trace()
        chip.enable_metrics()
        x = dsl.Tensor("L1", "FP32", [64])
        dsl.vadd(x, x, x)()


def test_python_writes_through_links_and_pipes_and_keeps_permissions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    estimate_into("first")
    names = sorted(os.listdir("first"), key=lambda name: Path("first", name).stat().st_size)
    for folder in ("a", "b"):
        Path(folder).mkdir()
    with odd_places([Path(folder, name) for folder in ("a", "b") for name in names[:3]]):
        estimate_into("a")
        estimate_into("b")
    Path("a", names[0]).unlink()
    Path("a", names[0]).symlink_to(names[0])
    with pytest.raises(InputError, match="cannot be written"):
        estimate_into("a")


def test_a_page_does_not_replace_the_model(native_sdk, tmp_path):
    model = shutil.copy(DIGIT / "digit.pt", tmp_path)
    os.link(model, tmp_path / "page.html")
    for line in (["compare", model, native_sdk, native_sdk, "--html"], ["tune", model, "--sdk", native_sdk, "-o"]):
        assert "one of the inputs" in torchpkg(*line, tmp_path / "page.html", status=2).stderr
