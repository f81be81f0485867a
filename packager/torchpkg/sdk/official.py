"""Tells PyTorch's own releases from other builds of the same version."""

import re

from torchpkg.system.arch import Arch

UPSTREAM = "https://github.com/pytorch/pytorch.git"
INSTALLED_FOLDER = "an installed torch folder"

# How the SHA-256 of each aarch64 CPU wheel on PyPI begins. A release has one for each Python.
_ARM_WHEELS = {
    "2.5.0": "38c21ff1bd39 15fbc95e38d3 9f3df8138a11 bc52d603d87f",
    "2.5.1": "7974e3dce28b 34bfa1a852e5 340ce0432cad 3f4b7f10a247",
    "2.6.0": "bb2c6c3e6504 c4f103a49830 ccbd0320411f b789069020c5 a0d5e1b9874c",
    "2.7.0": "e362efaa5b30 c9afea41b11e 2b7813e90475 36a6368c7ace 2a885fc25afe 868ccdc11798",
    "2.7.1": "e0d81e9a1276 a103b5d782af 236f501f2e38 27ea1e518df4 e08d7e6f21a6 03563603d931",
    "2.8.0": "da6afa31c13b 0be92c08b440 220a06fd7af8 e2fab4153768 83c13411a26f 2b2f96814e03",
    "2.9.0": "030bbfe36737 c596708b5105 e5f7af1dc4c0 64693568f5dc c30a17fc83ee c08fb654d783 dfb5b8cd310b",
    "2.9.1": "1cc208435f6c 62b3fd888277 da5f6f4d7f49 30a3e170a848 c29455d2b910 0a2bd7699449 19d144d6b3e2",
    "2.10.0": "5276fa790a66 3282d9febd1e 5fd4117d89ff aae1b29cd68e 5c4d217b1474 716b01a176c2 233aed0659a2",
}


def is_official_wheel(name: str, sha256: str | None, version: str, arch: Arch) -> bool:
    """Where no hashes are listed, the name has to do."""
    if arch is Arch.ARM64 and version in _ARM_WHEELS:
        return (sha256 or "")[:12] in " ".join(_ARM_WHEELS.values()).split()
    released = r"torch-[0-9.]+(\+cpu[a-z0-9.]*-.+|-.+-manylinux.+)\.whl"
    return name == INSTALLED_FOLDER or bool(re.fullmatch(released, name))


def is_official_source(described: str, version: str) -> bool:
    return described.partition(" (")[0] == f"{UPSTREAM} at v{version}"
