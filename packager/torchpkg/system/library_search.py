"""Where libraries are found on this machine, and which ones a file loads only when it runs."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from torchpkg.system.arch import Arch
from torchpkg.system.elf import Elf

_LIBRARY_NAME = re.compile(rb"lib[\w+.-]{1,100}\.so[.0-9]{0,20}(?=\0)")
_SHARED_FOLDER = re.compile(r"(.*/usr|)/lib(64)?|.*/[\w]+-linux-gnu(/lib)?")


def system_folders(arch: Arch) -> list[Path]:
    triplet = f"{arch.machine}-linux-gnu"
    from_environment = [Path(p).absolute() for p in os.environ.get("LD_LIBRARY_PATH", "").split(":") if p]
    usual = ["/usr/local/lib", f"/usr/lib/{triplet}", f"/usr/{triplet}/lib", "/usr/lib64", "/usr/lib"]
    listed = (line.strip() for path in sorted(Path("/etc/ld.so.conf.d").glob("*.conf")) for line in _lines(path))
    configured = [line for line in listed if line.startswith("/")]
    return list(dict.fromkeys([*from_environment, *map(Path, usual + configured)]))


def _lines(path: Path) -> list[str]:
    return os.fsdecode(path.read_bytes()).splitlines() if path.is_file() else []


def names_loaded_late(elf: Elf) -> list[str]:
    """The libraries that a file names, if it calls dlopen. A name that it puts together cannot be seen."""
    if "dlopen" not in elf.import_names:
        return []
    names = {name.decode() for name in _LIBRARY_NAME.findall(elf.path.read_bytes())}
    return sorted(names - {elf.soname, elf.path.name, *elf.needed})


def private_folders(folders: Iterable[Path]) -> list[Path]:
    """Without a distribution's, where such a name is mostly that of something optional, like a GPU's driver."""
    return [folder for folder in folders if not _SHARED_FOLDER.fullmatch(os.path.normpath(folder))]
