"""What measure.py needs to call a peer on one architecture."""

import re
from dataclasses import dataclass
from pathlib import Path

from arm_model import tools

from peers.catalog import Peer
from torchpkg.system.arch import Arch
from torchpkg.system.files import sha256
from torchpkg.system.toolchain import get_toolchain

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Installation:
    python: Path
    packages: Path
    scripts: list[Path]  # measure.py, then the peer's caller
    libraries: list[Path]  # its caller takes them after the model's files

    @property
    def glibc(self) -> str:
        """The least that its wheels ask for."""
        tags = (re.findall(r"manylinux_2_(\d+)", path.read_text()) for path in self.packages.glob("*.dist-info/WHEEL"))
        return f"2.{max(min(map(int, minors), default=17) for minors in tags)}"


def installed(peer: Peer, arch: Arch) -> Installation:
    packages = tools.packages_for(arch, [peer.wheel])
    libraries = [_executorch_bridge(packages, arch)] if peer.name == "executorch" else []
    scripts = [HERE / "measure.py", HERE / f"call_{peer.name}.py"]
    return Installation(tools.python_for(arch), packages, scripts, libraries)


def _executorch_bridge(packages: Path, arch: Arch) -> Path:
    source, headers = HERE / "executorch_bridge.cpp", packages / "executorch/include"

    def build(path: Path) -> None:
        flags = ["-std=c++17", "-O2", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror"]
        flags += ["-DC10_USING_CUSTOM_GENERATED_MACROS", "-DET_EVENT_TRACER_ENABLED"]  # as the wheel was compiled
        flags += [f"-isystem{headers}", f"-isystem{headers}/executorch/runtime/core/portable_type/c10"]
        get_toolchain("pinned", arch, offline=False).compile(*flags, source, "-o", path)

    return tools.kept("executorch_bridge", [sha256(source), packages.name], build)
