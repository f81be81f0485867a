"""The ARM64 CPUs that we know by name."""

from dataclasses import dataclass
from typing import Literal

from torchpkg.errors import InputError

VectorUnit = Literal["neon", "sve", "sve512", "sme"]


@dataclass(frozen=True)
class Cpu:
    name: str
    qemu: str  # QEMU knows no Kunpeng: this is its model with the nearest instruction set
    vector_unit: VectorUnit = "neon"  # the best of KML's builds that is right on it; "sve" is 256 bits wide
    implementer: int = 0x41
    parts: tuple[int, ...] = ()  # the first CPU that lists a part is the one that it stands for
    features: str = "armv8-a"  # its -march, for a compiler that does not know its name
    core: str | None = None  # its -mcpu, where that is not its name
    scalable: tuple[str, ...] = ()  # its features beyond `extensions` that the runner's table of kernels asks for

    @property
    def midr(self) -> int:
        """Its Main ID Register, by which OpenBLAS, BLIS, oneDNN and KML choose their kernels."""
        return self.implementer << 24 | 0x1F << 16 | self.parts[0] << 4

    @property
    def emulation(self) -> str:
        """QEMU's -cpu."""
        return self.qemu if self.qemu == self.name else f"{self.qemu},midr={self.midr:#x}"

    @property
    def compiler_flags(self) -> tuple[str, str]:
        """The best choice first."""
        return (f"-mcpu={self.core or self.name}", f"-march={self.features}")

    @property
    def extensions(self) -> frozenset[str]:
        """Those that `instructions` can find, as /proc/cpuinfo names them."""
        base, *named = self.features.split("+")
        minor = int(base[6]) if base[5] == "." else 0
        found = [name for since, names in _EXTENSIONS_SINCE.items() if minor >= since for name in names]
        found += [{"fp16": "asimdhp", "dotprod": "asimddp"}.get(name, name) for name in named]
        found += ["asimdhp"] if "sve" in named else []
        return frozenset(found + (["lrcpc"] if self.name in ("cortex-a76", "neoverse-n1") else []))

    @property
    def kernel_features(self) -> tuple[str, ...]:
        """Those by which the runner chooses its kernels there."""
        return ("asimd", *sorted(self.extensions), *self.scalable)


_EXTENSIONS_SINCE = {1: ("atomics", "asimdrdm"), 3: ("lrcpc",), 4: ("ilrcpc", "asimddp")}  # ARMv8.N
WIDE_SVE = "sve512"  # SVE of at least 512 bits, for which /proc/cpuinfo has no name
_HISILICON = 0x48
_SME_BYTES = "max,sve-default-vector-length=64,sme-default-vector-length={}"
_V8_2 = "armv8.2-a+fp16+dotprod"
_V8_5_SVE = "armv8.5-a+sve+bf16+i8mm"
_HIP11 = (f"{_V8_5_SVE}+sve2", "hip11", (WIDE_SVE, "svebf16", "sme"))
CPUS = (
    Cpu("cortex-a53", "cortex-a53", parts=(0xD03,)),
    Cpu("cortex-a72", "cortex-a72", parts=(0xD08,)),
    Cpu("cortex-a76", "cortex-a76", parts=(0xD0B,), features=_V8_2),
    Cpu("neoverse-n1", "neoverse-n1", parts=(0xD0C,), features=_V8_2),
    Cpu("neoverse-n2", "neoverse-n2", parts=(0xD49,), features=f"{_V8_5_SVE}+sve2"),
    Cpu("neoverse-v1", "neoverse-v1", "sve", parts=(0xD40,), features="armv8.4-a+sve+bf16+i8mm"),
    Cpu("neoverse-v2", "neoverse-n2", parts=(0xD4F,), features=f"{_V8_5_SVE}+sve2"),
    Cpu("a64fx", "a64fx", "sve512", 0x46, (0x001,), "armv8.2-a+sve", scalable=(WIDE_SVE,)),
    # Some compilers give tsv110 fp16fml, which the CPU that stands in for it under QEMU lacks.
    Cpu("kunpeng920", "neoverse-n1", "neon", _HISILICON, (0xD01,), _V8_2, "tsv110+dotprod+nofp16fml"),
    Cpu("kunpeng920b", "neoverse-v1", "sve", _HISILICON, (0xD02, 0xD03, 0xD06), "armv8.4-a+sve+bf16+i8mm", "hip09"),
    # Only its part number is published, so nothing beyond a Kunpeng 920 is assumed.
    Cpu("hip10c", "neoverse-n1", "neon", _HISILICON, (0xD45,), _V8_2),
    # Linux starts SME at 256 bits, where KML's builds for this CPU give wrong numbers, until root sets 512.
    Cpu("kunpeng920f", _SME_BYTES.format(32), "neon", _HISILICON, (0xD22,), *_HIP11),
    Cpu("kunpeng920f-sme512", _SME_BYTES.format(64), "sme", _HISILICON, (0xD22,), *_HIP11),
)
_ALIASES = {
    "graviton2": "neoverse-n1",
    "graviton3": "neoverse-v1",
    "graviton4": "neoverse-v2",
    "altra": "neoverse-n1",
    "pi3": "cortex-a53",
    "pi4": "cortex-a72",
    "pi5": "cortex-a76",
}
CPU_NAMES = (*(cpu.name for cpu in CPUS), *_ALIASES)


def cpu_named(name: str) -> Cpu:
    wanted = _ALIASES.get(name.lower(), name.lower())
    for cpu in CPUS:
        if cpu.name == wanted:
            return cpu
    raise InputError(f"Unknown CPU {name!r}.", f"Choose one of: {', '.join(CPU_NAMES)}.")


def cpu_with(vector_unit: VectorUnit) -> Cpu:
    """The CPU to emulate for code that needs this vector unit."""
    names = {"neon": "neoverse-n1", "sve": "kunpeng920b", "sve512": "a64fx", "sme": "kunpeng920f-sme512"}
    return cpu_named(names[vector_unit])
