"""A raw tree from a PyTorch wheel, or from an installed `torch` folder."""

import re
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from torchpkg.errors import InputError
from torchpkg.origins.download import CPU_WHEEL_ADVICE, DAMAGED_ARCHIVE
from torchpkg.origins.installed import DESCRIBING_FILES, read_installed
from torchpkg.sdk.official import INSTALLED_FOLDER
from torchpkg.sdk.raw_tree import RawTree
from torchpkg.system.arch import Arch
from torchpkg.system.elf import read_elf
from torchpkg.system.files import digest_of, hash_files, list_files, sha256
from torchpkg.system.screening import is_stray

MAX_MEMBERS = 200_000
MAX_UNPACKED_BYTES = 8 << 30

_LIBRARIES = [f"torch/lib/lib{name}.so" for name in ("torch_cpu", "torch", "c10")]
_REQUIRED = [*_LIBRARIES, *(f"torch/{name}" for name in DESCRIBING_FILES)]
_WANTED = re.compile(
    r"torch/(include|share/cmake)/.+"
    r"|torch(/lib|\.libs)/(?!libtorch_python|libnv|libcu|lib\w*_(cuda|nv))[^/]+\.so[^/]*"
    r"|torch-[^/]+\.dist-info/(licenses/.+|LICENSE|NOTICE)"
)
_BLAS = re.compile(r"torch\.libs/lib(openblas|gfortran|gomp)[^/]*")
_GPU_LIBRARY = re.compile(r"torch/lib/libtorch_(hip|xpu)\.so")

Members = dict[str, Callable[[Path], object]]  # a name in the wheel -> writes that file to a path


def unpack(wheel: Path, arch: Arch, folder: Path) -> RawTree:
    with _members(wheel) as members:
        _check_contents(wheel, members)
        has_cuda = "torch/lib/libtorch_cuda.so" in members
        for name in filter(_WANTED.fullmatch, members):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            members[name](folder / name)
    _check_libraries(wheel, arch, folder)
    return read_installed(
        folder / "torch",
        str(wheel),
        origin="wheel",
        source=INSTALLED_FOLDER if wheel.is_dir() else wheel.name,
        sha256=digest_of(hash_files(folder)) if wheel.is_dir() else sha256(wheel),
        arch=arch,
        library_folders=(folder / "torch/lib", folder / "torch.libs"),
        licenses=_licenses(folder),
        has_cuda=has_cuda,
    )


def unpack_blas(wheel: Path, folder: Path) -> None:
    """Only OpenBLAS, and the libraries that it needs."""
    folder.mkdir()
    with _members(wheel) as members:
        for name in filter(_BLAS.fullmatch, members):
            members[name](folder / PurePosixPath(name).name)


def unpack_whole(wheel: Path, folder: Path) -> None:
    with _members(wheel) as members:
        for name, write in members.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write(folder / name)


def _licenses(folder: Path) -> dict[str, Path]:
    return {
        name.removeprefix("licenses/"): info / name
        for info in sorted(folder.glob("torch-*.dist-info"))
        for name in list_files(info)
    }


@contextmanager
def _members(wheel: Path) -> Iterator[Members]:
    if wheel.is_dir():
        yield _installed_members(wheel)
        return
    try:
        with zipfile.ZipFile(wheel) as archive:
            yield _archive_members(wheel, archive)
    except DAMAGED_ARCHIVE as error:
        raise InputError(
            f"{wheel} is damaged or is not a wheel: {error}.", "Delete it and download it again."
        ) from error


def _archive_members(wheel: Path, archive: zipfile.ZipFile) -> Members:
    entries = archive.infolist()
    if len(entries) > MAX_MEMBERS or sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{wheel} holds more than {MAX_MEMBERS:,} files or {MAX_UNPACKED_BYTES >> 30} GiB.", CPU_WHEEL_ADVICE
        )
    for entry in entries:
        name = PurePosixPath(entry.filename)
        if name.is_absolute() or ".." in name.parts:
            raise InputError(
                f"{wheel} has a member that climbs out of its folder: {entry.filename!r}.",
                "Do not trust this file: download the wheel again from PyTorch.",
            )

    def writer(entry: zipfile.ZipInfo) -> Callable[[Path], None]:
        def write(path: Path) -> None:
            with archive.open(entry) as source, path.open("wb") as destination:
                shutil.copyfileobj(source, destination, 1 << 20)

        return write

    return {entry.filename: writer(entry) for entry in entries if not entry.filename.endswith("/")}


def _installed_members(given: Path) -> Members:
    torch = given / "torch" if (given / "torch/lib").is_dir() else given.resolve()
    folders = {f"torch/{name}": torch / name for name in ("lib", "include", "share/cmake")}
    folders |= {p.name: p for p in (torch.parent / "torch.libs", *torch.parent.glob("torch-*.dist-info"))}

    def copier(source: Path) -> Callable[[Path], object]:
        return lambda path: shutil.copyfile(source, path)

    return {
        f"{prefix}/{name}": copier(folder / name)
        for prefix, folder in folders.items()
        for name in list_files(folder)
        if (folder / name).is_file() and not is_stray(name)
    }


def _check_contents(wheel: Path, members: Members) -> None:
    for name in members:
        if gpu := _GPU_LIBRARY.fullmatch(name):
            raise InputError(f"{wheel} is a {gpu[1].upper()} build: it has {name}.", CPU_WHEEL_ADVICE)
    for name in _REQUIRED:
        if name not in members:
            raise InputError(
                f"{wheel} is not PyTorch for Linux: it has no {name}.",
                "Give --wheel a torch-*.whl file for Linux, or the `torch` folder in site-packages.",
            )
    if not any(".dist-info/" in name and _WANTED.fullmatch(name) for name in members):
        raise InputError(
            f"{wheel} comes without PyTorch's licence, which the SDK must carry.",
            "Keep the torch-*.dist-info folder beside the `torch` folder, or pass the wheel file.",
        )


def _check_libraries(wheel: Path, arch: Arch, folder: Path) -> None:
    for name in _LIBRARIES:
        try:
            elf = read_elf(folder / name)
        except InputError as error:
            raise InputError(f"{name} in {wheel} is damaged.", "Download the wheel again.") from error
        if elf.arch is not arch:
            other = f", or pass --arch {elf.arch}" if elf.arch else ""
            raise InputError(
                f"{wheel} is for {elf.arch_name}, but the SDK is for {arch}.",
                f"Use a wheel whose name ends in {arch.machine}.whl{other}.",
            )
