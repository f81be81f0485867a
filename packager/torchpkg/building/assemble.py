"""From a raw tree to a whole SDK folder, the same for every origin."""

from collections import defaultdict
from pathlib import Path

from torchpkg.blas.licensing import blas_component
from torchpkg.blas.link import LinkedBlas, add_libtorch
from torchpkg.building.own_parts import add_own_parts, gcc_runtime_of
from torchpkg.building.plan import Plan
from torchpkg.sdk.components import Component, install_licenses, known_component, license_originals
from torchpkg.sdk.floors import extensions_used, share_cxx_runtime
from torchpkg.sdk.folder import LIBTORCH, Sdk
from torchpkg.sdk.headers import install_headers
from torchpkg.sdk.library_set import LibrarySet, Supplier
from torchpkg.sdk.linkage import OPENMP, Linkage, uses_cxx11_abi
from torchpkg.sdk.manifest import MANIFEST_PATH, RUNNER_VERSION, Manifest
from torchpkg.sdk.modes import set_modes
from torchpkg.sdk.raw_tree import RawTree
from torchpkg.sdk.relocate import write_libraries
from torchpkg.system.elf import read_elf
from torchpkg.system.files import hash_files
from torchpkg.system.process import usable_cores
from torchpkg.system.progress import step
from torchpkg.system.resources import VERSION
from torchpkg.system.toolchain import Toolchain


def assemble(plan: Plan, tree: RawTree, toolchain: Toolchain, root: Path) -> Sdk:
    with step(f"Linking libtorch {tree.torch_version} to {plan.blas.name if plan.blas else 'its own BLAS'}"):
        libraries, blas = _gather(plan, tree, toolchain)
        write_libraries(libraries, toolchain, root / "lib")
        install_headers(tree.include, root)

    cxx11_abi = uses_cxx11_abi(libraries.members["libc10.so"].elf)
    own_parts = add_own_parts(
        root,
        toolchain,
        blas_libraries=blas.libraries,
        torch_version=tree.torch_version,
        cxx_standard=tree.cxx_standard,
        cxx11_abi=cxx11_abi,
        definitions=tree.definitions,
        jobs=plan.spec.jobs or usable_cores(),
    )
    share_cxx_runtime(root, tree.arch)

    owned = defaultdict(list, own_parts)
    for member in libraries.members.values():
        owned[member.component].append(f"lib/{member.name}")
    if tree.mkl:
        owned[known_component("mkl", tree.source)].append(LIBTORCH)
    inputs = install_licenses(root, owned)

    glibc_floor, libstdcxx_floor = Linkage(root).floors()
    manifest = Manifest(
        torchpkg_version=VERSION,
        runner=RUNNER_VERSION,
        torch_version=tree.torch_version,
        arch=tree.arch,
        origin=tree.origin,
        blas=blas.name,
        blas_variant=plan.blas.variant if plan.blas else None,
        blas_symbols=blas.symbols,
        blas_fallback_symbols=blas.fallback_symbols,
        vector_unit=plan.blas.vector_unit if plan.blas else None,
        target_cpu=plan.target_cpu,
        mkldnn=tree.mkldnn,
        cxx11_abi=cxx11_abi,
        cxx_standard=tree.cxx_standard,
        compile_definitions=tree.definitions,
        glibc_floor=glibc_floor,
        libstdcxx_floor=libstdcxx_floor,
        cpu_floor=_cpu_floor(plan, tree, libraries),
        toolchain=toolchain.kind,
        compiler=f"GCC {toolchain.version}",
        compiled=tree.compiled,
        inputs=inputs,
        files=hash_files(root),
    )
    (root / MANIFEST_PATH).parent.mkdir(parents=True)
    (root / MANIFEST_PATH).write_bytes(manifest.encode())
    set_modes(root, _users_files(plan, libraries))
    return Sdk(root, manifest)


def _users_files(plan: Plan, libraries: LibrarySet) -> dict[str, Path]:
    """Those of the user's own BLAS or ACL. The rest is public, whatever the umask made of it in the cache."""
    acl = plan.recipe.acl if plan.recipe else None
    brought = [
        member
        for member in libraries.members.values()
        if (plan.blas and not member.supplier.strip) or (acl and member.elf.path.is_relative_to(acl))
    ]
    originals = {f"lib/{member.name}": member.elf.path for member in brought}
    return originals | license_originals(member.component for member in brought)


def _cpu_floor(plan: Plan, tree: RawTree, libraries: LibrarySet) -> tuple[str, ...]:
    of_libtorch = tree.compiled.cpu_features if tree.compiled else extensions_used(libraries.members["libc10.so"].elf)
    return tuple(dict.fromkeys((*of_libtorch, *(plan.blas.cpu_features if plan.blas else ()))))


def _gather(plan: Plan, tree: RawTree, toolchain: Toolchain) -> tuple[LibrarySet, LinkedBlas]:
    component = Component(
        name="pytorch",
        version=tree.torch_version,
        source=tree.source,
        sha256=tree.sha256,
        license="BSD-3-Clause",
        license_files=tuple(sorted(tree.licenses.items())),
    )
    pytorch = Supplier(component, tree.library_folders, strip=True, owners=tree.owners)
    libraries = LibrarySet(tree.arch)
    libraries.redirects.update(dict.fromkeys(tree.unused_libraries))
    provider = blas_component(plan.blas, plan.spec.blas_license) if plan.blas else None
    blas = add_libtorch(libraries, tree, pytorch, plan.blas, provider)
    libraries.add(read_elf(tree.library_folders[0] / "libtorch.so"), pytorch, "libtorch.so")
    runtimes = [(path, pytorch) for path in tree.libraries("libgomp*")]
    if libgomp := toolchain.library(OPENMP):
        runtimes.append((libgomp, Supplier(gcc_runtime_of(toolchain), (), strip=True)))
    libraries.add_openmp(runtimes)
    return libraries, blas
