"""A Debian release's own arm64 libraries, as a root that programs run on under QEMU."""

import os
from pathlib import Path

from support.commands import require, run, unavailable
from torchpkg.system.apt import PrivateApt
from torchpkg.system.arch import Arch
from torchpkg.system.emulator import get_qemu


def unpack(release, packages, root, wanted=lambda name: True):
    require("apt-get")
    if "ID=debian" not in Path("/etc/os-release").read_text():
        unavailable("arm64 packages are taken from Debian's archive")
    for package in PrivateApt(root.with_name(f"{root.name}-apt"), release, Arch.ARM64).download(packages):
        if wanted(package.name):
            run("dpkg", "-x", package, root)
    for link in [path for path in root.rglob("*") if path.is_symlink() and path.readlink().is_absolute()]:
        target = root / link.readlink().relative_to("/")
        link.unlink()
        link.symlink_to(os.path.relpath(target, link.parent))
    return root


def run_on(root, *command, cpu="cortex-a72", **options):
    """With an empty environment, and nothing but that root's libraries around the program."""
    qemu = get_qemu(Arch.ARM64, cpu, offline=False).path
    return run("env", "-i", qemu, "-cpu", cpu, "-L", root, *command, **options)
