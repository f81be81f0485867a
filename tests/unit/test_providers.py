"""Finding BLAS libraries. KML and ArmPL are stand-ins here: empty functions under their names."""

import shutil

import pytest

from support.commands import torchpkg, torchpkg_json
from support.libraries import defining, make_library, relabel
from torchpkg import Arch, InputError
from torchpkg.blas import find_blas
from torchpkg.blas.licensing import blas_component
from torchpkg.blas.provider import BlasRequest

HPCKIT = [
    *(
        f"{unit}/kblas/{threading}/libkblas.so"
        for unit in ("neon", "sve", "sme")
        for threading in ("multi", "locking", "nolocking")
    ),
    *(f"{unit}/libklapack_full.so" for unit in ("neon", "sve", "sve512")),
    "libklapack_full.so",
    "libkml_rt.so",
    "noarch/libkm.so",
]


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    source = defining("sgemm_", "KBLASGetVersion")
    return make_library(tmp_path_factory.mktemp("kml") / "stand-in.so", source, soname=False, arch=Arch.ARM64)


@pytest.fixture
def install(stand_in, tmp_path):
    def write(lib, names=HPCKIT):
        for name in names:
            (tmp_path / lib / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(stand_in, tmp_path / lib / name)
        return tmp_path / lib

    return write


def kml(root, **request):
    return find_blas("kml", BlasRequest(arch=Arch.ARM64, root=root, **request))


def chosen(blas, lib):
    return [str(elf.path.relative_to(lib)) for elf in blas.libraries]


@pytest.mark.parametrize(
    ("lib", "roots"),
    [
        ("opt/HPCKit/25.1.0/kml/gcc/lib", ["", "opt", "opt/HPCKit", "opt/HPCKit/25.1.0", "opt/HPCKit/25.1.0/kml"]),
        ("HPCKit/26.0.RC1/kml/bisheng/lib", ["HPCKit/26.0.RC1/kml/bisheng", "HPCKit/26.0.RC1/kml/bisheng/lib"]),
        ("package/KunpengHPCKit-kml.25.2.1/gcclib", ["", "package", "package/KunpengHPCKit-kml.25.2.1"]),
        ("package/KunpengHPCKit-kml.25.2.1/bishenglib", [""]),
    ],
)
def test_finds_hpckit_from_any_folder_above_it(install, tmp_path, lib, roots):
    install(lib)
    for root in roots:
        blas = kml(tmp_path / root)
        assert chosen(blas, tmp_path / lib) == ["neon/libklapack_full.so", "neon/kblas/multi/libkblas.so"]
        assert blas.variant == ("neon-bisheng" if "bisheng" in lib else "neon-gcc")


def test_finds_an_unpacked_boostkit_1_rpm_and_leaves_its_partial_lapack(install, tmp_path):
    builds = [f"kblas/{t}/libkblas_armv8p_v1.7.0.so" for t in ("nolocking", "locking", "pthread", "omp")]
    lib = install("usr/local/kml/lib", [*builds, "libklapack.so", "libkservice.so"])
    (lib / "kblas/omp/libkblas.so").symlink_to("/usr/local/kml/absent.so")
    blas = kml(tmp_path, vector_unit="sve")
    assert chosen(blas, lib) == ["kblas/omp/libkblas_armv8p_v1.7.0.so"]
    assert (blas.variant, blas.vector_unit) == ("neon-gcc", None)


def test_finds_boostkit_2_5_with_a_self_built_lapack(install, tmp_path):
    lib = install("lib", ["neon/kblas/omp/libkblas.so", "neon/libklapack_full.so", "neon/libkservice.so"])
    assert chosen(kml(tmp_path), lib) == [
        "neon/libklapack_full.so",
        "neon/libkservice.so",
        "neon/kblas/omp/libkblas.so",
    ]


@pytest.mark.parametrize("sme", ["sme", "matrix"])
@pytest.mark.parametrize(
    ("options", "lapack", "kblas"),
    [
        (["--target-cpu", "kunpeng920"], "neon", "neon"),
        (["--target-cpu", "kunpeng920b"], "sve", "sve"),
        (["--target-cpu", "kunpeng920f"], "neon", "neon"),
        (["--target-cpu", "kunpeng920f-sme512"], "sve512", "sme"),
        (["--target-cpu", "hip10c"], "neon", "neon"),
        (["--target-cpu", "graviton4"], "neon", "neon"),
        (["--target-cpu", "kunpeng920f-sme512", "--blas-variant", "neon"], "neon", "neon"),
        (["--blas-variant", "sve512"], "sve512", "sve"),
    ],
)
def test_the_variant_follows_the_cpu_unless_overridden(install, tmp_path, sme, options, lapack, kblas):
    lib = install("kml/gcc/lib", [name.replace("sme", sme) for name in HPCKIT])
    plan = torchpkg_json("build", "--blas", "kml", "--dry-run", *options, env={"KMLROOT": str(lib.parent)})
    kblas = kblas.replace("sme", sme)
    assert plan["blas_libraries"] == [f"{lib}/{lapack}/libklapack_full.so", f"{lib}/{kblas}/kblas/multi/libkblas.so"]


def test_a_build_with_dot_products_is_refused_for_a_cpu_without_them(install, tmp_path):
    lib = install("lib", ["neon/kblas/multi/libkblas.so"])
    options = ["build", "--blas", "kml", "--blas-root", tmp_path, "--dry-run", "--target-cpu"]
    assert torchpkg_json(*options, "pi4")["blas_variant"] == "neon-gcc"
    sdot = 'extern "C" [[gnu::aligned(4)]] void kernel() { asm(".balign 4; .long 0x4e829420"); }'
    make_library(lib / "neon/kblas/multi/libkblas.so", defining("sgemm_", "KBLASGetVersion") + sdot, arch=Arch.ARM64)
    assert "uses asimddp, which cortex-a72 lacks" in torchpkg(*options, "pi4", status=2).stderr
    assert torchpkg_json(*options, "kunpeng920")["blas_variant"] == "neon-gcc"


def test_prefers_the_latest_release_and_the_gcc_flavour(install, tmp_path):
    for release in ("24.12.30", "25.3.30", "25.1.0"):
        for flavour in ("gcc", "bisheng"):
            install(f"{release}/kml/{flavour}/lib")
    assert kml(tmp_path).root == tmp_path / "25.1.0/kml/gcc"
    assert kml(tmp_path, variant="sve-bisheng").root == tmp_path / "25.1.0/kml/bisheng"
    (tmp_path / "latest").symlink_to("25.3.30")
    assert kml(tmp_path).root == tmp_path / "latest/kml/gcc"


def test_never_takes_a_lapack_of_unknown_vector_length(install, tmp_path):
    lib = install("lib", ["neon/kblas/multi/libkblas.so", "libklapack_full.so"])
    assert chosen(kml(tmp_path), lib) == ["neon/kblas/multi/libkblas.so"]


@pytest.mark.parametrize(
    ("names", "variant", "expected"),
    [
        (["neon/kblas/nolocking/libkblas.so"], None, "thread-safe.*has only: neon/kblas/nolocking"),
        (["neon/kblas/multi/libkblas.so"], "sve", "sve build of KML was not found"),
        (["neon/kblas/multi/libkblas.so"], "bisheng", "bisheng build of KML was not found"),
        (HPCKIT, "avx", "not one of KML's builds"),
    ],
)
def test_gives_what_was_asked_for_or_an_error(install, tmp_path, names, variant, expected):
    install("lib", names)
    with pytest.raises(InputError, match=f"(?s){expected}"):
        kml(tmp_path, variant=variant)


def test_another_library_never_passes_for_kml(tmp_path):
    make_library(tmp_path / "lib/kblas/omp/libkblas.so", defining("sgemm_"), arch=Arch.ARM64)
    with pytest.raises(InputError, match="is not KML"):
        kml(tmp_path)


@pytest.mark.parametrize("variable", ["KMLROOT", "KML_ROOT"])
def test_without_kml_says_where_it_looked_and_how_to_get_it(tmp_path, variable):
    message = torchpkg("build", "--blas", "kml", "--mkldnn", status=2, env={variable: str(tmp_path)}).stderr
    assert f"Looked under:\n  {tmp_path}\n" in message and "HPCKit" in message
    assert not (tmp_path / "cache").exists()


def test_finds_the_openmp_build_of_armpl(tmp_path):
    for name in ("libarmpl_ilp64_mp.so", "libarmpl_lp64.so", "libarmpl_lp64_mp.so"):
        make_library(tmp_path / "armpl_24.10_gcc/lib" / name, defining("sgemm_", "armplversion"), arch=Arch.ARM64)
    blas = find_blas("armpl", BlasRequest(arch=Arch.ARM64, root=tmp_path))
    assert [elf.path.name for elf in blas.libraries] == ["libarmpl_lp64_mp.so"]
    assert not blas_component(blas, None).redistributable


def test_kml_given_as_a_file_stays_proprietary_and_brings_its_licence(stand_in, tmp_path):
    (tmp_path / "LICENSE.txt").write_text("terms")
    blas = find_blas(str(shutil.copy(stand_in, tmp_path / "libmine.so")), BlasRequest(arch=Arch.ARM64))
    component = blas_component(blas, None)
    assert (blas.name, component.name, component.redistributable) == ("custom", "kml", False)
    assert component.license_files == (("LICENSE.txt", tmp_path / "LICENSE.txt"),)


def test_refuses_a_file_that_is_no_blas_for_the_target(stand_in, tmp_path):
    relabel(shutil.copy(stand_in, tmp_path / "x86.so"), Arch.X86_64)
    make_library(tmp_path / "empty.so", arch=Arch.ARM64)
    (tmp_path / "static.a").write_text("!<arch>\n")
    (tmp_path / "cut.so").write_bytes(stand_in.read_bytes()[:2000])
    causes = {
        "x86.so": "is for x86_64",
        "empty.so": "lacks sgemm_",
        "static.a": "not a shared",
        "cut.so": "not a sound ELF",
        "mkl": "neither",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            find_blas(name, BlasRequest(arch=Arch.ARM64))
