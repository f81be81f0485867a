"""The manifest: what an SDK or a bundle is, where it came from, and the hash of each file."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from torchpkg.errors import InputError
from torchpkg.system.arch import Arch
from torchpkg.system.cpus import VectorUnit
from torchpkg.system.stored_format import with_checked_format
from torchpkg.system.toolchain import ToolchainKind

FORMAT = 1
# Raise it whenever the Python side relies on something new in the runner: an option, a key of a report, a message.
RUNNER_VERSION = 3
MANIFEST_PATH = "share/torchpkg/manifest.json"
MAX_BYTES = 64 << 20

# These reach file names, CMake files and Conan references, so they hold no punctuation of those.
_Version = Annotated[str, msgspec.Meta(pattern=r"^[0-9]+(\.[0-9]+)+\Z")]
_Word = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_=.-]*\Z")]


class Input(msgspec.Struct, frozen=True, kw_only=True):
    """One piece of software in the SDK."""

    name: str
    version: str | None
    source: str
    sha256: str | None
    license: str
    redistributable: bool
    license_files: tuple[str, ...]
    files: tuple[str, ...]  # its programs and libraries


class Compiled(msgspec.Struct, frozen=True, kw_only=True):
    """How libtorch itself was compiled."""

    source: _Word  # debian, git, folder or archive
    compiler: str
    cpu: _Word | None
    cpu_flags: tuple[str, ...]
    cpu_features: tuple[str, ...]  # what the code needs beyond ARMv8.0, as /proc/cpuinfo names it
    switches: dict[str, bool]
    defines: str | None = None  # a hash of the -D options, whose values can be paths
    acl: str | None = None  # a hash of the libraries of --acl


class Backend(msgspec.Struct, frozen=True, kw_only=True):
    """A device that was added to the SDK. Its files are among the SDK's."""

    name: Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9_]*\Z")]
    library: str


class TrimmedTo(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    sha256: str


class Trimmed(msgspec.Struct, frozen=True, kw_only=True):
    """What a bundle's libtorch was trimmed to."""

    models: tuple[TrimmedTo, ...]
    keep: tuple[str, ...]
    operators: tuple[str, ...]  # of PyTorch's generated ones, those that have a kernel left
    without: tuple[str, ...]  # whole parts, such as autograd
    libraries: tuple[str, ...]  # that were linked again


class Bundled(msgspec.Struct, frozen=True, kw_only=True):
    """What a bundle has beside its part of an SDK."""

    programs: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    own_files: tuple[str, ...]  # the programs and libraries that are not the SDK's
    excluded: tuple[str, ...]  # libraries that are left to the target
    trimmed: Trimmed | None = None

    def name(self, arch: Arch) -> str:
        return f"{Path(self.programs[0]).name}-{arch}"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    torchpkg_version: str
    runner: int = 0  # the RUNNER_VERSION that it was built or upgraded with; 0 is from before there was one
    torch_version: _Version
    arch: Arch
    origin: _Word
    blas: _Word
    blas_variant: _Word | None
    blas_symbols: dict[str, tuple[str, ...]]  # a library in lib/ -> the routines that it serves
    blas_fallback_symbols: tuple[str, ...]  # those that the provider lacks and OpenBLAS serves
    vector_unit: VectorUnit | None  # what the BLAS needs beyond the architecture's baseline
    target_cpu: _Word | None
    mkldnn: bool
    cxx11_abi: bool
    cxx_standard: int
    compile_definitions: tuple[_Word, ...]
    glibc_floor: _Version
    libstdcxx_floor: _Version
    cpu_floor: tuple[_Word, ...] = ()  # read it through `cpu_features`
    toolchain: ToolchainKind
    compiler: str
    compiled: Compiled | None = None
    backends: tuple[Backend, ...] = ()
    bundle: Bundled | None = None
    inputs: tuple[Input, ...]
    files: dict[str, str]

    @property
    def kind(self) -> str:
        return "bundle" if self.bundle else "SDK"

    @property
    def cpu_features(self) -> tuple[str, ...]:
        """What it needs beyond ARMv8.0, as /proc/cpuinfo names it. An older manifest tells only in other keys."""
        of_blas = {"sve": ("sve",), "sve512": ("sve",), "sme": ("sve", "sme")}.get(self.vector_unit or "", ())
        return tuple(dict.fromkeys((*self.cpu_floor, *(self.compiled.cpu_features if self.compiled else ()), *of_blas)))

    @property
    def own_files(self) -> tuple[str, ...]:
        return self.bundle.own_files if self.bundle else ()

    def as_json(self) -> dict[str, Any]:
        document: dict[str, Any] = msgspec.json.decode(self.encode())
        return document

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def read_manifest(path: Path) -> Manifest:
    rebuild = "Restore it from a copy of the SDK, or make the SDK again with `torchpkg build`."
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MiB.", rebuild)
    try:
        document = msgspec.json.decode(path.read_text(encoding="utf-8-sig"))
        return msgspec.convert(with_checked_format(document, path, FORMAT), Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}.", rebuild) from error
