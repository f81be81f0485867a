"""Decides whether a build has to compile PyTorch, and if so writes the recipe."""

from typing import cast, get_args

from torchpkg.building.spec import BuildSpec
from torchpkg.compiling.acl import check_acl
from torchpkg.compiling.compilers import PORTABLE, is_pinned
from torchpkg.compiling.configure import needs_host_tools
from torchpkg.compiling.options import parse_defines
from torchpkg.compiling.recipe import CompilerKind, Recipe, wheel_has_cxx11_abi
from torchpkg.compiling.sources import parse_source
from torchpkg.errors import InputError
from torchpkg.origins.download import DEFAULT_TORCH
from torchpkg.system.arch import Arch, host_arch
from torchpkg.system.cpus import cpu_named


def source_options(spec: BuildSpec) -> list[str]:
    """The options that no wheel can honour."""
    other_abi = not spec.wheel and spec.cxx11_abi not in (None, wheel_has_cxx11_abi(spec.torch or DEFAULT_TORCH))
    given = {
        "--source": spec.source is not None,
        "--no-mkldnn": spec.mkldnn is False,
        "--compiler": spec.compiler,
        "--cpu": spec.cpu,
        "--acl": spec.acl,
        "--cxx11-abi" if spec.cxx11_abi else "--no-cxx11-abi": other_abi,
        "-D": spec.defines,
    }
    return [option for option, value in given.items() if value]


def make_recipe(spec: BuildSpec) -> Recipe | None:
    options = " and ".join(source_options(spec))
    if not options:
        if spec.launcher or spec.build_dir:
            raise InputError("--launcher and --build-dir are for a compile.", "Add --source, or leave them out.")
        return None
    if spec.wheel:
        raise InputError(f"{options}: that takes a compile from source, and --wheel is none.", "Leave one out.")
    if spec.arch is not Arch.ARM64:
        raise InputError(f"{options}: PyTorch is compiled from source for arm64 only.", "For x86_64, pass --wheel.")
    if spec.source == "":
        raise InputError("--source is empty.", "Name a folder, an archive, a git URL or `debian`.")
    source = parse_source(spec.source, spec.torch)
    compiler = spec.compiler or ("clang" if source.kind == "debian" else "gcc")
    if compiler not in get_args(CompilerKind):
        raise InputError(f"Unknown compiler {compiler!r}.", "Choose gcc, clang or bisheng.")
    recipe = Recipe(
        source=source,
        torch=spec.torch,
        compiler=cast(CompilerKind, compiler),
        toolchain=spec.toolchain or "pinned",
        cpu=spec.cpu if spec.cpu in (None, "native") else cpu_named(spec.cpu or "").name,
        mkldnn=spec.mkldnn is not False,
        acl=spec.acl.resolve() if spec.acl else None,
        cxx11_abi=spec.cxx11_abi,
        defines=parse_defines(spec.defines),
        launcher=spec.launcher,
        build_dir=spec.build_dir.resolve() if spec.build_dir else None,
        jobs=spec.jobs,
        offline=spec.offline,
    )
    _refuse_contradictions(recipe)
    if recipe.acl:
        check_acl(recipe.acl)
    return recipe


def _refuse_contradictions(recipe: Recipe) -> None:
    if recipe.cpu == "native" and host_arch() is not Arch.ARM64:
        raise InputError(f"--cpu native: this machine is {host_arch()}.", "Name the target, as in --cpu graviton3.")
    if recipe.acl and not recipe.mkldnn:
        raise InputError("--acl is a part of oneDNN, which --no-mkldnn leaves out.", "Leave one of them out.")
    if recipe.is_debian and recipe.acl:
        raise InputError("--acl: Debian's oneDNN is built without it.", "Leave --source out to compile oneDNN too.")
    if recipe.is_debian and recipe.cxx11_abi is False:
        raise InputError("--no-cxx11-abi: Debian's libraries have the new string ABI.", "Leave one of them out.")
    if recipe.source.kind == "folder" and recipe.folder.is_relative_to(recipe.source.location):
        raise InputError("The build folder would be inside the source.", "Give --build-dir a folder outside it.")
    if unfit := set(str(recipe.folder)) & set(';"\\$#\n'):
        raise InputError(
            f"PyTorch's CMake cannot work in {recipe.folder}, which has {min(unfit)!r} in its path.",
            "Choose another folder with --build-dir or TORCHPKG_CACHE.",
        )


def compile_steps(recipe: Recipe) -> list[str]:
    source = recipe.source
    fetch = {
        "debian": "Fetch Debian 13's source package and its arm64 libraries, through apt's mirror",
        "git": f"Fetch {source}, shallow, with the submodules that the build needs",
    }.get(source.kind, f"Copy {source.location}")
    flags = ("-mcpu=native",) if recipe.cpu == "native" else cpu_named(recipe.cpu).compiler_flags if recipe.cpu else ()
    compiler = f"{'the pinned' if is_pinned(recipe) else 'the installed'} {recipe.compiler}"
    return [
        "Check the compiler, the tools, the disk and the memory",
        fetch,
        *(["Build protoc and SLEEF's generators for this machine"] if needs_host_tools(recipe) else []),
        f"Configure PyTorch for {compiler} with {', or else '.join(flags) or PORTABLE}, and check the outcome",
        f"Compile PyTorch from source in {recipe.folder}",
    ]
