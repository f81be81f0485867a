"""What to build, and the plan for it. Planning reads local files and downloads nothing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torchpkg.blas import find_blas
from torchpkg.blas.provider import Blas, BlasRequest
from torchpkg.errors import InputError
from torchpkg.origins.download import DEFAULT_TORCH, check_version
from torchpkg.sdk.install import check_destination
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cpus import cpu_named, cpu_with, host_cpu
from torchpkg.system.toolchain import ToolchainKind, system_toolchain


@dataclass(frozen=True, kw_only=True)
class BuildSpec:
    """The options of `torchpkg build`. None leaves a choice to the wheel or to the default."""

    torch: str | None = None
    arch: Arch = Arch.ARM64
    blas: str | None = None
    blas_root: Path | None = None
    blas_variant: str | None = None
    blas_license: Path | None = None
    target_cpu: str | None = None
    mkldnn: bool | None = None
    wheel: Path | None = None
    toolchain: ToolchainKind | None = None
    source: str | None = None
    compiler: str | None = None
    cpu: str | None = None
    jobs: int | None = None
    offline: bool = False
    output: Path | None = None

    def __post_init__(self) -> None:
        # Callers from Python write these as strings.
        if self.arch not in tuple(Arch):
            raise InputError(f"Unknown architecture {self.arch!r}.", f"Choose {' or '.join(Arch)}.")
        object.__setattr__(self, "arch", Arch(self.arch))
        for name in ("blas_root", "blas_license", "wheel", "output"):
            if (path := getattr(self, name)) is not None:
                object.__setattr__(self, name, Path(path))


@dataclass(frozen=True, kw_only=True)
class Plan:
    spec: BuildSpec
    torch: str | None  # None: whichever the given wheel is
    blas: Blas | None  # None: the wheel's own
    target_cpu: str | None
    toolchain: ToolchainKind
    output: Path

    def steps(self) -> list[str]:
        spec = self.spec
        libraries = ", ".join(str(elf.path) for elf in self.blas.libraries) if self.blas else ""
        return [
            f"Unpack {spec.wheel}" if spec.wheel else f"Fetch and unpack the {spec.arch} wheel of PyTorch {self.torch}",
            f"Link {self.blas.name}: {libraries}" if self.blas else "Keep the wheel's own BLAS",
            f"Compile the runner with the {self.toolchain} GCC",
            "Verify the files, the probes and a CMake consumer",
            f"Move the SDK to {self.output}",
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "origin": "wheel",
            "torch_version": self.torch,
            "arch": self.spec.arch.value,
            "blas": _blas_name(self.spec, self.blas),
            "blas_variant": self.blas.variant if self.blas else None,
            "blas_libraries": [str(elf.path) for elf in self.blas.libraries] if self.blas else [],
            "target_cpu": self.target_cpu,
            "toolchain": self.toolchain,
            "output": str(self.output),
            "steps": self.steps(),
        }


def make_plan(spec: BuildSpec) -> Plan:
    _refuse_source_options(spec)
    torch = spec.torch or (None if spec.wheel else DEFAULT_TORCH)
    if torch is not None:
        check_version(torch, spec.arch, to_download=spec.wheel is None)
    if spec.target_cpu and spec.arch is not Arch.ARM64:
        raise InputError(f"--target-cpu names an ARM CPU, but the SDK is for {spec.arch}.", "Leave it out.")
    target = cpu_named(spec.target_cpu) if spec.target_cpu else None
    cpu = target or (host_cpu() if spec.arch is host_arch() else None) or cpu_with("neon")
    root = spec.blas_root.absolute() if spec.blas_root else None
    blas = find_blas(
        spec.blas, BlasRequest(arch=spec.arch, root=root, variant=spec.blas_variant, vector_unit=cpu.vector_unit)
    )
    if spec.blas_license and blas is None:
        raise InputError("--blas-license is for a BLAS that you bring.", "Add --blas, or leave it out.")
    default_name = "-".join(filter(None, ["libtorch", torch, spec.arch.value, _blas_name(spec, blas)]))
    output = (spec.output or Path(default_name)).resolve()
    check_destination(output)
    # Someone who brings the wheel may have no network; anyone else gets the compiler with the lowest floor.
    use_system = spec.wheel is not None and spec.toolchain is None and system_toolchain(spec.arch) is not None
    return Plan(
        spec=spec,
        torch=torch,
        blas=blas,
        target_cpu=target.name if target else None,
        toolchain=spec.toolchain or ("system" if use_system else "pinned"),
        output=output,
    )


def _blas_name(spec: BuildSpec, blas: Blas | None) -> str:
    return blas.name if blas else "openblas" if spec.arch is Arch.ARM64 else "mkl"


def _refuse_source_options(spec: BuildSpec) -> None:
    given = {
        "--no-mkldnn": spec.mkldnn is False,
        "--source": spec.source,
        "--compiler": spec.compiler,
        "--cpu": spec.cpu,
    }
    if options := [option for option, value in given.items() if value]:
        raise InputError(
            f"{' and '.join(options)} can only be honoured by compiling PyTorch from source, "
            "which this release of torchpkg does not do.",
            "To relink PyTorch's own binaries for that CPU, pass --target-cpu instead of --cpu."
            if spec.cpu
            else "Leave it out to relink PyTorch's own binaries, or build a wheel yourself and pass it with --wheel.",
        )
