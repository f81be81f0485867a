"""`torchpkg publish`, with real Conan and a real server."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.commands import DIGIT, SCRIPTS, require, run, torchpkg
from support.conan import (
    FIRST_REVISION,
    KML,
    PASSWORD,
    USER,
    Home,
    conan_server,
    cutting_relay,
    free_port,
    hollow_sdk,
)
from support.debian import run_on
from support.projects import write_project
from support.sdks import edit_manifest, linked_copy, own
from torchpkg import InputError, Sdk, TorchpkgError
from torchpkg.publish import cache
from torchpkg.publish.remote import upload
from torchpkg.publish.variant import variant_of
from torchpkg.verification.run import check_files

REFERENCE = "libtorch-arm64/2.5"
REQUIRES = f"--requires={REFERENCE}"


def local(port):
    return f"http://127.0.0.1:{port}"


def login(password):
    return {"CONAN_LOGIN_USERNAME": USER, "CONAN_PASSWORD": password}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with conan_server(folder) as port:
        yield SimpleNamespace(port=port, url=local(port), data=folder / "data")


@pytest.fixture(scope="module")
def team(tmp_path_factory, server, arm_sdk, blis_sdk):
    """The first release's recipe put OpenBLAS into the cache and on the server. BLIS follows it by one command."""
    folder = tmp_path_factory.mktemp("conan")
    home = Home(folder / "home", server.url).be_an_arm_machine()
    first = home.export(arm_sdk, first_recipe=True)
    run(SCRIPTS / "conan", "upload", first, "-r=team", env=home.env | login(PASSWORD))
    home.conan("lock", "create", REQUIRES, "--lockfile-out=first.lock", cwd=folder)
    (home.folder / "profiles/default").unlink()
    blis = torchpkg("-v", "publish", blis_sdk, "--remote=team", env=home.env | login(PASSWORD), cwd=folder)
    assert (home.folder / "profiles/default").exists()
    return SimpleNamespace(folder=folder, home=home, url=server.url, blis=blis, first=first)


def installed(finished):
    nodes = json.loads(finished.stdout)["graph"]["nodes"].values()
    return Sdk.open(next(node["package_folder"] for node in nodes if node["name"] == "libtorch-arm64"))


def test_what_the_first_release_published_is_under_both_revisions_and_its_lockfile_holds(team):
    assert f"#{FIRST_REVISION}:" in team.first and "s3cret" not in team.blis.stdout + team.blis.stderr
    listed = json.loads(team.home.conan("list", f"{REFERENCE}#*:*", "-r=team", "-f=json").stdout)
    revisions = listed["team"][REFERENCE]["revisions"].values()
    found = [sorted(each["info"]["options"]["blas"] for each in rev["packages"].values()) for rev in revisions]
    assert found == [["openblas"], ["blis", "openblas"]]
    home = team.home.be_an_arm_machine()
    assert home.install("--lockfile", team.folder / "first.lock") == team.first
    copied = home.install("--no-remote")
    assert copied != team.first and copied.partition(":")[2] == team.first.partition(":")[2]


@pytest.mark.parametrize(
    ("blas", "options"),
    [("openblas", []), pytest.param("blis", ["-o", "libtorch-arm64/*:blas=blis"], marks=pytest.mark.extended)],
)
def test_each_variant_installs_into_an_empty_cache_and_reads_a_digit(team, bookworm, tmp_path, blas, options):
    home = Home(tmp_path / "home", team.url).be_an_arm_machine()
    source, build = shutil.copytree(DIGIT, tmp_path / "digit"), tmp_path / "build"
    profile = team.folder / REFERENCE / "profile"
    sdk = installed(home.conan("install", source, "-of", build, "-pr:h", profile, "--build=never", *options, "-f=json"))
    assert sdk.manifest.blas == blas and check_files(sdk).passed
    toolchain = ["--toolchain", build / "conan_toolchain.cmake", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG="]
    assert "Warning" not in run(SCRIPTS / "cmake", "-GNinja", "-S", source, "-B", build, *toolchain).stderr
    run(SCRIPTS / "cmake", "--build", build)
    command = [build / "digit", source / "digit.pt", source / "seven.pgm"]
    printed = (run_on(bookworm, *command) if blas == "openblas" else torchpkg("exec", "--sdk", sdk, *command)).stdout
    assert "7" in printed.splitlines()


def test_the_users_own_line_works_as_typed_on_an_arm_machine(team):
    require("pkg-config")
    home = team.home.be_an_arm_machine()
    assert f"conan install {REFERENCE}" in team.blis.stdout
    finished = home.conan("install", REFERENCE, "-f=json", cwd=team.folder)
    sdk, generated = installed(finished), team.folder / REFERENCE
    assert sdk.manifest.blas == "blis" and "old string ABI" in finished.stderr

    flags = run("pkg-config", "--cflags", "--libs", "torch", env={"PKG_CONFIG_PATH": str(generated)}).stdout
    assert all(flag in flags for flag in ("-D_GLIBCXX_USE_CXX11_ABI=0", "-ltorch_cpu", "torch/csrc/api/include"))
    assert f"-Wl,-rpath,{sdk.path}/lib/torchpkg" in flags.split()
    found = run("sh", "-c", ". ./conanrun.sh && command -v torchrun-cpp", cwd=generated).stdout
    assert Path(found.strip()) == sdk.path / "bin/torchrun-cpp"


@pytest.mark.parametrize("generator", ["CMakeDeps", "CMakeConfigDeps"])
def test_each_cmake_generator_finds_every_package(team, tmp_path, generator):
    found = "\n".join(f"find_package({name} REQUIRED)" for name in ("ATen", "Caffe2", "torchpkg"))
    source = write_project(tmp_path / "p", found)
    generators, profile = ["-g", generator, "-g", "CMakeToolchain"], team.folder / REFERENCE / "profile"
    team.home.be_an_arm_machine().conan("install", REQUIRES, "-pr:h", profile, *generators, "-of", tmp_path)
    toolchain = ["--toolchain", tmp_path / "conan_toolchain.cmake", "-DCMAKE_BUILD_TYPE=Release"]
    assert run(SCRIPTS / "cmake", "-GNinja", "-S", source, "-B", tmp_path / "b", *toolchain).stderr == ""


def test_one_binary_serves_other_compilers_and_build_types(team, tmp_path):
    home = team.home.be_an_arm_machine()
    other = [
        "compiler=clang",
        "compiler.version=17",
        "compiler.cppstd=20",
        "compiler.libcxx=libstdc++",
        "build_type=Debug",
    ]
    plain = installed(home.conan("install", REQUIRES, "-f=json", cwd=tmp_path))
    finished = home.conan(
        "install", REQUIRES, *(f"-s={each}" for each in other), "-s:b=arch=x86_64", "-f=json", cwd=tmp_path
    )
    assert installed(finished).path == plain.path and "old string ABI" not in finished.stderr


@pytest.mark.parametrize(
    ("options", "status", "expected"),
    [
        (["-s=arch=x86_64"], 6, "-s:h arch=armv8"),
        (["-s=compiler.cppstd=14"], 6, "lower than the required C++ standard (17)"),
        (["-o=libtorch-arm64/*:blas=kml"], 1, "torchpkg build --torch 2.5 --blas kml --mkldnn && torchpkg publish"),
        (["-o=libtorch-arm64/*:mkldnn=False", "--build=never"], 1, "--blas openblas --no-mkldnn && torchpkg publish"),
        (["-o=libtorch-arm64/*:patch=0", "--build=missing"], 6, "torchpkg build --torch 2.5.0"),
    ],
)
def test_what_cannot_work_is_refused_before_linking(team, tmp_path, options, status, expected):
    assert (
        expected
        in team.home.be_an_arm_machine().conan("install", REQUIRES, *options, status=status, cwd=tmp_path).stderr
    )


def test_a_server_that_is_down_or_unknown_is_named_at_once(arm_sdk, tmp_path):
    home = Home(tmp_path / "home", f"http://{USER}:{PASSWORD}@127.0.0.1:{free_port()}")
    message = torchpkg("publish", arm_sdk, "--remote=team", env=home.env, cwd=tmp_path, status=1).stderr
    assert "Check the server" in message and PASSWORD not in message and "Checking the files" not in message
    assert "It has: team" in torchpkg("publish", arm_sdk, "--remote=taem", env=home.env, cwd=tmp_path, status=2).stderr


def test_a_changed_or_proprietary_sdk_goes_nowhere(arm_sdk, tmp_path):
    sdk, home = linked_copy(arm_sdk, tmp_path / "sdk"), Home(tmp_path / "home")
    own(sdk, "include/ATen/ATen.h").write_text("")
    for command in ("publish", "pack"):
        assert "include/ATen/ATen.h" in torchpkg(command, sdk, env=home.env, cwd=tmp_path, status=1).stderr
    first, *others = sdk.manifest.as_json()["inputs"]
    edit_manifest(sdk, inputs=[first | {"name": "kml", "redistributable": False}, *others])
    for command in (["publish", "--remote=team"], ["pack"]):
        message = torchpkg(*command, sdk, env=home.env, cwd=tmp_path, status=2).stderr
        assert "kml, whose proprietary licence" in message and "--allow-proprietary" in message
    assert "ATen.h" in torchpkg("pack", sdk, "--allow-proprietary", cwd=tmp_path, status=1).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "sdk"]


@pytest.fixture
def publisher(server, tmp_path, monkeypatch):
    """Uploads SDKs with no libraries. Each test has a version of PyTorch, and so a reference, to itself."""
    home = Home(tmp_path / "publisher", server.url).be_an_arm_machine()
    for name, value in (home.env | login(PASSWORD)).items():
        monkeypatch.setenv(name, value)

    def sdk(version, name, size=0, **changes):
        files = {"lib/noise": os.urandom(size)}
        return hollow_sdk(tmp_path / name, files, torch_version=f"{version}.0", cxx11_abi=True, **changes)

    @contextmanager
    def cut():
        remotes = home.folder / "remotes.json"
        direct = remotes.read_text()
        with cutting_relay(server.port, 100_000) as relay:
            remotes.write_text(direct.replace(server.url, local(relay)))
            yield
        remotes.write_text(direct)

    def send(package, sdk, label=None):
        upload(package, variant_of(sdk.manifest, label), "team")

    def consumer(name):
        return Home(tmp_path / name, server.url).be_an_arm_machine()

    return SimpleNamespace(home=home, sdk=sdk, cut=cut, send=send, consumer=consumer)


def stamps(folder, pattern):
    found = {path: path.stat().st_mtime_ns for path in folder.rglob(pattern)}
    assert found
    return found


def test_a_half_sent_package_is_replaced_but_never_the_recipe_or_a_whole_package(publisher, server, monkeypatch):
    sdk = publisher.sdk("2.6", "sdk", 1_000_000)
    package, stored = publisher.home.export(sdk), server.data / "libtorch-arm64/2.6"
    with monkeypatch.context() as patch, pytest.raises(TorchpkgError, match="conan remote login team") as refusal:
        patch.setenv("CONAN_PASSWORD", "wrong-s3cret")
        publisher.send(package, sdk)
    assert "s3cret" not in str(refusal.value)
    with publisher.cut():  # Conan's own upload leaves it listed, with half of its archive
        publisher.home.conan("upload", package, "-r=team", status=1)
    recipe = stamps(stored, "export/*")
    publisher.send(package, sdk)
    assert publisher.consumer("consumer").install(reference="libtorch-arm64/2.6") == package
    whole = stamps(stored, "conan*")
    publisher.send(package, sdk)
    assert stamps(stored, "conan*") == whole and whole.items() > recipe.items()


def test_a_cut_upload_leaves_the_first_releases_packages_visible_and_a_local_one_stays_local(publisher):
    home, reference = publisher.home, "libtorch-arm64/2.7"
    first = home.export(publisher.sdk("2.7", "first"), first_recipe=True)
    home.conan("upload", first, "-r=team")
    home.export(publisher.sdk("2.7", "kml", **KML), first_recipe=True)
    sdk = publisher.sdk("2.7", "blis", 1_000_000, blas="blis")
    package = home.export(sdk)
    with publisher.cut(), pytest.raises(TorchpkgError, match="Check the server"):
        publisher.send(package, sdk)
    assert publisher.consumer("meanwhile").install(reference=reference) == first
    publisher.send(package, sdk)
    consumer = publisher.consumer("afterwards")
    assert consumer.install(reference=reference) == f"{package.partition(':')[0]}:{first.partition(':')[2]}"
    assert consumer.install(reference=f"{reference}#{FIRST_REVISION}") == first
    listed = consumer.conan("list", f"{reference}#*:*", "-r=team").stdout
    assert "blis" in listed and "kml" not in listed


@pytest.mark.extended
def test_old_and_new_releases_take_turns_on_one_remote(publisher, server):
    home, reference = publisher.home, "libtorch-arm64/2.8"

    def by_the_first_release(name, **changes):
        package = home.export(publisher.sdk("2.8", name, 200_000, **changes), first_recipe=True)
        home.conan("upload", package, "-r=team", "--force")
        return package

    by_the_first_release("superseded")
    by_the_first_release("damaged", mkldnn=False)
    max(archives := stamps(server.data / reference, "*.tgz"), key=archives.get).write_bytes(b"half")
    openblas, blis = publisher.sdk("2.8", "openblas", 9), publisher.sdk("2.8", "blis", blas="blis")
    newer = home.export(openblas)
    publisher.send(newer, openblas)
    kml = by_the_first_release("kml", blas="kml", blas_variant="neon-gcc")
    publisher.send(home.export(blis), blis)
    consumer = publisher.consumer("consumer")
    assert consumer.install(reference=reference) == newer
    assert consumer.install("-o=*:blas=kml", reference=reference).partition(":")[2] == kml.partition(":")[2]


@pytest.mark.extended
def test_a_half_sent_recipe_is_replaced_and_another_release_of_a_blas_replaces_nothing_unasked(publisher, server):
    home = publisher.home
    one, other = (publisher.sdk("2.9", name, blas="blis", blas_file=name) for name in ("one", "other"))
    home.conan("upload", package := home.export(one), "-r=team")
    next((server.data / "libtorch-arm64/2.9").rglob("conanfile.py")).write_text("class")
    publisher.send(package, one)
    with pytest.raises(InputError, match=r"(?s)Conan's cache has this variant.*--label none"):
        cache.export(other, variant_of(other.manifest, None), "")
    package = home.export(other)
    with pytest.raises(InputError, match="The remote team has this variant"):
        publisher.send(package, other)
    publisher.send(package, other, "none")
    assert publisher.consumer("consumer").install("-o=*:blas=blis", reference="libtorch-arm64/2.9") == package


# An SDK with no libraries cannot be verified, so this starts after that.
EXPORT = """
import sys
from torchpkg import Sdk
from torchpkg.cli.common import reporting
from torchpkg.publish import cache, conan, variant
sdk = Sdk.open(sys.argv[1])
with reporting(False):
    cache.export(sdk, variant.variant_of(sdk.manifest, None), conan.bare_profile(sdk.manifest.arch))
"""
# Holds Conan up while a file `stall` exists, once it has copied the SDK.
HOOK = """
import pathlib, time
def post_package(conanfile):
    home = pathlib.Path(__file__).parents[2]
    if conanfile.options.blas == "blis":
        (home / "reached").touch()
        while (home / "stall").exists():
            time.sleep(0.05)
"""


@pytest.mark.parametrize(
    "number", [signal.SIGKILL, *(pytest.param(n, marks=pytest.mark.extended) for n in (signal.SIGINT, signal.SIGTERM))]
)
def test_an_unfinished_publish_leaves_conans_cache_as_it_was(tmp_path, number):
    home = Home(tmp_path / "home").be_an_arm_machine()
    first = home.export(hollow_sdk(tmp_path / "first"), first_recipe=True)
    builds, stall = home.folder / "p/b", home.folder / "stall"
    (builds / "libto0123456789abc/p").mkdir(parents=True)  # as of another Conan, which is at work
    before = set(builds.iterdir())
    (home.folder / "extensions/hooks").mkdir()
    (home.folder / "extensions/hooks/hook_stall.py").write_text(HOOK)
    stall.touch()
    command = [sys.executable, "-c", EXPORT, hollow_sdk(tmp_path / "sdk", blas="blis").path]
    with subprocess.Popen(
        command, env=os.environ | home.env, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as publish:
        while publish.poll() is None and not (home.folder / "reached").exists():
            time.sleep(0.05)
        begun = set(builds.iterdir()) - before
        publish.send_signal(number)
    stall.unlink()
    assert len(begun) == 2  # the first release's package was copied, and the new one begun
    if number == signal.SIGKILL:
        assert "could not run a model" in run(*command, env=home.env, status=1).stderr
    assert set(builds.iterdir()) == before and home.install() == first
