"""Whether a board can run an SDK, judged before any of it is sent."""

import re

from torchpkg.errors import InputError
from torchpkg.remote.session import SshSession
from torchpkg.sdk.folder import Sdk
from torchpkg.system.arch import Arch
from torchpkg.system.distros import parse_version
from torchpkg.system.machine import host_cpu_features, host_cpu_name

_PORTABLE = "The SDK from a plain `torchpkg build` runs on glibc 2.17 and on every ARMv8.0 CPU."


def arch_of(session: SshSession) -> Arch:
    if "32-bit" in session.facts and session.facts["machine"] in [f"Linux {arch.machine}" for arch in Arch]:
        raise InputError(
            f"{session.host} has a 32-bit system under its 64-bit kernel.",
            "An SDK needs 64-bit Linux. On a Raspberry Pi, install the 64-bit Raspberry Pi OS.",
            "wrong_cpu",
        )
    for arch in Arch:
        if session.facts["machine"] == f"Linux {arch.machine}":
            return arch
    raise InputError(f"{session.host} is {session.facts['machine']}.", "An SDK needs 64-bit Linux.", "wrong_cpu")


def glibc_of(session: SshSession) -> str:
    found = re.search(r"(?:glibc|release version) ([0-9]+\.[0-9]+)", session.facts["glibc"])
    if found is None:
        raise InputError(
            f"No glibc was found on {session.host}.", "libtorch needs it: musl, as in Alpine, will not do."
        )
    return found[1]


def require_fit(session: SshSession, sdk: Sdk) -> None:
    manifest, root = sdk.manifest, session.system
    if (arch := arch_of(session)) is not manifest.arch:
        raise InputError(
            f"{session.host} is {arch}, and {sdk.path} is for {manifest.arch}.",
            f"Name an SDK for {arch}, or another machine.",
            "wrong_cpu",
        )
    if lacking := [name for name in manifest.cpu_features if name not in host_cpu_features(root)]:
        raise InputError(
            f"The CPU of {session.host} ({host_cpu_name(root)}) lacks {', '.join(lacking)}, which {sdk.path} needs.",
            _PORTABLE,
            "wrong_cpu",
        )
    if parse_version(glibc := glibc_of(session)) < parse_version(manifest.glibc_floor):
        raise InputError(f"{session.host} has glibc {glibc}, and {sdk.path} needs {manifest.glibc_floor}.", _PORTABLE)
