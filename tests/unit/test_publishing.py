import json

import msgspec
import pytest

from support.commands import ROOT
from support.conan import Home
from torchpkg import Arch, InputError, Sdk
from torchpkg.publish.consumer import consumer_folder, host_profile, write_consumer
from torchpkg.publish.variant import variant_of
from torchpkg.sdk.launch import Launcher
from torchpkg.sdk.manifest import MANIFEST_PATH, read_manifest
from torchpkg.system.toolchain import Toolchain

# A manifest as format 1 was first written, with its list of files cut short. It must open for ever.
MANIFEST = read_manifest(ROOT / "tests/data/manifest-format-1.json")
KML = {"blas": "kml", "blas_variant": "sve-gcc"}


def variant(label=None, **changes):
    return variant_of(msgspec.structs.replace(MANIFEST, **changes), label)


def test_a_format_1_manifest_opens_whole():
    assert MANIFEST.as_json().items() >= json.loads((ROOT / "tests/data/manifest-format-1.json").read_text()).items()


def export(home, folder, label=None, **changes):
    """Publishes a folder that holds only a manifest, which is all that the recipe reads."""
    chosen = variant(label, **changes)
    (folder / MANIFEST_PATH).parent.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST_PATH).write_bytes(msgspec.structs.replace(MANIFEST, **changes).encode())
    home.env["TORCHPKG_PUBLISHED_SDK"] = str(folder)
    naming = [f"--name={chosen.name}", f"--version={chosen.version}", "--test-folder=", "-of=out", "-f=json"]
    options = [f"-o={option}" for option in chosen.scoped(chosen.options)]
    arch = [] if chosen.name.endswith("arm64") else ["-s=arch=x86_64"]
    node = json.loads(home.conan("export-pkg", ROOT / "conan", *naming, *options, *arch).stdout)["graph"]["nodes"]["0"]
    del home.env["TORCHPKG_PUBLISHED_SDK"]
    return node


def selected(home, *options, reference="libtorch-arm64/2.5"):
    graph = json.loads(home.conan("install", f"--requires={reference}", *options, "-f=json").stdout)["graph"]
    return graph["nodes"]["1"]["package_id"]


def test_whatever_makes_binaries_differ_gives_another_package_id_under_one_revision(tmp_path):
    home = Home(tmp_path / "home").be_an_arm_machine()
    changes = [{}, KML, KML | {"blas_variant": "neon-gcc"}, {"mkldnn": False}, {"torch_version": "2.5.0"}]
    changes += [{"cxx11_abi": True}, {"toolchain": "system"}, {"blas_variant": "own"}, {"label": "patched"}]
    nodes = [export(home, tmp_path / "sdk", **change) for change in changes]
    assert len({node["package_id"] for node in nodes}) == len(changes)
    # Changing the recipe hides every binary that users have published. Do it only on purpose.
    assert {node["rrev"] for node in nodes} == {"e8113b4f334747954e7d1759431cac01"}
    assert selected(home) == nodes[0]["package_id"]
    assert selected(home, "-o=libtorch-arm64/*:blas=kml") == nodes[2]["package_id"]


def test_defaults_find_the_only_portable_binary_but_never_one_for_another_cpu(tmp_path):
    home = Home(tmp_path / "home").be_an_arm_machine()
    unusual = export(home, tmp_path / "sdk", torch_version="2.5.0", toolchain="system", cxx11_abi=True)
    assert selected(home) == unusual["package_id"]
    assert (
        "new string ABI"
        in home.conan("install", "--requires=libtorch-arm64/2.5", "-s=compiler.libcxx=libstdc++", status=6).stderr
    )
    sve, chosen = export(home, tmp_path / "sdk", **KML), variant(**KML)
    home.conan("install", "--requires=libtorch-arm64/2.5", "-o=libtorch-arm64/*:blas=kml", status=1)
    assert selected(home, *(f"-o={option}" for option in chosen.scoped(chosen.selection))) == sve["package_id"]


def test_a_native_sdk_has_its_own_name_and_its_own_standard(tmp_path):
    home = Home(tmp_path / "home").be_an_arm_machine()
    profile = home.folder / "profiles/default"
    profile.write_text(profile.read_text().replace("gnu17", "20"))
    node = export(home, tmp_path / "sdk", arch=Arch.X86_64, torch_version="2.13.0", blas="mkl", cxx11_abi=True)
    assert selected(home, "-s=arch=x86_64", reference="libtorch-x86_64/2.13") == node["package_id"]
    refused = home.conan(
        "install", "--requires=libtorch-x86_64/2.13", "-s=arch=x86_64", "-s=compiler.cppstd=17", status=6
    )
    assert "(20)" in refused.stderr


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
    write_consumer(folder, variant(), "mine")
    write_consumer(folder, variant(**KML), "another")
    assert "libtorch-arm64/*:blas_variant=sve-gcc" in (folder / "conanfile.txt").read_text()
    assert (folder / "profile").read_text() == "mine"

    (folder.parent / MANIFEST_PATH).parent.mkdir(parents=True)
    (folder.parent / MANIFEST_PATH).touch()
    with pytest.raises(InputError, match="is an SDK"):
        consumer_folder(variant())
