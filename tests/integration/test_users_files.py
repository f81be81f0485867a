"""A bundle, an SDK and an archive take only what was meant, widen no permission and drop no edit."""

import os
import shutil
import stat
import tarfile
from pathlib import Path

import pytest

from support.commands import run, torchpkg, torchpkg_json
from support.libraries import make_library
from support.projects import make_program
from support.sdks import edit_manifest, linked_copy, own
from torchpkg import BundleSpec, InputError, bundle
from torchpkg.system.files import hash_files, list_files

KEY = "-----BEGIN EC PRIVATE KEY-----\n"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return make_program(tmp_path_factory.mktemp("program") / "app")


@pytest.fixture(autouse=True)
def usual_umask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


@pytest.fixture
def make(native_sdk, program):
    def call(*added, programs=(program,), **options):
        return bundle(BundleSpec(programs=programs, sdk=native_sdk.path, output=Path("out"), add=added, **options))

    return call


def write(name, text="text", mode=0o644):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    Path(name).chmod(mode)
    return Path(name)


def modes_in(folder, *names):
    return [stat.S_IMODE(Path(folder, name).stat().st_mode) for name in names]


def test_a_folder_brings_no_litter_and_what_may_be_secret_needs_a_word(make):
    for name in ("labels", ".git/config", "deep/.svn/entries", "deep/.gitkeep", "labels~", ".env", "tls.key", "own/a"):
        write(f"models/{name}")
    write("models/deep/server.pem", KEY)
    write("models/notes", mode=0o600)
    Path("models/own").chmod(0o700)
    for name, target in {"same": "labels", "outside": "../elsewhere", "remote": ".git/config"}.items():
        Path("models", name).symlink_to(target)
    write("elsewhere")
    with pytest.raises(InputError, match="--omit") as refusal:
        make("models")
    named = [Path(line.split()[0]).name for line in refusal.value.cause.splitlines()[1:]]
    assert named == [".env", "server.pem", "notes", "outside", "own", "remote", "tls.key"] and not Path("out").exists()

    make("models/notes", "models", "models/own", "models/outside", omit=[".*", "deep/*.pem", "*.key", "remote"])
    data = [name for name in list_files(Path("out/share")) if not name.startswith(("licenses/", "torchpkg/"))]
    assert data == [f"models/{name}" for name in ("labels", "notes", "outside", "own/a", "same")]
    assert modes_in("out/share/models", "labels", "notes", "own") == [0o644, 0o600, 0o700]


def test_only_the_text_of_a_licence_comes_along(make):
    texts = ["COPYING.LIB", "LICENSE-2.0.txt", "LICENSE.lapack", "LicenseAgreement.txt", "license_terms/agreement.txt"]
    others = ["license.key", "LICENSE.lic", "license_key.txt", "license_check.cpp", "license-server/users.txt"]
    for name in (*texts, *others, "licensees.txt", "licenses/.token", "licenses/customers.db", "data", "diary"):
        write(f"work/{name}")
    write("work/license.txt", mode=0o600)
    write("work/LICENSE.md", KEY)
    Path("work/LICENCE").symlink_to("diary")
    make("work/data")
    assert list_files(Path("out/share/licenses/bundled/data")) == [Path(name).name for name in texts]


def test_private_files_stay_private_in_the_bundle_and_its_archive(make, program):
    private = Path(shutil.copy(program, "app"))
    private.chmod(0o700)
    make_library(Path("libown.so")).chmod(0o750)
    write("vault/weights", mode=0o600).parent.chmod(0o700)
    make(write(".token", KEY, 0o400), "libown.so", "vault", programs=[private])
    names = ["bin/app", "lib/libown.so", "share/.token", "share/vault", "share/vault/weights", "share"]
    expected = [0o700, 0o640, 0o400, 0o700, 0o600, 0o755]
    assert modes_in("out", *names) == expected

    write("earlier.tar.gz")
    Path("sums").mkdir()
    Path("earlier.tar.gz.sha256").symlink_to("sums/latest")
    packed = torchpkg_json("pack", "out", "-o", "earlier.tar.gz")
    assert modes_in(".", "earlier.tar.gz") == [0o600] and packed["sha256"] in Path("sums/latest").read_text()
    with tarfile.open("earlier.tar.gz") as archive:
        assert [archive.getmember(f"{archive.getnames()[0]}/{name}").mode for name in names] == expected


def as_link(path):
    path.symlink_to(path.rename("moved").absolute())


def as_pipe(path):
    path.unlink()
    os.mkfifo(path)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda path: path.write_text("TEXT"), "share/data/settings was changed"),
        (as_link, "share/data/settings is a link"),
        (lambda path: as_link(path.parent), "share/data is a link"),
        (as_pipe, "share/data/settings is a pipe"),
        (lambda path: path.with_name("logs").mkdir(), "share/data/logs/ was added"),
        (lambda path: path.parent.chmod(0o555), "share/data is write-protected"),
    ],
)
def test_an_edited_bundle_is_not_replaced(make, edit, expected):
    make(write("data/settings").parent)
    edit(Path("out/share/data/settings"))
    with pytest.raises(InputError, match=expected):
        make("data")


def test_an_edit_that_the_new_bundle_has_too_is_no_obstacle_and_permissions_are_kept(make):
    added = [write(name) for name in ("settings", "script", "deleted", "now private")]
    make(*added)
    shutil.copyfile(write("out/share/settings", "edited", 0o600), "settings")
    Path("out/share/script").chmod(0o775)
    Path("out/share/deleted").unlink()
    Path("out").chmod(0o750)
    added[-1].chmod(0o600)
    make(*added)
    assert Path("out/share/settings").read_text() == "edited"
    assert modes_in("out/share", *added, "..") == [0o600, 0o775, 0o644, 0o600, 0o750]


def test_a_library_that_is_added_under_two_names_opens_by_both(make):
    library = make_library(Path("lib/libboth.so.1"), soname=False)
    Path("lib/plugin.so").symlink_to(library.name)
    main = """#include <dlfcn.h>
        int main(int, char** v) { void* a = dlopen(v[1], RTLD_NOW); return !a || a != dlopen(v[2], RTLD_NOW); }"""
    for _ in range(2):
        make(library, "lib/plugin.so", programs=[make_program(Path("bin/opener"), main)])
    Path("unpacked").mkdir()
    run("tar", "xf", torchpkg_json("pack", "out")["archive"], "--strip-components=1", "-C", "unpacked")
    run("env", "-i", "unpacked/bin/opener", "libboth.so.1", "plugin.so")
    assert torchpkg_json("verify", "unpacked")["passed"]


def test_build_spares_an_sdk_that_was_edited_or_has_a_backend(arm_sdk):
    sdk = linked_copy(arm_sdk, Path("libtorch-2.5.1-arm64-openblas"))
    edit_manifest(sdk, backends=[{"name": "npu", "library": "lib/libc10.so"}])
    assert "backend remove npu" in torchpkg("build", "--dry-run", status=2).stderr
    own(sdk, "lib/pkgconfig/torch.pc").write_text("mine")
    assert "lib/pkgconfig/torch.pc was changed" in torchpkg("build", "--dry-run", status=2).stderr
    Path("loop").symlink_to("loop")
    assert "loop of links" in torchpkg("build", "-o", "loop", status=2).stderr


def test_removing_a_backend_keeps_permissions_and_edits(arm_sdk):
    sdk, library = linked_copy(arm_sdk, Path("sdk")), "lib/backends/npu/libtorch_npu.so"
    write(sdk.path / library)
    edit_manifest(sdk, rehash=[library], backends=[{"name": "npu", "library": library}])
    own(sdk, "lib/libc10.so").chmod(0o600)
    (sdk.path / "include").chmod(0o700)
    write(sdk.path / library, "patched")
    assert f"{library} was changed" in torchpkg("backend", "remove", "npu", "--sdk=sdk", status=2).stderr
    write(sdk.path / library)
    torchpkg("backend", "remove", "npu", "--sdk=sdk")
    assert modes_in("sdk", "lib/libc10.so", "include") == [0o600, 0o700]
    assert hash_files(sdk.path / "lib") == hash_files(arm_sdk.path / "lib")


def test_a_backends_headers_are_screened(native_sdk):
    torchpkg("backend", "new", "npu")
    write("npu/include/torch_npu/signing.h", KEY)
    assert (
        "signing.h looks like a key"
        in torchpkg("backend", "build", "npu", "--sdk", linked_copy(native_sdk, Path("sdk")), status=2).stderr
    )
