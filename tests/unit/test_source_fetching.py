"""Bringing PyTorch's source, from real git repositories, archives and folders on this disk."""

import io
import os
import tarfile

import pytest

from support.stand_in_source import git, make_repository, make_source
from torchpkg import BuildSpec, InputError, TorchpkgError
from torchpkg.building.plan import make_plan
from torchpkg.compiling import git as fetching
from torchpkg.compiling.copies import mirror_folder, unpack_archive
from torchpkg.system.files import hash_files


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    top = tmp_path_factory.mktemp("repositories")
    leaf = make_repository(top / "leaf")
    ideep = make_repository(top / "ideep", submodules={"mkl-dnn": leaf})
    submodules = {
        "third_party/ideep": ideep,
        "third_party/cutlass": leaf,
        "third_party/fmt": make_repository(top / "fmt"),
    }
    git(make_repository(top / "pytorch", {"version.txt": "2.5.0a0"}, submodules), "tag", "v2.5.1")
    return top / "pytorch"


@pytest.fixture
def check_out(fork, tmp_path, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "protocol.file.allow", "VALUE_0": "always"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    monkeypatch.setattr(fetching, "_PAUSES_SECONDS", (0.01, 0.01))

    def call(ref="", offline=False, **options):
        plan = make_plan(BuildSpec(source=fork.as_uri() + ref, **options))
        return fetching.check_out(plan.recipe.source, tmp_path / "源码", plan.cmake_options, offline=offline)

    return call


def test_a_checkout_is_shallow_and_has_only_the_needed_submodules(check_out, fork, tmp_path):
    def present():
        return {
            str(path.parent.relative_to(tmp_path / "源码/third_party")) for path in tmp_path.glob("源码/*/**/LICENSE")
        }

    assert check_out(mkldnn=False) == git(fork, "rev-parse", "HEAD")
    assert present() == {"fmt"}
    check_out()
    assert present() == {"fmt", "ideep", "ideep/mkl-dnn"}
    for folder in ("", "third_party/ideep/mkl-dnn"):
        assert git(tmp_path / "源码" / folder, "rev-list", "--count", "HEAD") == "1"
    assert check_out(offline=True) == git(fork, "rev-parse", "HEAD")


def test_a_fetch_is_retried_and_later_goes_on(check_out, fork, tmp_path, caplog):
    away = (fork.parent / "fmt").rename(fork.parent / "away")
    try:
        with pytest.raises(TorchpkgError, match="could not fetch"):
            check_out()
    finally:
        away.rename(fork.parent / "fmt")
    assert caplog.text.count("trying again") == 2
    (tmp_path / "源码/.git/index.lock").touch()  # as a killed git leaves it
    check_out()
    assert (tmp_path / "源码/third_party/fmt/LICENSE").exists()


def test_an_unknown_tag_is_named_without_retrying(check_out, caplog):
    with pytest.raises(InputError, match="no such tag"):
        check_out("#absent")
    assert "trying again" not in caplog.text


def test_a_folders_copy_follows_its_edits_and_nothing_else(tmp_path):
    original, copy = make_source(tmp_path / "mine"), tmp_path / "work/source"
    (original / os.fsdecode(b"latin-\xe9")).touch()
    (original / "build").mkdir()
    (original / "build/stale.o").touch()
    first = mirror_folder(original, copy)
    assert not (copy / "build").exists() and mirror_folder(original, copy) == first
    times = {path.name: path.stat().st_mtime_ns for path in copy.glob("parts/*")}
    (original / "parts/part1.cpp").write_text("// patched")
    os.utime(original / "parts/part1.cpp", (0, 0))  # older than any object, as after restoring a backup
    (original / "parts/part2.cpp").touch()
    (original / "parts/part3.cpp").unlink()
    assert mirror_folder(original, copy) != first
    assert [path.name for path in copy.glob("parts/*") if path.stat().st_mtime_ns > times[path.name]] == ["part1.cpp"]
    assert hash_files(copy / "parts") == hash_files(original / "parts")


def test_a_release_archive_is_unpacked_once_and_a_damaged_one_is_named(tmp_path):
    with tarfile.open(tmp_path / "release.tar.gz", "w:gz") as tar:
        tar.add(make_source(tmp_path / "tree"), "pytorch-v2.5.1")
    copy = tmp_path / "work/source"
    unpack_archive(tmp_path / "release.tar.gz", copy)
    assert hash_files(copy) == hash_files(tmp_path / "tree")
    (copy / "generated").touch()
    unpack_archive(tmp_path / "release.tar.gz", copy)
    (tmp_path / "short.tar.gz").write_bytes((tmp_path / "release.tar.gz").read_bytes()[:900])
    with pytest.raises(InputError, match="damaged"):
        unpack_archive(tmp_path / "short.tar.gz", copy)
    assert (copy / "generated").exists()


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    with tarfile.open(tmp_path / "bad.tar", "w") as tar:
        tar.addfile(tarfile.TarInfo("../../outside"), io.BytesIO())
    with pytest.raises(InputError, match="climbs out"):
        unpack_archive(tmp_path / "bad.tar", tmp_path / "work/source")
    assert not list(tmp_path.rglob("outside"))
