"""Runs a recipe. Each stage leaves a record once it is whole, so the same command goes on where it stopped."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from torchpkg.compiling.acl import check_acl_abi
from torchpkg.compiling.compilers import Compiler, find_compiler, suit_to_cpu, suit_to_release
from torchpkg.compiling.configure import configure, environment_for
from torchpkg.compiling.copies import mirror_folder, unpack_archive
from torchpkg.compiling.debian import Debian, fetch_debian
from torchpkg.compiling.git import check_out
from torchpkg.compiling.options import cmake_options
from torchpkg.compiling.prerequisites import check_prerequisites, default_jobs, usable_memory
from torchpkg.compiling.recipe import Recipe
from torchpkg.compiling.record import lock_of, remember
from torchpkg.compiling.repair import OWNER_RECORD, repair, seal_build_folder
from torchpkg.compiling.sources import version_in
from torchpkg.compiling.submodules import check_submodules, excuse_unused_submodules
from torchpkg.errors import InputError
from torchpkg.origins.openblas import unpack_openblas
from torchpkg.system import process
from torchpkg.system.files import digest_of
from torchpkg.system.logged import run_logged
from torchpkg.system.progress import log, step
from torchpkg.system.seal import break_seal


@dataclass(frozen=True, kw_only=True)
class Configured:
    recipe: Recipe
    compiler: Compiler
    options: dict[str, str]
    debian: Debian | None
    openblas: Path
    revision: str  # a commit, or a SHA-256 of the source
    way: str
    jobs: int


@contextmanager
def configured(recipe: Recipe, *, will_run: bool = True) -> Iterator[Configured]:
    """A build folder that is ready for Ninja, and that no other torchpkg uses meanwhile."""
    check_prerequisites(recipe, will_run=will_run)
    with lock_of(recipe.folder):
        _claim_folder(recipe)
        remember(recipe.folder)
        repair(recipe.folder)
        break_seal(recipe.folder)
        try:
            yield _configure(recipe)
        finally:
            with suppress(OSError):  # a full disk is not to hide the error that it caused
                seal_build_folder(recipe.folder)


def _configure(recipe: Recipe) -> Configured:
    debian = fetch_debian(offline=recipe.offline) if recipe.is_debian else None
    compiler = suit_to_cpu(find_compiler(recipe, debian.sysroot if debian else None), recipe.cpu)
    revision, source = _bring_source(recipe, debian), recipe.folder / "source"
    version = version_in(source, recipe.source.version or recipe.torch)
    compiler, options = suit_to_release(compiler, version), cmake_options(recipe, version)
    if recipe.acl:
        check_acl_abi(recipe.acl, cxx11_abi=options["GLIBCXX_USE_CXX11_ABI"] == "1")
    if debian:
        openblas = debian.libraries / "libopenblas.so"
    else:
        check_submodules(source, options)
        excuse_unused_submodules(source)
        openblas = unpack_openblas(recipe.folder / "openblas", offline=recipe.offline)
    jobs = recipe.jobs or default_jobs(process.usable_cores(), usable_memory())
    return Configured(
        recipe=recipe,
        compiler=compiler,
        options=options,
        debian=debian,
        openblas=openblas,
        revision=revision,
        way=configure(recipe, compiler, options, openblas, jobs),
        jobs=jobs,
    )


def compile_and_install(ready: Configured) -> None:
    recipe, environment = ready.recipe, environment_for(ready.recipe)
    build, record, state = recipe.folder / "build", recipe.folder / "installed", digest_of(ready.way, ready.revision)
    if record.exists() and record.read_text() == state and (recipe.folder / "install").exists():
        log.info("Using the finished compile in %s", recipe.folder)
        return
    record.unlink(missing_ok=True)
    seal_build_folder(recipe.folder, is_compiling=True)
    launcher = shutil.which(recipe.launcher or "ccache")
    environment["TORCHPKG_LAUNCHER"] = str(Path(launcher).absolute()) if launcher else ""
    environment.setdefault("CCACHE_SLOPPINESS", "pch_defines,time_macros")  # or it passes over precompiled headers
    through = f", through {Path(launcher).name}" if launcher else ""
    log.info("Compiling with %d jobs%s. The log is %s", ready.jobs, through, recipe.log)
    run_logged([process.installed_tool("ninja"), "-C", build, f"-j{ready.jobs}"], recipe.log, environment)
    with step("Collecting the headers and libraries"):
        shutil.rmtree(recipe.folder / "install", ignore_errors=True)
        run_logged([process.installed_tool("cmake"), "--install", build], recipe.log, environment)
    record.write_text(state)


def _claim_folder(recipe: Recipe) -> None:
    record, source = recipe.folder / OWNER_RECORD, recipe.source
    identity = digest_of(source.kind, source.location, source.ref)
    recipe.folder.mkdir(parents=True, exist_ok=True)
    held = record.read_text(errors="replace") if record.exists() else ""
    if re.fullmatch("[0-9a-f]{64}", held) and held != identity:  # anything else is damage
        raise InputError(f"{recipe.folder} holds a compile of another source.", "Give --build-dir a new folder.")
    if not record.exists() and any(recipe.folder.iterdir()):
        raise InputError(f"{recipe.folder} is not empty.", "Give --build-dir a new folder.")
    record.write_text(identity)


def _bring_source(recipe: Recipe, debian: Debian | None) -> str:
    source, copy = recipe.source, recipe.folder / "source"
    if source.kind == "git":
        return check_out(source, copy, cmake_options(recipe, None), offline=recipe.offline)
    with step(f"Copying {source} to {recipe.folder}"):
        if source.kind == "archive":
            return unpack_archive(Path(source.location), copy)
        return mirror_folder(debian.source if debian else Path(source.location), copy)
