"""What sets one SDK apart from another. Its default folder, its archive's name and its Conan options follow from it."""

from dataclasses import dataclass

from torchpkg.sdk.manifest import Manifest
from torchpkg.sdk.official import is_official_source, is_official_wheel
from torchpkg.system.arch import Arch
from torchpkg.system.files import digest_of
from torchpkg.system.toolchain import ToolchainKind


@dataclass(frozen=True, kw_only=True)
class Identity:
    torch_version: str
    arch: Arch
    blas: str
    blas_variant: str | None
    mkldnn: bool
    cxx11_abi: bool | None  # None: as PyTorch's wheel of that version
    toolchain: ToolchainKind
    source: str  # wheel, or as in Compiled
    cpu: str | None
    backends: tuple[str, ...] = ()
    is_stock: bool  # an official PyTorch, and if compiled then with the default compiler and options
    fingerprint: str  # of what went into libtorch and its BLAS

    @property
    def _other_abi(self) -> str | None:
        if self.cxx11_abi in (None, not self.torch_version.startswith("2.5.")):
            return None
        return "cxx11-abi" if self.cxx11_abi else "no-cxx11-abi"

    @property
    def label(self) -> str | None:
        """Whatever no Conan option of its own says."""
        is_described = self.is_stock and self.cpu != "native" and self.blas != "custom" and self.blas_variant != "own"
        words = ["debian" if self.source == "debian" else None, self.cpu, *self.backends]
        # Nothing else would tell this compile from the wheel.
        if is_described and self.source == "git" and not self.cpu and self.mkldnn and not self._other_abi:
            words.insert(0, "source")
        return "-".join(filter(None, [*words, None if is_described else self.fingerprint])) or None

    @property
    def name(self) -> str:
        usual_toolchain = "pinned" if self.arch is Arch.ARM64 else "system"
        words = ["libtorch", self.torch_version, self.arch.value, self.blas, self.blas_variant]
        words += [None if self.mkldnn else "no-mkldnn", self._other_abi]
        words += [None if self.toolchain == usual_toolchain else self.toolchain, self.label]
        return "-".join(filter(None, words))

    @property
    def folder(self) -> str:
        """The name, less the variant that plain `--blas kml` gives."""
        return self.name.replace("-kml-neon-gcc", "-kml", 1)

    @property
    def options(self) -> dict[str, str]:
        return {
            "blas": self.blas,
            "mkldnn": str(self.mkldnn),
            "blas_variant": self.blas_variant or "default",
            "patch": ".".join(self.torch_version.split(".")[2:]),
            "cxx11_abi": str(self.cxx11_abi),
            "toolchain": self.toolchain,
            "label": self.label or "none",
        }


def identity_of(manifest: Manifest) -> Identity:
    is_stock, pytorch = _pytorch_of(manifest)
    own_blas = [each.sha256 for each in manifest.inputs if each.sha256 and each.source.startswith("local file ")]
    compiled = manifest.compiled
    return Identity(
        torch_version=manifest.torch_version,
        arch=manifest.arch,
        blas=manifest.blas,
        blas_variant=manifest.blas_variant,
        mkldnn=manifest.mkldnn,
        cxx11_abi=manifest.cxx11_abi,
        toolchain=manifest.toolchain,
        source=compiled.source if compiled else "wheel",
        cpu=compiled.cpu if compiled else None,
        backends=tuple(backend.name for backend in manifest.backends),
        is_stock=is_stock,
        # Package IDs rest on this: whatever changes it renames SDKs that users have published.
        fingerprint=digest_of(*pytorch, *own_blas)[:8],
    )


def _pytorch_of(manifest: Manifest) -> tuple[bool, tuple[object, ...]]:
    """Whether it is a stock build, and the facts that another build of PyTorch would not share."""
    described, sha256 = next(((i.source, i.sha256) for i in manifest.inputs if i.name == "pytorch"), ("", None))
    version, compiled = manifest.torch_version, manifest.compiled
    if compiled is None:
        is_official = is_official_wheel(described, sha256, version, manifest.arch)
        # A release's wheels for different Pythons count as one, but only a hash can vouch for that.
        return is_official, (None if is_official_wheel("", sha256, version, manifest.arch) else sha256,)
    is_debian = compiled.source == "debian"
    acl = compiled.acl or compiled.switches.get("USE_MKLDNN_ACL", False)  # an older manifest has only the switch
    is_stock = (
        (is_debian or is_official_source(described, version))
        and compiled.compiler.startswith("Clang" if is_debian else "GCC")
        and not (acl or compiled.defines)
    )
    return is_stock, (sha256 or described, compiled.compiler, sorted(compiled.cpu_features), acl, compiled.defines)
