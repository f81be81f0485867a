"""Debian's llama.cpp, with ggml's CPU kernels compiled as upstream compiles them. Debian's own are slower."""

import tarfile
from pathlib import Path

from arm_model.tools import kept

from torchpkg.system import process
from torchpkg.system.apt import PrivateApt
from torchpkg.system.arch import Arch
from torchpkg.system.cpus import Cpu
from torchpkg.system.files import sha256
from torchpkg.system.toolchain import get_toolchain

_RELEASE = "forky"
_CALLER = Path(__file__).with_name("call_llama.cpp")
_EXTENSIONS = {"asimddp": "+dotprod", "asimdhp": "+fp16", "i8mm": "+i8mm"}


def _unpacked(arch: Arch) -> Path:
    def unpack(folder: Path) -> None:
        apt = PrivateApt(folder.with_name("apt"), _RELEASE, arch)
        folder.mkdir()
        for package in apt.download(["libllama-dev", "libggml-dev"]):
            process.run(["dpkg-deb", "--extract", package, folder / "root"])
        with tarfile.open(apt.upstream_archive("ggml")) as archive:
            archive.extractall(folder.with_name("source"))
        next(folder.with_name("source").iterdir()).rename(folder / "source")

    return kept(f"llama-{arch}", _RELEASE, unpack)


def _kernels(arch: Arch, cpu: Cpu | None) -> Path:
    """For that emulated CPU, or else for this machine's."""
    options = ["-DGGML_LLAMAFILE=ON", "-DGGML_BUILD_TESTS=OFF", "-DGGML_BUILD_EXAMPLES=OFF", "-DBUILD_SHARED_LIBS=ON"]
    if cpu:
        extensions = "".join(flag for feature, flag in _EXTENSIONS.items() if feature in cpu.extensions)
        options += ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", "-DGGML_NATIVE=OFF"]
        options += [f"-DGGML_CPU_ARM_ARCH={'armv8.2-a' if extensions else 'armv8-a'}{extensions}"]

    def build(folder: Path) -> None:
        cmake, compiler = process.installed_tool("cmake"), get_toolchain("system", arch, offline=False)
        compilers = [f"-DCMAKE_C_COMPILER={compiler.cc}", f"-DCMAKE_CXX_COMPILER={compiler.cxx}"]
        source = _unpacked(arch) / "source"
        process.run([cmake, "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=Release", *compilers, *options])
        process.run([cmake, "--build", folder, "--target", "ggml-cpu"])

    return kept(f"ggml-{arch}", options, build) / "src/libggml-cpu.so"


def caller(arch: Arch, cpu: Cpu | None = None) -> list[str | Path]:
    """The command of call_llama.cpp. It runs on the C library that came with llama.cpp."""
    root, kernels = _unpacked(arch) / "root/usr", _kernels(arch, cpu)
    libraries = root / f"lib/{arch.machine}-linux-gnu"

    def build(path: Path) -> None:
        headers = [f"-idirafter{root}/include", f"-I{_CALLER.parents[1]}"]
        linked = [libraries / "libllama.so.0", libraries / "libggml.so.0", kernels, "-Wl,--allow-shlib-undefined"]
        flags = ["-O2", "-Wall", "-Wextra", "-Werror"]
        get_toolchain("system", arch, offline=False).compile(*flags, *headers, _CALLER, *linked, "-o", path)

    program = kept("call_llama", [sha256(_CALLER), str(kernels)], build)
    return [next(libraries.glob("ld-linux-*")), "--library-path", f"{libraries}:{kernels.parent}", program]
