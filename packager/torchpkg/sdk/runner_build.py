"""Compiles the C++ runner against an SDK. Objects are cached, so another BLAS costs only a link."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from torchpkg.sdk.folder import PRIVATE_LIBRARIES, RUNNER_LIBRARY, RUNNER_PROGRAM
from torchpkg.sdk.linkage import OPENMP
from torchpkg.system.arch import Arch
from torchpkg.system.cache import cache_folder, locked, scratch
from torchpkg.system.files import digest_of, hash_files
from torchpkg.system.patcher import Patcher
from torchpkg.system.process import in_parallel
from torchpkg.system.resources import CPP
from torchpkg.system.toolchain import Toolchain

# Each folder of cpp/ is compiled as one unit, since libtorch's headers cost 10 s every time they are read.
_UNITS = ("engine", "optimize", "common", "cli", "kernels")
_FLAGS = (
    "-O2",
    "-DNDEBUG",
    "-fPIC",
    "-fvisibility=hidden",
    "-ffunction-sections",
    "-pthread",
    "-pipe",
    # Collect garbage early, so that two compilers together stay under 2 GB.
    "--param=ggc-min-expand=10",
    "--param=ggc-min-heapsize=262144",
)


def link_flags(toolchain: Toolchain) -> list[str]:
    page_size = toolchain.arch.page_size
    # A library may need a newer glibc than the toolchain's. `verify` checks that everything resolves.
    return [f"-Wl,-z,max-page-size={page_size},--build-id=none,--gc-sections,--allow-shlib-undefined", "-s"]


def compile_runner(toolchain: Toolchain, include: Path, torch_flags: Sequence[str], jobs: int) -> dict[str, Path]:
    headers = digest_of(hash_files(include))
    tasks = [partial(_compile_unit, unit, toolchain, include, headers, torch_flags) for unit in _UNITS]
    return dict(zip(_UNITS, in_parallel(tasks, jobs), strict=True))


def _compile_unit(unit: str, toolchain: Toolchain, include: Path, headers: str, torch_flags: Sequence[str]) -> Path:
    flags = [*_FLAGS, *torch_flags, f"-frandom-seed={unit}"]
    if unit == "kernels":
        flags += ["-fopenmp", "-ffp-contract=fast", *(("-mavx2", "-mfma") if toolchain.arch is Arch.X86_64 else ())]
    sources = {
        name: digest
        for name, digest in hash_files(CPP).items()
        if name.startswith(f"{unit}/") or not name.endswith(".cpp")
    }
    key = digest_of(str(toolchain), toolchain.arch.value, flags, sources, headers)
    cached = cache_folder() / "objects" / f"{unit}-{key[:16]}.o"
    with locked(cached.name), scratch() as folder:
        if not cached.exists():
            # Relative paths keep this machine's folders out of the object.
            (folder / "cpp").symlink_to(CPP)
            (folder / "include").symlink_to(include)
            files = sorted((CPP / unit).glob("*.cpp"))
            (folder / "unit.cpp").write_text("".join(f'#include "{unit}/{file.name}"\n' for file in files))
            folders = ["-Icpp", "-Icpp/include", "-isystem", "cpp/third_party", "-isystem", "include"]
            folders += ["-isystem", "include/torch/csrc/api/include", "-fno-canonical-system-headers"]
            prefix_map = f"-ffile-prefix-map={toolchain.cxx.parent}=."
            toolchain.compile(*flags, *folders, prefix_map, "-c", "unit.cpp", "-o", "unit.o", cwd=folder)
            cached.parent.mkdir(exist_ok=True)
            (folder / "unit.o").replace(cached)
    return cached


def link_runner(toolchain: Toolchain, objects: dict[str, Path], root: Path) -> list[str]:
    """Link the runner into the SDK. Returns the toolchain's libraries that had to go with it."""
    (root / "bin").mkdir()
    common: list[str | Path] = [objects["common"], *link_flags(toolchain), "-pthread", "-ldl"]
    library = [objects[unit] for unit in _UNITS if unit not in ("cli", "common")]
    torch = ["-Llib", "-ltorch_cpu", "-lc10", f"-l:{OPENMP}"]
    soname = f"-Wl,-soname,{Path(RUNNER_LIBRARY).name}"
    toolchain.compile("-shared", *library, *common, *torch, soname, "-o", RUNNER_LIBRARY, cwd=root)
    toolchain.compile(objects["cli"], *common, "-o", RUNNER_PROGRAM, cwd=root)
    Patcher(root / RUNNER_LIBRARY, toolchain.arch).set_run_path("$ORIGIN/torchpkg:$ORIGIN")
    Patcher(root / RUNNER_PROGRAM, toolchain.arch).set_run_path(f"$ORIGIN/../{PRIVATE_LIBRARIES}")
    (root / "include/torchpkg").mkdir(parents=True)
    shutil.copyfile(CPP / "include/torchrun.h", root / "include/torchpkg/torchrun.h")

    # The pinned compiler's libstdc++ is newer than any target's, so the runner brings it along.
    libstdcxx = toolchain.library("libstdc++.so.6") if toolchain.kind == "pinned" else None
    if libstdcxx is None:
        return []
    name = f"{PRIVATE_LIBRARIES}/libstdc++.so.6"
    (root / PRIVATE_LIBRARIES).mkdir()
    toolchain.strip(libstdcxx, root / name)
    Patcher(root / name, toolchain.arch).set_run_path("$ORIGIN")
    return [name]
