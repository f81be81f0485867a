"""No two different builds share a folder, an archive or Conan's options, and the ordinary ones keep theirs."""

from pathlib import Path

import pytest

from support.conan import KML, hollow_sdk, manifest_with
from torchpkg import Arch, BuildSpec, InputError
from torchpkg.building.destination import default_folder
from torchpkg.building.plan import make_plan
from torchpkg.sdk.identity import identity_of
from torchpkg.sdk.manifest import Backend, Compiled
from torchpkg.sdk.official import UPSTREAM

USUAL = "libtorch-2.5.1-arm64-openblas"
NEON = KML | {"blas_variant": "neon-gcc", "blas_file": "a"}


def identity(**changes):
    return identity_of(manifest_with(**changes))


def compiled(described=f"{UPSTREAM} at v2.5.1 (a8d6afb)", sha256=None, **changes):
    usual = {
        "source": "git",
        "compiler": "GCC 15.2.0",
        "cpu": None,
        "cpu_flags": (),
        "cpu_features": (),
        "switches": {},
    }
    return {"compiled": Compiled(**usual | changes), "pytorch": {"source": described, "sha256": sha256}}


DEBIAN = compiled(source="debian", compiler="Clang 19.1.7") | {"torch_version": "2.6.0", "cxx11_abi": True}
NATIVE = {"arch": Arch.X86_64, "blas": "mkl", "toolchain": "system"}


@pytest.mark.parametrize(
    ("changes", "options", "name", "label"),
    [
        ({}, {}, USUAL, "none"),
        ({"pytorch": {"sha256": "3f4b7f10a247"}}, None, USUAL, "none"),  # the wheel for Python 3.12
        ({"toolchain": "system"}, {"toolchain": "system"}, f"{USUAL}-system", "none"),
        ({"blas": "blis", "blas_file": "a"}, None, "libtorch-2.5.1-arm64-blis", "none"),
        (NEON, None, "libtorch-2.5.1-arm64-kml-neon-gcc", "none"),
        (NATIVE | {"pytorch": {"source": "an installed torch folder"}}, None, "libtorch-2.5.1-x86_64-mkl", "none"),
        (compiled() | {"mkldnn": False}, {"mkldnn": False}, f"{USUAL}-no-mkldnn", "none"),
        (compiled() | {"cxx11_abi": True}, {"cxx11_abi": True}, f"{USUAL}-cxx11-abi", "none"),
        (compiled(), {"compiler": "gcc"}, f"{USUAL}-source", "source"),
        (compiled(cpu="neoverse-v1"), {"cpu": "graviton3"}, f"{USUAL}-neoverse-v1", "neoverse-v1"),
        (DEBIAN, {"source": "debian"}, "libtorch-2.6.0-arm64-openblas-debian", "debian"),
        # Package IDs rest on the hash, so it must not drift.
        (compiled(defines="a"), None, f"{USUAL}-212ef72d", "212ef72d"),
    ],
)
def test_names_stay_and_the_plan_foretells_them(changes, options, name, label):
    assert (identity(**changes).name, identity(**changes).options["label"]) == (name, label)
    if options is not None:
        assert make_plan(BuildSpec(**options)).output == Path.cwd() / name


def test_different_builds_have_different_names_and_options():
    builds = [{}, KML, NEON, {"toolchain": "system"}, {"backends": (Backend(name="npu", library="x"),)}, compiled()]
    builds += [compiled(switches={"USE_MKLDNN_ACL": True}), compiled(compiler="Clang 19"), compiled(cpu="pi5")]
    for each in "ab":
        builds += [compiled(acl=each), compiled(defines=each), compiled(cpu="native", cpu_features=(each,))]
        builds += [compiled(f"https://example.invalid/fork.git at v2.5.1 ({each})")]
        builds += [compiled("a source folder", each, source="folder"), {"pytorch": {"sha256": each}}]
        builds += [{"blas": "custom", "blas_variant": "libx", "blas_file": each}]
        builds += [{"blas_variant": "own", "blas_file": each}]
        builds += [NATIVE | {"pytorch": {"source": "torch-2.5.1-cp311-cp311-linux_x86_64.whl", "sha256": each}}]
    found = [identity(**build) for build in builds]
    for key in (lambda each: each.name, lambda each: each.folder, lambda each: str(each.options)):
        assert len(set(map(key, found))) == len(builds)


def test_the_plan_marks_what_only_the_build_will_tell(tmp_path):
    assert make_plan(BuildSpec(torch="2.7", defines=["A=1"])).output.name == "libtorch-2.7.1-arm64-openblas-HASH"
    assert make_plan(BuildSpec(torch="2.7")).output.name == "libtorch-VERSION-arm64-openblas"
    wheel = tmp_path / "torch-2.5.1-cp311-cp311-manylinux2014_aarch64.whl"
    wheel.write_text("patched")
    assert make_plan(BuildSpec(wheel=wheel, toolchain="pinned")).output.name == f"{USUAL}-HASH"


def test_another_release_of_a_blas_does_not_take_the_default_folder(tmp_path):
    sdk = hollow_sdk(tmp_path / "libtorch-2.5.1-arm64-kml", **NEON)
    assert default_folder(sdk.manifest) == sdk.path
    with pytest.raises(InputError, match=f"replace it with -o {sdk.path.name}"):
        default_folder(manifest_with(**NEON | {"blas_file": "b"}))
