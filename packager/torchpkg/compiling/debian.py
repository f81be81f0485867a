"""Debian 13's source package of PyTorch, and a private root with the libraries that it is built on."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from torchpkg.compiling.compilers import TRIPLET
from torchpkg.errors import TorchpkgError
from torchpkg.sdk.components import Component
from torchpkg.system import emulator, process
from torchpkg.system.apt import PrivateApt
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cache import cache_folder, locked, scratch
from torchpkg.system.files import list_files, replace_folder, sha256
from torchpkg.system.progress import step
from torchpkg.system.seal import is_intact, seal

GLIBC_FLOOR = "2.38"

_RELEASE = "trixie"
# Their code ends up inside libtorch, so their notices go with it.
_HEADER_ONLY = (
    *("libeigen3-dev", "libflatbuffers-dev", "libfp16-dev", "libfxdiv-dev", "libideep-dev", "libpsimd-dev"),
    *("nlohmann-json3-dev", "libfmt-dev"),
)
_PACKAGES = (
    *("libc6-dev", "libstdc++-14-dev", "libomp-19-dev", "libopenblas-openmp-dev", "libcpuinfo-dev"),
    *("libcpp-httplib-dev", "libdnnl-dev", "libonnx-dev", "libprotobuf-dev", "libpthreadpool-dev", "libsleef-dev"),
    *("flatbuffers-compiler", "pybind11-dev", *_HEADER_ONLY),
)
# What package scripts and a merged /usr would have made, and what only Debian's own Clang finds.
_LINKS = {
    "lib": "usr/lib",
    # Clang names libstdc++'s headers by lib/gcc/../../include. Ninja shortens that as text, and if it then
    # finds no such file, compiles everything again on each resume.
    "include": "usr/include",
    f"usr/lib/{TRIPLET}/libopenblas.so": "openblas-openmp/libopenblas.so",
    f"usr/lib/{TRIPLET}/libopenblas.so.0": "openblas-openmp/libopenblas.so.0",
    f"usr/lib/{TRIPLET}/libomp.so": "../llvm-19/lib/libomp.so",
    "usr/include/omp.h": "../lib/llvm-19/lib/clang/19/include/omp.h",
}
_LICENSES = {
    "cpuinfo": "BSD-2-Clause",
    "fmtlib": "MIT",
    "onednn": "Apache-2.0",
    "onnx": "Apache-2.0",
    "openblas": "BSD-3-Clause",
    "protobuf": "BSD-3-Clause",
    "pthreadpool": "BSD-2-Clause",
    "sleef": "BSL-1.0",
    "zlib": "Zlib",
}


class Package(msgspec.Struct, frozen=True):
    name: str
    project: str
    version: str
    sha256: str
    libraries: tuple[str, ...] = ()


@dataclass(frozen=True)
class Debian:
    folder: Path

    @property
    def source(self) -> Path:
        return self.folder / "source"

    @property
    def sysroot(self) -> Path:
        return self.folder / "sysroot"

    @property
    def libraries(self) -> Path:
        return self.sysroot / "usr/lib" / TRIPLET

    @property
    def packages(self) -> dict[str, Package]:
        listed = msgspec.json.decode((self.folder / "packages.json").read_bytes(), type=list[Package])
        return {package.name: package for package in listed}

    def notices(self) -> dict[str, Path]:
        found = {f"debian/{name}": self._copyright(name) for name in _HEADER_ONLY}
        return found | {"debian/pytorch": self.source / "debian/copyright"}

    def owners(self) -> dict[Path, Component]:
        """Whose each library of the root is."""
        return {
            (self.sysroot / library).resolve(): Component(
                name=package.project,
                version=package.version,
                source=f"Debian 13's {package.name}",
                sha256=package.sha256,
                license=_LICENSES.get(package.project, "LicenseRef-Debian-copyright-file"),
                license_files=(("copyright", self._copyright(package.name)), *self._common_licenses(package.project)),
            )
            for package in self.packages.values()
            for library in package.libraries
        }

    def _copyright(self, package: str) -> Path:
        return self.sysroot / "usr/share/doc" / package / "copyright"

    def _common_licenses(self, project: str) -> list[tuple[str, Path]]:
        """Debian's copyright files only point to this text, which its users have and an SDK's may not."""
        apache = self.sysroot / "usr/share/common-licenses/Apache-2.0"
        return [("Apache-2.0", apache)] if _LICENSES.get(project) == "Apache-2.0" else []


def cached_debian() -> Debian:
    return Debian(cache_folder() / "debian" / f"{_RELEASE}-{Arch.ARM64}")


def fetch_debian(*, offline: bool) -> Debian:
    debian = cached_debian()
    with locked(debian.folder.name):
        if is_intact(debian.folder):
            return debian
        if offline:
            raise TorchpkgError(
                f"--offline: Debian's PyTorch is not whole in the cache {cache_folder()}.",
                "Run the same command once with a network, or copy that machine's cache here.",
            )
        with step("Fetching Debian 13's PyTorch source and its arm64 libraries"), scratch() as folder:
            new = Debian(folder / "debian")
            _unpack(PrivateApt(folder / "apt", _RELEASE, Arch.ARM64), new)
            _complete_root(new.sysroot)
            _prepare_source(new)
            seal(new.folder)
            debian.folder.parent.mkdir(exist_ok=True)
            replace_folder(new.folder, debian.folder)
    return debian


def _unpack(apt: PrivateApt, debian: Debian) -> None:
    debian.sysroot.mkdir(parents=True)
    description = apt.source("pytorch")

    def unpack_source() -> Package:
        process.run(["dpkg-source", "--no-copy", "--extract", description, debian.source])
        return Package("pytorch", "pytorch", description.stem.partition("_")[2], sha256(description))

    def unpack_binary(deb: Path) -> Package:
        name, version, project = process.run(
            ["dpkg-deb", "--show", "--showformat=${Package} ${Version} ${source:Package}", deb]
        ).stdout.split()
        files = process.run(["dpkg-deb", "--vextract", deb, debian.sysroot]).stdout.splitlines()
        libraries = tuple(file for file in files if re.search(r"^\./usr/lib/.*\.so(\.[0-9]+)+$", file))
        return Package(name, project, version, sha256(deb), libraries)

    tasks: list[Callable[[], Package]] = [unpack_source]
    tasks += [partial(unpack_binary, deb) for deb in apt.download(_PACKAGES)]
    packages = process.in_parallel(tasks, process.usable_cores())
    (debian.folder / "packages.json").write_bytes(msgspec.json.encode(packages))
    # For the licence texts alone: its links would collide with ours.
    base = next(deb for deb in apt.download(["base-files"]) if deb.name.startswith("base-files_"))
    process.run(["dpkg-deb", "--extract", base, base.with_suffix("")])
    (base.with_suffix("") / "usr/share/common-licenses").rename(debian.sysroot / "usr/share/common-licenses")


def _complete_root(root: Path) -> None:
    for link in (root / name for name in list_files(root)):
        if link.is_symlink() and (target := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent))
    for name, destination in _LINKS.items():
        (root / name).symlink_to(destination)


def _prepare_source(debian: Debian) -> None:
    # Debian's patches name /usr, which would be the host's.
    for path in (debian.source / "cmake/Dependencies.cmake", debian.source / "cmake/Modules/FindMKLDNN.cmake"):
        path.write_bytes(path.read_bytes().replace(b'"/usr', b'"${CMAKE_SYSROOT}/usr'))
    # The checked-in header refuses any FlatBuffers but the one that generated it.
    emulate = [] if host_arch() is Arch.ARM64 else [emulator.get_qemu(Arch.ARM64, "max", offline=False).path]
    loader: list[str | Path] = [debian.libraries / Arch.ARM64.loader, "--library-path", debian.libraries]
    flatc: list[str | Path] = [debian.sysroot / "usr/bin/flatc", "--cpp", "--gen-mutable", "--scoped-enums"]
    process.run([*emulate, *loader, *flatc, "mobile_bytecode.fbs"], cwd=debian.source / "torch/csrc/jit/serialization")
