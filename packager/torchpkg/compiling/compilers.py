"""The compiler for PyTorch itself, and the flags with which it serves the requested CPU."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from torchpkg.compiling.recipe import CompilerKind, Recipe
from torchpkg.errors import InputError
from torchpkg.system import conda, process
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cache import scratch
from torchpkg.system.cpus import cpu_named
from torchpkg.system.distros import parse_version
from torchpkg.system.toolchain import build_environment, pinned_environment, system_toolchain

TRIPLET = "aarch64-linux-gnu"
PORTABLE = "-march=armv8-a"

_PINNED_GCC = "14.3.0"  # PyTorch 2.5 predates GCC 15, and Debian's libraries need the libstdc++ of 14
_PINNED_CLANG = "19.1.7"
_TITLES = {"gcc": "GCC", "clang": "Clang", "bisheng": "BiSheng Clang"}
_OLDEST = {"gcc": (9, 3), "clang": (12, 0), "bisheng": (12, 0)}
_HPCKIT_PREFIXES = ("/opt", "/usr/local", "~")
# The compiler's macro for an extension, and the kernel's name for it in /proc/cpuinfo.
_FEATURES = {
    "CRC32": "crc32",
    "ATOMICS": "atomics",
    "FP16_VECTOR_ARITHMETIC": "asimdhp",
    "DOTPROD": "asimddp",
    "BF16_VECTOR_ARITHMETIC": "bf16",
    "MATMUL_INT8": "i8mm",
    "SVE": "sve",
    "SVE2": "sve2",
}
_OPENMP_PROGRAM = """#include <omp.h>
#include <string>
int main() { return std::to_string(omp_get_max_threads()).empty(); }
"""


@dataclass(frozen=True, kw_only=True)
class Compiler:
    kind: CompilerKind
    cc: Path
    cxx: Path
    version: str
    sysroot: Path | None = None
    cpu_flags: tuple[str, ...] = (PORTABLE,)
    cpu_features: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{_TITLES[self.kind]} {self.version}"

    @property
    def search_flags(self) -> list[str]:
        """Unlike Debian's own GCC and Clang, ours does not know the folders of a Debian root."""
        if self.sysroot is None or self.kind != "gcc":
            return []
        lib = self.sysroot / "usr/lib" / TRIPLET
        return [f"-idirafter{self.sysroot}/usr/include/{TRIPLET}", f"-B{lib}", f"-Wl,-rpath-link,{lib}"]

    @property
    def cxx_flags(self) -> list[str]:
        # From 18, Clang names some templates differently from GCC, whose programs would then not link.
        flags = ["-fclang-abi-compat=17"] if self.kind != "gcc" and parse_version(self.version) >= (18,) else []
        return flags + (["-stdlib=libstdc++"] if self.kind == "bisheng" else [])

    @property
    def link_flags(self) -> list[str]:
        if self.kind == "gcc":
            return [f"-Wl,-z,max-page-size={Arch.ARM64.page_size}"]
        return ["-fuse-ld=lld"]  # its pages are 64K already

    def command(self, *arguments: str | Path) -> list[str | Path]:
        target = [] if self.kind == "gcc" else [f"--target={TRIPLET}"]
        root = [f"--sysroot={self.sysroot}"] if self.sysroot else []
        return [self.cxx, *target, *root, *self.search_flags, *self.cxx_flags, *arguments]

    def library(self, name: str) -> Path | None:
        found = Path(process.run(self.command(f"-print-file-name={name}")).stdout.strip())
        return found if found.is_absolute() and found.exists() else None


def is_pinned(recipe: Recipe) -> bool:
    """A pinned Clang has no libraries for ARM, so it serves only where Debian's are."""
    if recipe.compiler == "gcc":
        return recipe.is_debian or recipe.toolchain == "pinned"
    return recipe.compiler == "clang" and recipe.is_debian and recipe.toolchain == "pinned"


def pinned_compiler(kind: CompilerKind) -> conda.Environment:
    if kind == "gcc":
        instead = "Or use your own compiler, with --toolchain system. For --source debian, that must be Clang."
        return replace(pinned_environment(Arch.ARM64, _PINNED_GCC), name="gcc-for-pytorch", instead=instead)
    specs = (f"clang-19=={_PINNED_CLANG}", f"lld=={_PINNED_CLANG}")
    instead = "Or install Clang and lld (Debian: clang-19 lld-19), and build with --toolchain system."
    return conda.Environment(name="clang", platform=host_arch().conda_platform, specs=specs, instead=instead)


def find_compiler(recipe: Recipe, sysroot: Path | None = None) -> Compiler:
    if is_pinned(recipe):
        programs = pinned_compiler(recipe.compiler).install(offline=recipe.offline) / "bin"
        cxx = programs / ("aarch64-conda-linux-gnu-g++" if recipe.compiler == "gcc" else "clang++-19")
    else:
        cxx = {"gcc": _system_gcc, "clang": _system_clang, "bisheng": _bisheng}[recipe.compiler]()
    # Asked for the number alone: a banner may be in any language and encoding.
    asked = process.run([cxx, "-dumpfullversion" if recipe.compiler == "gcc" else "-dumpversion"], check=False)
    version = re.match(r"[0-9]+(\.[0-9]+)*", asked.stdout)
    if version is None:
        raise InputError(f"{cxx} does not tell its version:\n{asked.tail}", "Repair it, or choose another --compiler.")
    if parse_version(version[0]) < (oldest := _OLDEST[recipe.compiler]):
        raise InputError(f"{cxx} is version {version[0]}.", f"PyTorch needs {oldest[0]}.{oldest[1]} or later.")
    cc = cxx.with_name(cxx.name.replace("clang++", "clang").replace("g++", "gcc"))
    return Compiler(kind=recipe.compiler, cc=cc, cxx=cxx, version=version[0], sysroot=sysroot)


def _system_gcc() -> Path:
    if found := system_toolchain(Arch.ARM64):
        return found.cxx
    raise InputError("No GCC 9 or later for arm64 is on PATH.", f"Install {TRIPLET}-g++, or pass --toolchain pinned.")


def _system_clang() -> Path:
    for name in ("clang++", *(f"clang++-{major}" for major in range(30, 11, -1))):
        if found := shutil.which(name):
            return Path(found)
    raise InputError("No clang++ is on PATH.", "Install clang, lld and LLVM's OpenMP, or pass --compiler gcc.")


def _bisheng() -> Path:
    named = os.environ.get("HPCKIT_ROOT")
    kits = [Path(named)] if named else [Path(prefix, "HPCKit").expanduser() for prefix in _HPCKIT_PREFIXES]
    candidates = [Path(found)] if not named and (found := shutil.which("clang++")) else []
    for kit in kits:
        releases = sorted(kit.glob("*/"), key=lambda path: [int(n) for n in re.findall("[0-9]+", path.name)])
        candidates += [each / "compiler/bisheng/bin/clang++" for each in (kit, kit / "latest", *reversed(releases))]
    for cxx in filter(Path.is_file, candidates):
        if re.search("bisheng|毕昇", process.run([cxx, "--version"], check=False).stdout, re.IGNORECASE):
            return cxx.absolute()
    raise InputError(
        f"BiSheng was not found on PATH or under {', '.join(map(str, kits))}.",
        "Install HPCKit and run its setvars.sh, or set HPCKIT_ROOT, or pass --compiler gcc.",
    )


def suit_to_cpu(compiler: Compiler, cpu: str | None) -> Compiler:
    """The compiler with the first flags for that CPU that really compile and link a program."""
    if (failed := _try(compiler, [PORTABLE])).status != 0:
        raise InputError(
            f"{compiler.cxx} cannot build a C++ program with OpenMP for arm64:\n{failed.tail}",
            "Install its arm64 libstdc++, OpenMP runtime and linker, or pass --compiler gcc --toolchain pinned.",
        )
    if cpu is None:
        return compiler
    choices = ("-mcpu=native",) if cpu == "native" else cpu_named(cpu).compiler_flags
    for flags in (choice.split() for choice in choices):
        if (failed := _try(compiler, flags)).status == 0:
            macros = process.run(compiler.command(*flags, "-dM", "-E", "-x", "c++", os.devnull)).stdout
            features = tuple(name for macro, name in _FEATURES.items() if f" __ARM_FEATURE_{macro} " in macros)
            return replace(compiler, cpu_flags=tuple(flags), cpu_features=features)
    raise InputError(
        f"{compiler} accepts none of {', '.join(choices)}:\n{failed.tail}",
        "Use a newer compiler, or leave --cpu out for code that runs on every ARMv8.0 CPU.",
    )


def suit_to_release(compiler: Compiler, torch_version: str) -> Compiler:
    """With GCC, 2.6's vec128_bfloat16_neon.h does not compile for a CPU that has bf16."""
    if compiler.kind != "gcc" or "bf16" not in compiler.cpu_features or parse_version(torch_version)[:2] != (2, 6):
        return compiler
    *others, last = compiler.cpu_flags
    features = tuple(name for name in compiler.cpu_features if name != "bf16")
    return replace(compiler, cpu_flags=(*others, f"{last}+nobf16"), cpu_features=features)


def _try(compiler: Compiler, flags: Sequence[str]) -> process.Finished:
    with scratch() as folder:
        (folder / "probe.cpp").write_text(_OPENMP_PROGRAM)
        command = compiler.command(*flags, *compiler.link_flags, "-fopenmp", "probe.cpp", "-o", "probe")
        return process.run(command, check=False, cwd=folder, env=build_environment())
