import json
import shlex

import pytest

from support.commands import ROOT, require, run
from support.conan import KML, MANIFEST, Home, free_port, hollow_sdk, manifest_with
from support.libraries import make_library
from torchpkg import Arch, InputError, Sdk
from torchpkg.publish.consumer import consumer_folder, host_profile, write_consumer
from torchpkg.publish.variant import variant_of
from torchpkg.sdk.launch import Launcher
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.elf import read_elf
from torchpkg.system.toolchain import Toolchain

REQUIRES = "--requires=libtorch-arm64/2.5"
OLD_ABI = "-s=compiler.libcxx=libstdc++"
VARIABLES = "prefix=${pcfiledir}/../..\nlibdir=${prefix}/lib\nincludedir=${prefix}/include\n"
TORCH_PC = """runtime=${libdir}/torchpkg/libruntime.so -Wl,-rpath,${libdir}/torchpkg
Cflags: -std=c++17 -DUSE_X -pthread -I${includedir} -idirafter${includedir}/third_party
Libs: -L${libdir} -Wl,-rpath,${libdir} -ltorch -Wl,--push-state,--no-as-needed,-lfirst,--pop-state ${runtime} -ldl
"""


def variant(label=None, **changes):
    return variant_of(manifest_with(**changes), label)


def test_a_format_1_manifest_opens_whole():
    assert MANIFEST.as_json().items() >= json.loads((ROOT / "tests/data/manifest-format-1.json").read_text()).items()


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "conan home").be_an_arm_machine()


@pytest.fixture
def export(home, tmp_path):
    return lambda label=None, **changes: home.export(hollow_sdk(tmp_path / "sdk", **changes), label)


def test_each_option_gives_another_package_id_and_a_profile_gets_its_own_abi(home, export):
    changes = [{}, KML, KML | {"blas_variant": "neon-gcc"}, {"mkldnn": False}, {"torch_version": "2.5.0"}]
    changes += [{"cxx11_abi": True}, {"toolchain": "system"}, {"label": "patched"}]
    packages = [export(**change) for change in changes]
    assert len({package.split(":")[1].split("#")[0] for package in packages}) == len(changes)
    # After a change to the recipe, `publish` must copy every binary that users have. Make one only on purpose.
    assert packages[0].startswith(
        "libtorch-arm64/2.5#ccb3f03744e6639d0aad0205e648d50f:911b96ecff1cbdb21bd072b5f6dc779b9a1cd30e#"
    )
    assert (home.install(OLD_ABI), home.install()) == (packages[0], packages[5])
    assert home.install("-o=libtorch-arm64/*:blas=kml") == packages[2]


def test_defaults_find_the_only_portable_binary_but_never_one_for_another_cpu(home, export):
    assert export(torch_version="2.5.0", toolchain="system", cxx11_abi=True) == home.install()
    assert "new string ABI" in home.conan("install", REQUIRES, OLD_ABI, status=6).stderr
    sve, chosen = export(**KML), variant(**KML)
    home.conan("install", REQUIRES, "-o=libtorch-arm64/*:blas=kml", status=1)
    assert home.install(*(f"-o={option}" for option in chosen.scoped(chosen.selection))) == sve


def test_a_native_sdk_has_its_own_name_and_its_own_standard(home, export):
    profile = home.folder / "profiles/default"
    profile.write_text(profile.read_text().replace("gnu17", "20"))
    package = export(arch=Arch.X86_64, torch_version="2.13.0", blas="mkl", cxx11_abi=True)
    assert home.install("-s=arch=x86_64", reference="libtorch-x86_64/2.13") == package
    refused = home.conan(
        "install", "--requires=libtorch-x86_64/2.13", "-s=arch=x86_64", "-s=compiler.cppstd=17", status=6
    )
    assert "(20)" in refused.stderr


def test_a_dependent_has_another_id_for_each_abi_and_patch_that_any_comes_to_mean(home, export, tmp_path):
    kinds = {"shared": "shared-library", "static": "static-library", "untyped": None}
    for name, kind in kinds.items():
        (tmp_path / f"{name}.py").write_text(
            "from conan import ConanFile\nclass Dependent(ConanFile):\n"
            f"    name, version, package_type, requires = {name!r}, '1.0', {kind!r}, 'libtorch-arm64/2.5'\n"
        )
        home.conan("export", tmp_path / f"{name}.py")
    ids = set()
    # Each suits the profile better than the last. The first two are found through compatibility().
    for change in ({"torch_version": "2.5.0"}, {}, {"cxx11_abi": True}):
        export(**change)
        graph = home.conan("graph", "info", *(f"--requires={name}/1.0" for name in kinds), "-f=json").stdout
        ids |= {
            (n["name"], n["package_id"]) for n in json.loads(graph)["graph"]["nodes"].values() if n["name"] in kinds
        }
    assert len(ids) == 9


def flags_of(module, folder):
    require("pkg-config")
    return shlex.split(run("pkg-config", "--cflags", "--libs", module, env={"PKG_CONFIG_PATH": str(folder)}).stdout)


def test_pkg_config_gives_what_the_sdk_says_and_a_program_starts_with_no_environment(home, tmp_path):
    files = {"torch": TORCH_PC, "torchrun": "Requires: torch\nLibs: -L${libdir} -ltorchrun\n"}
    files = {f"lib/pkgconfig/{name}.pc": (VARIABLES + text).encode() for name, text in files.items()}
    sdk = hollow_sdk(tmp_path / "sdk", files | {"include/third_party/late.h": b"int torch(), torchrun(), runtime();"})
    for folder, name in (("lib", "torch"), ("lib", "torchrun"), ("lib", "first"), ("lib/torchpkg", "runtime")):
        make_library(sdk.path / folder / f"lib{name}.so", f"int {name}() {{ return 1; }}")
    home.export(sdk)
    warned = home.conan("install", REQUIRES, "-g=PkgConfigDeps").stderr
    assert all(part in warned for part in ("old string ABI", "torchpkg build --torch 2.9.1", "--cxx11-abi"))
    flags = flags_of("torchrun", tmp_path)
    assert {"-DUSE_X", "-pthread", "-ldl"} <= set(flags) and "-std=c++17" not in flags
    assert set(flags) - set(flags_of("torch", tmp_path)) == {"-ltorchrun"}
    (tmp_path / "main.cpp").write_text("#include <late.h>\nint main() { return torch() + torchrun() + runtime(); }")
    run("g++", "main.cpp", "-Wl,--as-needed", *flags, "-o", "main")
    run("env", "-i", "./main", status=3)
    assert "libfirst.so" in read_elf(tmp_path / "main").needed


def test_a_path_stays_text_in_a_profile(tmp_path):
    odd = tmp_path / "a b 缓存 {{ 7 }} {% x #'\"=" / "g++"
    profile = host_profile(
        Sdk(tmp_path, MANIFEST), Toolchain("pinned", Arch.ARM64, odd, "15.2.0"), Launcher((str(odd),))
    )
    (tmp_path / "profile").write_text(profile)
    shown = Home(tmp_path / "home").conan("profile", "show", "-pr:a", tmp_path / "profile", "-f=json")
    conf = json.loads(shown.stdout)["host"]["conf"]
    assert conf["tools.build:compiler_executables"]["cpp"] == conf["user.torchpkg:emulator"][0] == str(odd)


def test_the_consumer_replaces_its_own_files_only(tmp_path):
    folder = consumer_folder(variant())
    write_consumer(folder, variant(), "build_type=Release")
    edited = (folder / "profile").read_text().replace("Release", "Debug")
    (folder / "profile").write_text(edited)
    write_consumer(folder, variant(**KML), "another")
    assert "libtorch-arm64/*:blas_variant=sve-gcc" in (folder / "conanfile.txt").read_text()
    assert [path.read_text() for path in folder.glob("*.????????")] == [edited]
    assert (folder / "profile").read_text().endswith("another")
    (folder / "profile").write_text("my own")
    write_consumer(folder, variant(), "a third")
    assert (folder / "profile").read_text() == "my own"

    (folder.parent / MANIFEST_PATH).parent.mkdir(parents=True)
    (folder.parent / MANIFEST_PATH).touch()
    with pytest.raises(InputError, match="is an SDK"):
        consumer_folder(variant())


def test_the_profile_of_a_labelled_package_finds_it(home, export, tmp_path):
    export()
    labelled = export(label="kunpeng920", **KML)
    chosen = variant_of(manifest_with(**KML), "kunpeng920")
    write_consumer(tmp_path / "consumer", chosen, (home.folder / "profiles/default").read_text() + "\n")
    assert home.install("-pr:h", tmp_path / "consumer/profile") == labelled


def test_the_consumer_installs_behind_an_air_gap(tmp_path):
    home = Home(tmp_path / "offline", f"http://127.0.0.1:{free_port()}").be_an_arm_machine()
    sdk = hollow_sdk(tmp_path / "sdk", blas="kml", blas_variant="neon-bisheng")
    home.export(sdk)
    write_consumer(tmp_path / "consumer", variant_of(sdk.manifest, None), "")
    assert "Install finished successfully" in home.conan("install", tmp_path / "consumer").stderr
