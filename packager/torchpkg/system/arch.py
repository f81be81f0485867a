"""The two architectures, under each tool's name for them."""

import platform
import sys
from enum import Enum

from torchpkg.errors import TorchpkgError


class Arch(str, Enum):
    ARM64 = "arm64"
    X86_64 = "x86_64"

    def __str__(self) -> str:
        return self.value

    @property
    def machine(self) -> str:
        """The name used by uname, GCC, QEMU and wheel tags."""
        return "aarch64" if self is Arch.ARM64 else "x86_64"

    @property
    def conda_platform(self) -> str:
        return "linux-aarch64" if self is Arch.ARM64 else "linux-64"

    @property
    def loader(self) -> str:
        return "ld-linux-aarch64.so.1" if self is Arch.ARM64 else "ld-linux-x86-64.so.2"

    @property
    def loader_path(self) -> str:
        return f"/{'lib' if self is Arch.ARM64 else 'lib64'}/{self.loader}"

    @property
    def page_size(self) -> int:
        """The largest page that a kernel may use: Kylin V10 and openEuler 20.03 have 64K."""
        return 65536 if self is Arch.ARM64 else 4096


def host_arch() -> Arch:
    for arch in Arch:
        if platform.system() == "Linux" and platform.machine() == arch.machine:
            if sys.maxsize < 2**32:
                raise TorchpkgError(
                    "This is a 32-bit Python or system under a 64-bit kernel, and torchpkg needs a 64-bit one.",
                    "On a Raspberry Pi, install the 64-bit Raspberry Pi OS.",
                )
            return arch
    raise TorchpkgError(
        f"torchpkg runs on x86_64 and aarch64 Linux, not on {platform.system()} {platform.machine()}.",
        "Run it in a Linux container or virtual machine.",
    )
