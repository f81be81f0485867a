"""What each target distribution's C and C++ runtimes offer."""

import re
from dataclasses import dataclass

Version = tuple[int, ...]


def parse_version(text: str) -> Version:
    return tuple(int(number) for number in re.findall(r"\d+", text))


def format_version(version: Version) -> str:
    return ".".join(map(str, version))


@dataclass(frozen=True)
class Distro:
    glibc: str
    gcc: int  # the release that its libstdc++ and libgcc come from
    has_large_pages: bool = False  # 64K, on ARM64

    @property
    def newest_versions(self) -> dict[str, Version]:
        glibcxx, cxxabi = _LIBSTDCXX[self.gcc]
        return {"GLIBC": parse_version(self.glibc), "GLIBCXX": glibcxx, "CXXABI": cxxabi, "GCC": (self.gcc, 0, 0)}


# From the ABI chapter of the libstdc++ manual.
_LIBSTDCXX = {
    7: ((3, 4, 24), (1, 3, 11)),
    10: ((3, 4, 28), (1, 3, 12)),
    11: ((3, 4, 29), (1, 3, 13)),
    12: ((3, 4, 30), (1, 3, 13)),
    14: ((3, 4, 33), (1, 3, 15)),
}

# For each CXXABI_1.3.N, the GLIBCXX_3.4.M that first came with it.
_GLIBCXX_WITH_CXXABI = {5: 15, 6: 17, 7: 18, 8: 20, 9: 21, 10: 22, 11: 23, 12: 26, 13: 29, 14: 31, 15: 33}


def glibcxx_with(cxxabi: Version) -> Version:
    minor = cxxabi[2] if len(cxxabi) > 2 else 0
    return max(((3, 4, m) for n, m in _GLIBCXX_WITH_CXXABI.items() if n <= minor), default=(3, 4))


DISTROS = {
    "openeuler-20.03": Distro("2.28", 7, has_large_pages=True),
    "openeuler-22.03": Distro("2.34", 10),
    "openeuler-24.03": Distro("2.38", 12),
    "kylin-v10": Distro("2.28", 7, has_large_pages=True),
    "ubuntu-20.04": Distro("2.31", 10),
    "ubuntu-22.04": Distro("2.35", 12),
    "ubuntu-24.04": Distro("2.39", 14),
    "debian-11": Distro("2.31", 10),
    "debian-12": Distro("2.36", 12),
    "debian-13": Distro("2.41", 14),
    "amazonlinux-2023": Distro("2.34", 11),
}
OLDEST_DISTRO = DISTROS["kylin-v10"]
