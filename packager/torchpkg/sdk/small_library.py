"""Links the few lines that torchpkg puts between libtorch and other libraries."""

from pathlib import Path

from torchpkg.sdk.runner_build import link_flags
from torchpkg.system.toolchain import Toolchain


def link_small_library(path: Path, toolchain: Toolchain, *arguments: str | Path) -> None:
    """It needs no C or C++ runtime, and finds other libraries beside itself."""
    options = ["-O2", "-fPIC", "-shared", "-nostdlib", f"-Wl,-soname,{path.name}", *link_flags(toolchain)]
    toolchain.compile(*options, "-Wl,--disable-new-dtags,-rpath,$ORIGIN", *arguments, "-o", path.name, cwd=path.parent)
