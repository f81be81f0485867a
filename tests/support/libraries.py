"""Tiny, real ELF libraries, and a wheel made of them."""

import struct
import subprocess
import zipfile

from torchpkg.system.arch import Arch, host_arch


def make_library(path, source="", *, needs=(), soname=True, flags=(), arch=None, compiler="g++"):
    """`arch` only relabels the file, which is enough for code that reads it and never runs it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    command = [compiler, "-x", "c++", "-", "-x", "none", "-shared", "-fPIC", "-o", path, *flags]
    if soname:
        command.append(f"-Wl,-soname,{path.name if soname is True else soname}")
    command += ["-Wl,--push-state,--no-as-needed", *needs, "-Wl,--pop-state"]
    subprocess.run(command, input=source, text=True, check=True)
    if arch is not None:
        relabel(path, arch)
    return path


def relabel(path, arch):
    with path.open("r+b") as file:
        file.seek(18)
        file.write(struct.pack("<H", 183 if arch is Arch.ARM64 else 62))


def other_arch():
    return Arch.X86_64 if host_arch() is Arch.ARM64 else Arch.ARM64


def defining(*names, value=0):
    return "".join(f'extern "C" int {name}() {{ return {value}; }}\n' for name in names)


CBLAS_DOTS = [f"cblas_{name}_sub" for name in ("cdotu", "cdotc", "zdotu", "zdotc")]

_TEXTS = {
    "torch/share/cmake/Torch/TorchConfig.cmake": "set_target_properties(torch PROPERTIES CXX_STANDARD 20)",
    "torch/share/cmake/Torch/TorchConfigVersion.cmake": 'set(PACKAGE_VERSION "2.6.0")',
    "torch/share/cmake/Caffe2/Caffe2Targets.cmake": "",
    "torch/include/ATen/Config.h": "#define AT_MKLDNN_ENABLED() 1\n#define AT_MKL_ENABLED() 0\n",
    "torch-2.6.0.dist-info/LICENSE": "BSD",
}


def make_torch_folder(site, dependencies="torch.libs"):
    """libtorch_cpu -> OpenBLAS -> libgfortran, under hashed names. Digits of `answer()` tell who served what."""
    fortran = make_library(site / dependencies / "libgfortran-3c4d.so.5", defining("_gfortran_one", value=1))
    openblas = make_library(
        site / dependencies / "libopenblas-1a2b.so",
        defining("sgemm_", "shared_helper", *CBLAS_DOTS, value=1)
        + 'extern "C" int _gfortran_one();'
        + 'extern "C" int dgetrf_() { return shared_helper() * _gfortran_one(); }',
        needs=[fortran],
    )
    c10 = make_library(site / "torch/lib/libc10.so")
    cpu = make_library(
        site / "torch/lib/libtorch_cpu.so",
        'extern "C" { int sgemm_(); int dgetrf_(); int answer() { return 10 * sgemm_() + dgetrf_(); } }',
        needs=[c10, openblas],
        flags=[f"-Wl,-rpath,{site / dependencies}"],
    )
    make_library(site / "torch/lib/libtorch.so", needs=[cpu])
    make_library(site / "torch/lib/libtorch_python.so")
    make_library(site / "torch/lib/libtorchbind_test.so")
    for name, text in _TEXTS.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    return site / "torch"


def zip_wheel(site, wheel, changes=None):
    """`changes` maps a member to its content, or to None to leave it out."""
    members = {str(p.relative_to(site)): p.read_bytes() for p in sorted(site.rglob("*")) if p.is_file()}
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | (changes or {})).items():
            if content is not None:
                archive.writestr(name, content)
    return wheel
