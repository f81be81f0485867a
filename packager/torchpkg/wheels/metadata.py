"""A wheel's version, tags and licences."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from packaging.version import Version

from torchpkg.errors import InputError
from torchpkg.sdk.components import LICENSES_FOLDER
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.identity import identity_of
from torchpkg.sdk.manifest import Manifest
from torchpkg.system.distros import parse_version
from torchpkg.wheels.libraries import libraries_of

# A manylinux tag names only glibc. For each, the newest GLIBCXX_3.4.N that auditwheel's policy lets it stand for.
_GLIBCXX_OF_GLIBC = {17: 19, 24: 22, 27: 24, 31: 28, 34: 29, 35: 30, 39: 33}


def version_of(manifest: Manifest) -> str:
    """Such as 2.5.1+torchpkg.kml.neon.gcc, which meets torchvision's torch==2.5.1."""
    identity = replace(identity_of(manifest), backends=())
    words = " ".join(filter(None, ["torchpkg", identity.blas, identity.blas_variant, identity.label]))
    return str(Version(f"{manifest.torch_version}+{'.'.join(re.findall('[A-Za-z0-9]+', words))}"))


def platform_tags(glibc_floor: str, libstdcxx_floor: str) -> list[str]:
    glibcxx = (*parse_version(libstdcxx_floor), 0)[2]
    with_libstdcxx = next((glibc for glibc, newest in _GLIBCXX_OF_GLIBC.items() if newest >= glibcxx), None)
    if with_libstdcxx is None:
        return ["linux_aarch64"]  # which promises nothing
    minor = max(parse_version(glibc_floor)[1], with_libstdcxx)
    # pip before 20.3, as Kylin V10 has, knows only the older name.
    return [f"manylinux_2_{minor}_aarch64", *(["manylinux2014_aarch64"] if minor == 17 else [])]


def write_metadata(sdk: Sdk, tree: Path, python: str, platforms: list[str]) -> None:
    version, abi = version_of(sdk.manifest), f"cp{python.replace('.', '')}"
    found = list(tree.glob("torch-*.dist-info"))
    if len(found) != 1:
        raise InputError("The wheel has no single torch-*.dist-info folder.", "Download it again.")
    info = found[0].rename(tree / f"torch-{version}.dist-info")
    _replace_line(info / "METADATA", "Version: ", version)
    _replace_line(tree / "torch/version.py", "__version__ = ", repr(version))
    lines = ["Wheel-Version: 1.0", "Generator: torchpkg", "Root-Is-Purelib: false"]
    lines += [f"Tag: {abi}-{abi}-{platform}" for platform in platforms]
    (info / "WHEEL").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    for name in license_files_of(sdk):
        copy = info / "licenses/torchpkg" / Path(name).relative_to(LICENSES_FOLDER)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sdk.path / name, copy)


def license_files_of(sdk: Sdk) -> list[str]:
    """Those for the libraries that the wheel gets. It has PyTorch's already."""
    taken = set(libraries_of(sdk))
    inputs = (each for each in sdk.manifest.inputs if each.name != "pytorch" and taken.intersection(each.files))
    return [name for each in inputs for name in each.license_files]


def _replace_line(path: Path, start: str, rest: str) -> None:
    text, count = re.subn(
        f"^{start}.*".encode(), (start + rest).encode(), path.read_bytes(), count=1, flags=re.MULTILINE
    )
    if count == 0:
        raise InputError(f"The wheel has an unfamiliar {path.name}.", "Use an official wheel.")
    path.write_bytes(text)
