"""What the cache holds is checked before it is used again."""

import os
import random
import shutil

import pytest

from support.libraries import make_library, zip_wheel
from support.stand_in_source import git, make_repository
from torchpkg import Arch, TorchpkgError
from torchpkg.compiling.compilers import pinned_compiler
from torchpkg.compiling.repair import repair, seal_build_folder
from torchpkg.origins.download import fetch_wheel
from torchpkg.system.conda import Environment
from torchpkg.system.seal import damaged_files, seal


@pytest.fixture
def sealed(tmp_path):
    (tmp_path / "kept/深").mkdir(parents=True)
    (tmp_path / "kept/深/a").write_text("whole")
    (tmp_path / "kept/link").symlink_to("nowhere")
    seal(tmp_path / "kept")
    return tmp_path / "kept"


@pytest.mark.parametrize("damage", [lambda p: p.write_text("wh"), lambda p: p.write_text("WHOLE"), os.unlink])
def test_a_seal_names_a_cut_changed_or_missing_file(sealed, damage):
    os.utime(sealed / "深/a", ns=(0, 0))
    assert damaged_files(sealed) == []
    damage(sealed / "深/a")
    assert damaged_files(sealed) == ["深/a"]


def test_a_copy_with_new_times_and_an_added_file_are_no_damage(sealed, tmp_path):
    copy = shutil.copytree(sealed, tmp_path / "copy", symlinks=True, copy_function=shutil.copyfile)
    (copy / "added").touch()
    assert damaged_files(copy) == []


def test_a_change_that_keeps_size_and_time_is_found_by_reading(sealed):
    status = (sealed / "深/a").stat()
    (sealed / "深/a").write_text("WHOLE")
    os.utime(sealed / "深/a", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert damaged_files(sealed, read_all=True) == ["深/a"]


def test_a_cut_seal_vouches_for_nothing(sealed):
    whole = (sealed / ".seal").read_bytes()
    for size in range(len(whole)):
        (sealed / ".seal").write_bytes(whole[:size])
        assert damaged_files(sealed) is None


def test_a_checkout_is_fetched_again_for_a_cut_object_but_not_for_a_new_index(tmp_path):
    source = make_repository(tmp_path / "work/source")
    seal_build_folder(source.parent)
    os.utime(source / "LICENSE", ns=(0, 0))
    git(source, "status")
    repair(source.parent)
    assert git(source, "ls-files") == "LICENSE"
    next(source.glob(".git/objects/??/*")).unlink()
    repair(source.parent)
    assert not source.exists()


def test_an_object_file_is_dropped_wherever_it_is_cut(tmp_path):
    whole = make_library(tmp_path / "work/build/part.o", "int one() { return 1; }", flags=["-c"], soname=False)
    content, chance = whole.read_bytes(), random.Random(0)
    for size in (0, 63, len(content) - 1, *chance.sample(range(len(content)), 30)):
        (whole.parent / f"cut{size}.o").write_bytes(content[:size])
    (whole.parent / "zeros.o").write_bytes(content[:64].ljust(len(content), b"\0"))
    repair(tmp_path / "work")
    assert list(whole.parent.iterdir()) == [whole]


def test_a_tool_is_kept_until_it_is_damaged():
    tool = Environment(name="tool", platform="linux-64", specs=("tool",))
    tool.prefix.mkdir(parents=True)
    (tool.prefix / ".complete").touch()
    (tool.prefix / "program").write_text("whole")
    assert not tool.is_installed  # nothing vouches for it yet
    seal(tool.prefix)
    assert tool.install(offline=True) == tool.prefix
    (tool.prefix / "program").write_text("wh")
    with pytest.raises(TorchpkgError, match="tool is damaged in the cache"):
        tool.install(offline=True)
    with pytest.raises(TorchpkgError, match="Cannot install tool from conda-forge"):
        tool.install(offline=False)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_compiler_that_the_mirror_lacks_names_the_way_around_it(compiler):
    with pytest.raises(TorchpkgError, match=r"(?s)a mirror that has it for linux-.*--toolchain system"):
        pinned_compiler(compiler).install(offline=False)


def test_a_damaged_wheel_is_downloaded_again(site, tmp_path, monkeypatch):
    metadata = {
        "torch-2.6.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: torch\nVersion: 2.6.0\n",
        "torch-2.6.0.dist-info/WHEEL": "Wheel-Version: 1.0\n",
    }
    (tmp_path / "index").mkdir()
    whole = zip_wheel(site, tmp_path / "index/torch-2.6.0-cp311-cp311-linux_aarch64.whl", metadata).read_bytes()
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    cached = fetch_wheel("2.6.0", Arch.ARM64, offline=False)
    for damaged in (whole[:-100], whole[:200] + bytes(50) + whole[250:]):
        cached.write_bytes(damaged)
        assert fetch_wheel("2.6.0", Arch.ARM64, offline=False).read_bytes() == whole
    cached.with_suffix(".sha256").write_text("cut")
    assert fetch_wheel("2.6.0", Arch.ARM64, offline=True) == cached
