"""Files in the shape of real boards' /proc and /sys. They follow public reports: none was copied from a board."""

PAGES = "sys/kernel/mm/transparent_hugepage"
_FEATURES = "fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm lrcpc dcpop asimddp"


def _cores(*clusters, implementer="0x41", features=_FEATURES):
    """A cluster is a count, a part, a capacity, a clock in kHz, and the size of its L2 cache."""
    files, cpuinfo = {}, []
    for number, (part, capacity, clock, cache) in enumerate(rest for count, *rest in clusters for _ in range(count)):
        cpuinfo.append(
            f"processor\t: {number}\nBogoMIPS\t: 48.00\nFeatures\t: {features}\nCPU implementer\t: {implementer}\n"
            f"CPU architecture: 8\nCPU variant\t: 0x2\nCPU part\t: {part}\nCPU revision\t: 0\n"
        )
        own = {"cpu_capacity": capacity, "cpufreq/cpuinfo_max_freq": clock, "topology/thread_siblings_list": number}
        own |= {"cache/index2/level": 2, "cache/index2/type": "Unified", "cache/index2/size": cache}
        own |= {"regs/identification/midr_el1": f"0x00000000{implementer[2:]}2f{part[2:]}0"}
        files |= {f"sys/devices/system/cpu/cpu{number}/{name}": value for name, value in own.items()}
    return files | {"proc/cpuinfo": "\n".join(cpuinfo)}


def _nodes(*cpu_lists):
    return {f"sys/devices/system/node/node{number}/cpulist": cpus for number, cpus in enumerate(cpu_lists)}


def _huge_pages(megabytes, of_2_mb=None):
    files = {f"{PAGES}/enabled": "always [madvise] never", f"{PAGES}/hpage_pmd_size": megabytes << 20}
    return files | ({f"{PAGES}/hugepages-2048kB/enabled": of_2_mb} if of_2_mb else {})


_PI5 = _cores((4, "0xd0b", 1024, 2400000, "512K")) | _nodes(*["0-3"] * 8)
_KUNPENG = _cores((8, "0xd01", 1024, 2600000, "512K"), implementer="0x48")
_A64FX = _cores((4, "0x001", 1024, 2000000, "8192K"), implementer="0x46", features="fp asimd fphp asimdhp sve")
_SVE_BYTES = "proc/sys/abi/sve_default_vector_length"
MACHINES = {
    "rk3588": _cores((4, "0xd05", 414, 1800000, "128K"), (4, "0xd0b", 1024, 2256000, "512K"))
    | _huge_pages(2, "always [inherit] madvise never"),
    "rk3399 whose firmware gives no capacities": _cores(
        (4, "0xd03", 1024, 1416000, "256K"), (2, "0xd08", 1024, 1800000, "1024K")
    ),
    "pi5": _PI5 | _huge_pages(32, "always inherit madvise [never]"),
    "pi5 with 2 MB pages turned on": _PI5 | _huge_pages(32, "always inherit [madvise] never"),
    "kunpeng920 with 64K pages": _KUNPENG | _nodes("0-3", "4-7") | _huge_pages(512),
    "kunpeng920 with a node of memory alone": _KUNPENG | _nodes("0-7", "") | _huge_pages(2),
    "a64fx": _A64FX | {_SVE_BYTES: 64},
    "a64fx set to 256 bits": _A64FX | {_SVE_BYTES: 32},
}


def write_machine(name, root):
    for path, content in MACHINES[name].items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(f"{content}\n")
    return root
