"""From a raw tree to a whole SDK folder, the same for every origin."""

from collections import defaultdict
from pathlib import Path

from torchpkg.blas.licensing import blas_component
from torchpkg.blas.link import ADAPTER, LinkedBlas, add_libtorch, write_adapter, write_blas_first
from torchpkg.building.plan import Plan
from torchpkg.sdk.components import Component, install_licenses, known_component, license_originals
from torchpkg.sdk.consumer_files import abi_definition, write_consumer_files
from torchpkg.sdk.floors import extensions_used, share_cxx_runtime
from torchpkg.sdk.folder import BLAS_FIRST, LIBTORCH, RUNNER_LIBRARY, RUNNER_PROGRAM, Sdk
from torchpkg.sdk.headers import install_headers
from torchpkg.sdk.library_set import LibrarySet, Supplier
from torchpkg.sdk.linkage import OPENMP, Linkage, uses_cxx11_abi
from torchpkg.sdk.manifest import MANIFEST_PATH, Manifest
from torchpkg.sdk.modes import set_modes
from torchpkg.sdk.raw_tree import RawTree
from torchpkg.sdk.relocate import write_libraries
from torchpkg.sdk.runner_build import PRODUCTS, add_runner, compile_runner
from torchpkg.system.elf import read_elf
from torchpkg.system.files import hash_files
from torchpkg.system.process import usable_cores
from torchpkg.system.progress import step
from torchpkg.system.resources import VERSION
from torchpkg.system.toolchain import Toolchain


def assemble(plan: Plan, tree: RawTree, toolchain: Toolchain, root: Path) -> Sdk:
    gcc_runtime = known_component("gcc-runtime", str(toolchain), toolchain.version)
    with step(f"Linking libtorch {tree.torch_version} to {plan.blas.name if plan.blas else 'its own BLAS'}"):
        libraries, blas = _gather(plan, tree, toolchain, gcc_runtime)
        write_libraries(libraries, toolchain, root / "lib")
        if blas.libraries:
            write_adapter(blas, toolchain, root / "lib")
            write_blas_first(blas, toolchain, root)
        install_headers(tree.include, root)

    cxx11_abi = uses_cxx11_abi(libraries.members["libc10.so"].elf)
    with step(f"Compiling the runner with the {toolchain}"):
        definitions = (abi_definition(cxx11_abi), *tree.definitions)
        compiled = compile_runner(toolchain, root, tree.cxx_standard, definitions, plan.spec.jobs or usable_cores())
        runtime_files = add_runner(toolchain, compiled, root)
    share_cxx_runtime(root, tree.arch)

    owned: defaultdict[Component, list[str]] = defaultdict(list)
    for member in libraries.members.values():
        owned[member.component].append(f"lib/{member.name}")
    if runtime_files:
        owned[gcc_runtime] += runtime_files
    if tree.mkl:
        owned[known_component("mkl", tree.source)].append(LIBTORCH)
    owned[known_component("torchpkg", "torchpkg", VERSION)] += [
        *PRODUCTS,
        *([f"lib/{ADAPTER}", BLAS_FIRST] if blas.libraries else []),
    ]
    owned[known_component("nlohmann-json", "torchpkg", "3.12.0")] += [RUNNER_PROGRAM, RUNNER_LIBRARY]
    inputs = install_licenses(root, owned)
    write_consumer_files(
        root,
        torch_version=tree.torch_version,
        cxx_standard=tree.cxx_standard,
        cxx11_abi=cxx11_abi,
        definitions=tree.definitions,
    )

    glibc_floor, libstdcxx_floor = Linkage(root).floors()
    manifest = Manifest(
        torchpkg_version=VERSION,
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


def _gather(plan: Plan, tree: RawTree, toolchain: Toolchain, gcc_runtime: Component) -> tuple[LibrarySet, LinkedBlas]:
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
        runtimes.append((libgomp, Supplier(gcc_runtime, (), strip=True)))
    libraries.add_openmp(runtimes)
    return libraries, blas
