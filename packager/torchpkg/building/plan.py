"""The plan for a build. Planning reads local files and downloads nothing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torchpkg.blas import find_blas
from torchpkg.blas.provider import Blas, BlasRequest
from torchpkg.building.destination import blas_name, expected_identity
from torchpkg.building.source_plan import compile_steps, make_recipe
from torchpkg.building.spec import BuildSpec
from torchpkg.compiling.options import cmake_options
from torchpkg.compiling.recipe import Recipe
from torchpkg.errors import InputError
from torchpkg.origins.download import DEFAULT_TORCH, check_version
from torchpkg.sdk.install import check_sdk_destination
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cpus import cpu_named, cpu_with
from torchpkg.system.files import real_path
from torchpkg.system.machine import host_cpu
from torchpkg.system.toolchain import ToolchainKind, system_toolchain


@dataclass(frozen=True, kw_only=True)
class Plan:
    spec: BuildSpec
    torch: str | None  # None: whichever the given wheel or source is
    blas: Blas | None  # None: the wheel's own
    target_cpu: str | None
    toolchain: ToolchainKind
    output: Path  # without -o, a forecast: the finished SDK decides
    recipe: Recipe | None = None  # None: PyTorch is not compiled

    @property
    def cmake_options(self) -> dict[str, str]:
        return cmake_options(self.recipe, self.torch) if self.recipe else {}

    def steps(self) -> list[str]:
        spec = self.spec
        libraries = ", ".join(str(elf.path) for elf in self.blas.libraries) if self.blas else ""
        unpack = (
            f"Unpack {spec.wheel}" if spec.wheel else f"Fetch and unpack the {spec.arch} wheel of PyTorch {self.torch}"
        )
        own_blas = "Link OpenBLAS" if self.recipe else "Keep the wheel's own BLAS"
        return [
            *(compile_steps(self.recipe) if self.recipe else [unpack]),
            f"Link {self.blas.name}: {libraries}" if self.blas else own_blas,
            f"Compile the runner with the {self.toolchain} GCC",
            "Verify the files, the probes and a CMake consumer",
            f"Move the SDK to {self.output}",
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "origin": "source" if self.recipe else "wheel",
            "torch_version": self.torch,
            "arch": self.spec.arch.value,
            "blas": blas_name(self.spec, self.blas),
            "blas_variant": self.blas.variant if self.blas else None,
            "blas_libraries": [str(elf.path) for elf in self.blas.libraries] if self.blas else [],
            "target_cpu": self.target_cpu,
            "toolchain": self.toolchain,
            "output": str(self.output),
            "steps": self.steps(),
            "cmake_options": self.cmake_options,
            "build_dir": str(self.recipe.folder) if self.recipe else None,
        }


def make_plan(spec: BuildSpec) -> Plan:
    if spec.torch is not None:
        check_version(spec.torch)
    recipe = make_recipe(spec)
    torch = recipe.source.version if recipe else spec.torch or (None if spec.wheel else DEFAULT_TORCH)
    if spec.target_cpu and spec.arch is not Arch.ARM64:
        raise InputError(f"--target-cpu names an ARM CPU, but the SDK is for {spec.arch}.", "Leave it out.")
    tuned_for = spec.cpu if spec.cpu != "native" else None
    target = cpu_named(named) if (named := spec.target_cpu or tuned_for) else None
    cpu = target or (host_cpu() if spec.arch is host_arch() else None) or cpu_with("neon")
    root = spec.blas_root.absolute() if spec.blas_root else None
    blas = find_blas(
        spec.blas, BlasRequest(arch=spec.arch, root=root, variant=spec.blas_variant, vector_unit=cpu.vector_unit)
    )
    if blas and (lacking := set(blas.cpu_features) - cpu.extensions):
        raise InputError(
            f"This {blas.name} uses {', '.join(sorted(lacking))}, which {cpu.name} lacks.",
            "Use --blas openblas, or name the machine that it is for with --target-cpu.",
        )
    if spec.blas_license and blas is None:
        raise InputError("--blas-license is for a BLAS that you bring.", "Add --blas, or leave it out.")
    # Someone who brings the wheel may have no network; anyone else gets the compiler with the lowest floor.
    use_system = spec.wheel is not None and spec.toolchain is None and system_toolchain(spec.arch) is not None
    toolchain: ToolchainKind = spec.toolchain or ("system" if use_system else "pinned")
    output = real_path(spec.output or expected_identity(spec, torch, recipe, blas, toolchain).folder)
    check_sdk_destination(output)
    if recipe and (recipe.folder.is_relative_to(output) or output.is_relative_to(recipe.folder)):
        raise InputError("The SDK and the build folder would be inside one another.", "Give -o another folder.")
    if recipe and recipe.source.kind == "folder" and output.is_relative_to(recipe.source.location):
        raise InputError(f"The SDK would be inside the source, {recipe.source.location}.", "Give -o another folder.")
    return Plan(
        spec=spec,
        torch=torch,
        blas=blas,
        target_cpu=target.name if target else None,
        toolchain=toolchain,
        output=output,
        recipe=recipe,
    )
