"""Whether a board can run an SDK, judged before any of it is sent."""

import re

from torchpkg.errors import InputError
from torchpkg.remote.visit import Visit
from torchpkg.sdk.folder import Sdk
from torchpkg.system.arch import Arch
from torchpkg.system.cpus import host_cpu_features, host_cpu_name
from torchpkg.system.distros import parse_version

_PORTABLE = "The SDK from a plain `torchpkg build` runs on glibc 2.17 and on every ARMv8.0 CPU."


def arch_of(visit: Visit) -> Arch:
    for arch in Arch:
        if visit.facts["machine"] == f"Linux {arch.machine}":
            return arch
    raise InputError(f"{visit.host} is {visit.facts['machine']}.", "An SDK needs 64-bit Linux.", "wrong_cpu")


def glibc_of(visit: Visit) -> str:
    found = re.search(r"(?:glibc|release version) ([0-9]+\.[0-9]+)", visit.facts["glibc"])
    if found is None:
        raise InputError(f"No glibc was found on {visit.host}.", "libtorch needs it: musl, as in Alpine, will not do.")
    return found[1]


def require_fit(visit: Visit, sdk: Sdk) -> None:
    manifest, cpuinfo = sdk.manifest, visit.system / "proc/cpuinfo"
    if (arch := arch_of(visit)) is not manifest.arch:
        raise InputError(
            f"{visit.host} is {arch}, and {sdk.path} is for {manifest.arch}.",
            f"Name an SDK for {arch}, or another machine.",
            "wrong_cpu",
        )
    if lacking := [name for name in manifest.cpu_features if name not in host_cpu_features(cpuinfo)]:
        raise InputError(
            f"The CPU of {visit.host} ({host_cpu_name(cpuinfo)}) lacks {', '.join(lacking)}, which {sdk.path} needs.",
            _PORTABLE,
            "wrong_cpu",
        )
    if parse_version(glibc := glibc_of(visit)) < parse_version(manifest.glibc_floor):
        raise InputError(f"{visit.host} has glibc {glibc}, and {sdk.path} needs {manifest.glibc_floor}.", _PORTABLE)
