"""The cores that are modelled."""

from dataclasses import dataclass

from torchpkg.system.cpus import Cpu, cpu_named


@dataclass(frozen=True)
class Core:
    title: str
    llvm: str
    in_order: bool = False
    sve_bits: int = 0  # where SVE is wider than NEON and no fewer are issued, so that it sets the peak

    @property
    def emulated(self) -> Cpu:
        return cpu_named("kunpeng920" if self.llvm == "tsv110" else self.llvm)


CORES = {
    "kunpeng920": Core("Kunpeng 920", "tsv110"),
    "neoverse-n1": Core("Neoverse N1", "neoverse-n1"),
    "neoverse-v1": Core("Neoverse V1", "neoverse-v1"),
    "neoverse-v2": Core("Neoverse V2", "neoverse-v2"),
    "cortex-a53": Core("Cortex-A53", "cortex-a53", in_order=True),
    "cortex-a72": Core("Cortex-A72", "cortex-a72"),
    "a64fx": Core("A64FX", "a64fx", sve_bits=512),
}
