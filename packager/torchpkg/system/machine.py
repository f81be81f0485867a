"""What Linux says of a machine. `root` stands for "/": a board's files are read from a copy."""

import re
from pathlib import Path

from torchpkg.system.cpus import CPUS, Cpu

ROOT = Path("/")
_IN_ORDER = {(0x41, part) for part in (0xD03, 0xD04, 0xD05, 0xD46, 0xD80)}  # Cortex-A53, A35, A55, A510, A520

Fields = dict[str, str]


def _text(path: Path) -> str:
    return path.read_text(errors="replace").strip() if path.is_file() else ""


def cpu_folder(number: int, root: Path = ROOT) -> Path:
    return root / f"sys/devices/system/cpu/cpu{number}"


def _cores(root: Path) -> dict[int, Fields]:
    cores: dict[int, Fields] = {0: {}}
    number = 0
    for name, value in re.findall(r"^(\w[\w ]*?)[ \t]*:[ \t]*(.*)", _text(root / "proc/cpuinfo"), re.MULTILINE):
        number = int(value) if name == "processor" and value.isdecimal() else number
        cores.setdefault(number, {})[name] = value.strip()
    return {number: fields for number, fields in cores.items() if fields} or {0: {}}


def _kind(fields: Fields) -> tuple[int, int]:
    # Part numbers collide across vendors: 0xd03 is a Cortex-A53 and a Kunpeng.
    return int(fields.get("CPU implementer", "0"), 0), int(fields.get("CPU part", "0"), 0)


def fastest_core(root: Path = ROOT) -> tuple[int, Fields]:
    """Its number, and its part of /proc/cpuinfo. On a big.LITTLE chip, CPU 0 is a little core."""

    def rank(core: tuple[int, Fields]) -> tuple[bool, int]:
        return _kind(core[1]) not in _IN_ORDER, int(_text(cpu_folder(core[0], root) / "cpu_capacity") or 0)

    return max(_cores(root).items(), key=rank)


def has_several_kinds_of_core(root: Path = ROOT) -> bool:
    return len(set(map(_kind, _cores(root).values()))) > 1


def host_cpu(root: Path = ROOT) -> Cpu | None:
    implementer, part = _kind(fastest_core(root)[1])
    return next((cpu for cpu in CPUS if cpu.implementer == implementer and part in cpu.parts), None)


def host_cpu_features(root: Path = ROOT) -> frozenset[str]:
    fields = fastest_core(root)[1]
    return frozenset(fields.get("Features", fields.get("flags", "")).split())


def default_sve_bytes(root: Path = ROOT) -> int:
    """The length of vector that a new process gets. 0 without SVE."""
    return int(_text(root / "proc/sys/abi/sve_default_vector_length") or 0)


def host_cpu_name(root: Path = ROOT) -> str:
    known = host_cpu(root)
    return known.name if known else fastest_core(root)[1].get("model name") or "unknown"


def has_several_numa_nodes(root: Path = ROOT) -> bool:
    """Only nodes with CPUs of their own count. A Pi 5's kernel cuts its memory into eight that all share them."""
    return len({_text(path) for path in root.glob("sys/devices/system/node/node*/cpulist")} - {""}) > 1


def grants_huge_pages_on_request(root: Path = ROOT) -> bool:
    """Those of 2 MB. With 16K or 64K pages, Linux's usual ones have 32 or 512 MB, which few tensors fill."""
    folder = root / "sys/kernel/mm/transparent_hugepage"
    are_usual = _text(folder / "hpage_pmd_size") in ("", str(2 << 20))
    own = _text(folder / "hugepages-2048kB/enabled") or ("[inherit]" if are_usual else "[never]")
    return "[madvise]" in (_text(folder / "enabled") if "[inherit]" in own else own)
