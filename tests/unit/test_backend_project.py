import os
from pathlib import Path

import pytest

from support.commands import torchpkg
from torchpkg import InputError
from torchpkg.backend.project import name_of, new_project


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cuda", "reserved"),
        ("python", "reserved"),
        *((name, "cannot name") for name in ("npu2", "NPU", "../x", "a\n", "")),
    ],
)
def test_an_invalid_or_reserved_name_is_refused(name, expected):
    with pytest.raises(InputError, match=expected):
        new_project(name, Path())
    assert os.listdir() == []


def test_a_project_has_its_name_throughout_and_is_never_overwritten():
    torchpkg("backend", "new", "my_npu")
    files = [path for path in Path("my_npu").rglob("*") if path.is_file()]
    assert len(files) >= 8 and not any("mydevice" in f"{path} {path.read_text()}" for path in files)
    lists = Path("my_npu/CMakeLists.txt")
    lists.write_text(lists.read_text().replace("project(", "PROJECT ( "), encoding="utf-8-sig", newline="\r\n")
    assert "exists already" in torchpkg("backend", "new", "my_npu", status=2).stderr
    assert name_of(Path("my_npu")) == "my_npu" and b"PROJECT" in lists.read_bytes()
    with pytest.raises(InputError, match="not a backend"):
        name_of(Path())
