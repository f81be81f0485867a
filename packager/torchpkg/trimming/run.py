"""From an SDK to a trimmed copy of it, which a bundle is then gathered from, and the check of that bundle."""

import shlex
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from torchpkg.bundling.gather import Contents
from torchpkg.bundling.spec import BundleSpec
from torchpkg.errors import InputError
from torchpkg.sdk.folder import LIBTORCH, RUNNER_LIBRARY, Sdk
from torchpkg.sdk.manifest import Trimmed, TrimmedTo
from torchpkg.system.cache import cache_folder, is_offline
from torchpkg.system.elf import Elf, read_elf
from torchpkg.system.files import digest_of, hash_files, sha256
from torchpkg.system.process import in_parallel, usable_cores
from torchpkg.system.progress import step
from torchpkg.system.resources import CPP, VERSION
from torchpkg.system.toolchain import get_toolchain
from torchpkg.trimming.choose import choose
from torchpkg.trimming.kernels import name_of
from torchpkg.trimming.libraries import openblas_archive, release_libraries, replace_libtorch, replace_openblas
from torchpkg.trimming.models import Runtime, check_answers, inputs_by_model, read_model
from torchpkg.trimming.origin import find_build_folder, finished_compile
from torchpkg.trimming.relink import Relinker
from torchpkg.trimming.runnable import files_of_runner, link_files, with_runner
from torchpkg.trimming.wanted import known_operators, symbols_needed_by, wanted_by

_FRONT = "lib/libtorch.so"
_REGISTERS_OPERATORS = ("_ZN5torch7Library", "_ZN3c1017RegisterOperators", "_ZN5torch3jit16registerOperator")


class Trim:
    """All that can be refused is refused as it is made, before the minutes that the rest takes."""

    def __init__(self, spec: BundleSpec, sdk: Sdk, contents: Contents) -> None:
        sdk.require_current_runner()
        self._spec, self._sdk = spec, sdk
        self._folder = find_build_folder(sdk, spec.build_dir)
        self._own = [file.elf for file in contents.own]
        self._plugins = [file for file in contents.own if _registers_operators(file.elf)]
        self._files = contents.from_sdk.files | files_of_runner(sdk)
        if changed := [name for name in sorted(self._files) if sha256(sdk.path / name) != sdk.manifest.files[name]]:
            raise sdk.changed_error(changed[0])
        self._keep = known_operators(spec.keep, sdk.path / LIBTORCH)
        self._whole = Runtime(sdk, [file.elf.path for file in self._plugins], spec.mode)
        paths = list(dict.fromkeys(map(Path, spec.trim_to)))
        if missing := [path for path in paths if not path.is_file()]:
            raise InputError(f"--trim-to {missing[0]}: there is no such file.", "Name a .pt, .pt2 or .plan file.")
        with step("Listing the models' operators"):
            inputs = inputs_by_model(paths, spec.inputs)
            tasks = [partial(read_model, self._whole, path, inputs[path]) for path in paths]
            self._models = in_parallel(tasks, usable_cores())

    def make_sdk(self, root: Path) -> tuple[Sdk, Trimmed]:
        sdk, manifest, work = self._sdk, self._sdk.manifest, root / "work"
        link_files(sdk.path, (name for name in manifest.files if not name.startswith("include/")), root)
        work.mkdir()
        binaries = {name: read_elf(root / name) for name in self._files if ".so" in name}
        libtorch, runner = binaries.pop(LIBTORCH), binaries[RUNNER_LIBRARY]
        operators = frozenset(self._keep).union(*(model.operators for model in self._models))
        # A backend brings kernels for its own device, and counts on libtorch's for gradients around them.
        operators |= {"aten::backward"} if manifest.backends else set()
        wanted = wanted_by(operators, self._own, runner, list(binaries.values()))
        toolchain = get_toolchain(manifest.toolchain, manifest.arch, offline=is_offline())

        with finished_compile(self._folder, manifest) as commands:
            state = digest_of(VERSION, sha256(commands.folder / LIBTORCH), hash_files(CPP / "trim"))
            relinker = Relinker(commands, toolchain, _kept_work(self._folder, state))
            with step("Linking libtorch again"):
                choice = choose(relinker.graph, wanted)
                relinker.link(choice, self._command(), work / "libtorch_cpu.so")
                replace_libtorch(libtorch, work / "libtorch_cpu.so", self._own, commands, toolchain)
                release_libraries(root / _FRONT, libtorch, toolchain)
                changed = [LIBTORCH, _FRONT]
                if found := openblas_archive(root / "lib", manifest, commands):
                    users = [read_elf(root / LIBTORCH), *(e for e in binaries.values() if e.path != found[0].path)]
                    named = symbols_needed_by(self._own, runner, users)
                    replace_openblas(*found, named, work / "libopenblas.so", commands, toolchain)
                    changed.append(f"lib/{found[0].path.name}")
        record = Trimmed(
            models=tuple(TrimmedTo(name=model.path.name, sha256=sha256(model.path)) for model in self._models),
            keep=tuple(self._keep),
            operators=tuple(sorted({name_of(kernel.operator) for kernel in choice.kernels})),
            without=tuple(part.name for part in wanted.without),
            libraries=tuple(changed),
        )
        files = manifest.files | {name: sha256(root / name) for name in changed}
        return Sdk(root, replace(manifest, files=files)), record

    def check(self, staged: Sdk, trimmed: Sdk, root: Path) -> None:
        runnable = with_runner(staged, trimmed, root)
        libraries = [root / file.place for file in self._plugins]
        check_answers(self._whole, Runtime(runnable, libraries, self._spec.mode), self._models)

    def _command(self) -> str:
        """With the names of files alone: it goes into the library."""
        spec, words = self._spec, ["torchpkg", "bundle"]
        words += [Path(program).name for program in spec.programs]
        options: Sequence[tuple[str, Iterable[str]]] = (
            ("--add", (Path(path).name for path in spec.add)),
            ("--omit", spec.omit),
            ("--exclude", spec.exclude),
            ("--trim-to", (model.path.name for model in self._models)),
            ("--input", (each for model in self._models for each in model.inputs_as_options)),
            ("--mode", filter(None, [spec.mode])),
            ("--keep", self._keep),
        )
        return shlex.join([*words, *(word for option, values in options for each in values for word in (option, each))])


def _registers_operators(elf: Elf) -> bool:
    return not elf.is_program and any(name.startswith(_REGISTERS_OPERATORS) for name in elf.import_names)


def trim_cache() -> Path:
    """What later trims reuse of earlier ones."""
    return cache_folder() / "trim"


def _kept_work(build_folder: Path, state: str) -> Path:
    """One for each build folder, whose lock guards it."""
    parent = trim_cache() / digest_of(str(build_folder))[:16]
    for earlier in parent.glob("*/"):
        if earlier.name != state[:16]:
            shutil.rmtree(earlier)
    return parent / state[:16]
