"""Whether a bundle suits a CPU, judged without running it: its programs' arguments are not known."""

from collections.abc import Iterator

from torchpkg.sdk.folder import LIBTORCH, Sdk
from torchpkg.sdk.linkage import Linkage
from torchpkg.system.cpus import Cpu
from torchpkg.system.elf import Elf
from torchpkg.system.instructions import ENCODINGS, uses_of_extensions
from torchpkg.verification.report import Failure

_C10 = "lib/libc10.so"  # it has the flags of libtorch's ordinary code, and no kernels
_PORTABLE_SDK = "Use an SDK from `torchpkg build --torch 2.5.1`, which runs on every ARMv8.0 CPU."


def check_cpu(sdk: Sdk, linkage: Linkage, cpu: Cpu) -> Iterator[Failure]:
    manifest, lacking = sdk.manifest, [name for name in ENCODINGS if name not in cpu.extensions]
    if manifest.vector_unit not in (None, cpu.vector_unit, "sve512" if cpu.vector_unit == "sme" else None):
        problem = f"is built for {manifest.vector_unit}, and {cpu.name} takes {cpu.vector_unit}"
        yield Failure(f"lib/{next(iter(manifest.blas_symbols))}", problem, "Use an SDK with the BLAS for that CPU.")
    stated = (*manifest.cpu_floor, *(manifest.compiled.cpu_features if manifest.compiled else ()))
    if needed := [name for name in lacking if name in stated]:
        problem = f"is compiled, or has a BLAS, for {', '.join(needed)}, which {cpu.name} lacks"
        yield Failure(LIBTORCH, problem, _PORTABLE_SDK)
    own_cure = f"Compile it with {cpu.compiler_flags[1]}, and with no -mcpu or -march for a newer CPU."
    for name, elf in linkage.binaries.items():
        if name == _C10 or name in manifest.own_files:
            # Code that is chosen at run time is mostly vector code. Atomics are everywhere, if a flag allowed them.
            judged = [each for each in lacking if each == "atomics"] if _asks_the_cpu(elf) else lacking
            for use in uses_of_extensions(elf, judged):
                problem = f"uses {use.extension} in {use.function}, and {cpu.name} lacks that extension"
                yield Failure(name, problem, _PORTABLE_SDK if name == _C10 else own_cure)


def _asks_the_cpu(elf: Elf) -> bool:
    if {"getauxval", "cpuinfo_initialize"} & elf.import_names:
        return True
    content = elf.path.read_bytes()
    signs = (b"/proc/cpuinfo", b"/proc/self/auxv", b"__aarch64_cpu_features", b"checkHardwareSupport")
    return any(sign in content for sign in signs)
