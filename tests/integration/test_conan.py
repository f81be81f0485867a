"""`torchpkg publish`, with real Conan and a real server."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.commands import DIGIT, SCRIPTS, require, run, torchpkg, torchpkg_json
from support.conan import PASSWORD, USER, Home, conan_server, cutting_relay, free_port
from support.sdks import edit_manifest, linked_copy, own
from torchpkg import Sdk, TorchpkgError
from torchpkg.publish import conan
from torchpkg.verification.run import check_files

REFERENCE = "libtorch-arm64/2.5"
REQUIRES = f"--requires={REFERENCE}"


def local(port):
    return f"http://127.0.0.1:{port}"


def login(password):
    return {"CONAN_LOGIN_USERNAME": USER, "CONAN_PASSWORD": password}


@pytest.fixture(scope="module")
def team(tmp_path_factory, arm_sdk, blis_sdk):
    """BLIS goes to the server by one command. OpenBLAS gets there after a wrong password and a cut upload."""
    folder = tmp_path_factory.mktemp("conan")
    with conan_server(tmp_path_factory.mktemp("server")) as port, pytest.MonkeyPatch.context() as patch:
        home = Home(folder / "home", local(port))
        openblas = torchpkg_json("publish", arm_sdk, env=home.env, cwd=folder)

        def failed_upload(password):
            for name, value in (home.env | login(password)).items():
                patch.setenv(name, value)
            with pytest.raises(TorchpkgError) as failure:
                conan.upload(openblas["package"], "team")
            return str(failure.value)

        wrong_password = failed_upload("wrong-s3cret")
        with cutting_relay(port, 5_000_000) as relay:
            home.conan("remote", "update", "team", "--url", local(relay))
            cut = failed_upload(PASSWORD)
        home.conan("remote", "update", "team", "--url", local(port))
        conan.upload(openblas["package"], "team")
        # A whole package is not sent again, so this would not be cut.
        with cutting_relay(port, 5_000_000) as relay:
            home.conan("remote", "update", "team", "--url", local(relay))
            conan.upload(openblas["package"], "team")
        home.conan("remote", "update", "team", "--url", local(port))
        patch.undo()

        (folder / "blis").mkdir()
        blis = torchpkg("-v", "publish", blis_sdk, "--remote=team", env=home.env | login(PASSWORD), cwd=folder / "blis")
        yield SimpleNamespace(
            folder=folder, home=home, url=local(port), blis=blis, wrong_password=wrong_password, cut=cut
        )


def installed(finished):
    nodes = json.loads(finished.stdout)["graph"]["nodes"].values()
    return Sdk.open(next(node["package_folder"] for node in nodes if node["name"] == "libtorch-arm64"))


def test_failed_uploads_say_why_and_no_password_is_shown(team):
    assert "conan remote login team" in team.wrong_password and "Check the server" in team.cut
    assert "s3cret" not in team.wrong_password + team.cut + team.blis.stdout + team.blis.stderr


def test_both_variants_are_under_one_recipe_revision(team):
    listed = json.loads(team.home.conan("list", f"{REFERENCE}#*:*", "-r=team", "-f=json").stdout)
    (revision,) = listed["team"][REFERENCE]["revisions"].values()
    assert sorted(each["info"]["options"]["blas"] for each in revision["packages"].values()) == ["blis", "openblas"]


@pytest.mark.parametrize(("blas", "options"), [("openblas", []), ("blis", ["-o", "libtorch-arm64/*:blas=blis"])])
def test_each_variant_installs_into_an_empty_cache_and_reads_a_digit(team, tmp_path, blas, options):
    home = Home(tmp_path / "home", team.url).be_an_arm_machine()
    source, build = shutil.copytree(DIGIT, tmp_path / "digit"), tmp_path / "build"
    profile = team.folder / REFERENCE / "profile"
    sdk = installed(home.conan("install", source, "-of", build, "-pr:h", profile, "--build=never", *options, "-f=json"))
    assert sdk.manifest.blas == blas and check_files(sdk).passed
    toolchain = ["--toolchain", build / "conan_toolchain.cmake", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG="]
    assert "Warning" not in run(SCRIPTS / "cmake", "-GNinja", "-S", source, "-B", build, *toolchain).stderr
    run(SCRIPTS / "cmake", "--build", build)
    printed = torchpkg("exec", "--sdk", sdk, build / "digit", source / "digit.pt", source / "seven.pgm").stdout
    assert "7" in printed.splitlines()


def test_the_users_own_line_works_as_typed_on_an_arm_machine(team):
    require("pkg-config")
    home = team.home.be_an_arm_machine()
    assert f"conan install {REFERENCE}" in team.blis.stdout
    assert installed(home.conan("install", REFERENCE, "-f=json", cwd=team.folder / "blis")).manifest.blas == "blis"
    finished = home.conan("install", REFERENCE, "-f=json", cwd=team.folder)
    sdk, generated = installed(finished), team.folder / REFERENCE
    assert sdk.manifest.blas == "openblas" and "old string ABI" in finished.stderr

    flags = run("pkg-config", "--cflags", "--libs", "torch", env={"PKG_CONFIG_PATH": str(generated)}).stdout
    assert all(flag in flags for flag in ("-D_GLIBCXX_USE_CXX11_ABI=0", "-ltorch_cpu", "torch/csrc/api/include"))
    found = run("sh", "-c", ". ./conanrun.sh && command -v torchrun-cpp", cwd=generated).stdout
    assert Path(found.strip()) == sdk.path / "bin/torchrun-cpp"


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
