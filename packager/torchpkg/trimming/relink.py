"""Links a library again from its object files, which stay as they are. Nothing of PyTorch's is compiled."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from torchpkg.system import process
from torchpkg.system.object_file import ObjectFile
from torchpkg.system.progress import log, step
from torchpkg.system.resources import CPP
from torchpkg.system.seal import damaged_files, seal
from torchpkg.system.toolchain import Toolchain, build_environment
from torchpkg.trimming.choose import Choice
from torchpkg.trimming.commands import Commands
from torchpkg.trimming.graph import Graph, GraphBuilder
from torchpkg.trimming.kernels import GENERATED, Kernel, kernels_of
from torchpkg.trimming.table import table_of


class Relinker:
    """`kept` is a folder for the work that is the same for every model."""

    def __init__(self, commands: Commands, toolchain: Toolchain, kept: Path) -> None:
        self._commands, self._toolchain, self._kept = commands, toolchain, kept
        self._numbers = {name: number for number, name in enumerate(commands.sources)}
        if damaged_files(kept) != []:
            shutil.rmtree(kept, ignore_errors=True)
            kept.mkdir(parents=True)
            with step(f"Reading the {len(commands.sources)} object files of the compile, once"):
                self._prepare()
            seal(kept)
        self.graph = msgspec.msgpack.decode((kept / "graph").read_bytes(), type=Graph)

    def link(self, choice: Choice, command: str, output: Path) -> None:
        """Writes its working files beside `output`."""
        work = output.parent
        (work / "table.cpp").write_text(table_of(choice, command))
        self._compile(work / "table.cpp", work / "table.o")
        silenced = {unit.file: work / f"{self._numbers[unit.file]}.o" for unit in choice.silenced}
        for name, copy in silenced.items():
            opened = self._kept / copy.name
            ObjectFile(opened if opened.exists() else self._commands.folder / name).write_without_initialisers(copy)
        # Of two definitions, the first counts.
        arguments: list[str | Path] = ["-Wl,--allow-multiple-definition", work / "table.o"]
        arguments += [*(silenced.get(word, word) for word in self._commands.link[1:]), self._kept / "register.o"]
        link_tightly(self._commands, arguments, choice.exports, output, folding="safe")

    def _prepare(self) -> None:
        builder = GraphBuilder()
        tasks = [partial(self._compile, CPP / "trim/register.cpp", self._kept / "register.o")]
        for name, source in self._commands.sources.items():
            file, kernels = ObjectFile(self._commands.folder / name), None
            if GENERATED.search(name):
                kernels = kernels_of(source.read_text(errors="replace"), (each for each, _ in file.local_symbols()))
                if kernels is None:
                    log.warning("All of %s is kept, as its kernels cannot be told apart.", source.name)
            if kernels:
                tasks.append(partial(self._open, name, kernels))
            builder.add(name, file, kernels)
        (self._kept / "graph").write_bytes(msgspec.msgpack.encode(builder.finish()))
        process.in_parallel(tasks, process.usable_cores())

    def _open(self, name: str, kernels: list[Kernel]) -> None:
        """A copy in which another file can name each kernel's entry points."""
        listed = self._kept / f"{self._numbers[name]}.symbols"
        listed.write_text("".join(f"{kernel.boxed}\n{kernel.unboxed}\n" for kernel in kernels))
        objcopy = self._toolchain.tool("objcopy")
        process.run([objcopy, f"--globalize-symbols={listed}", self._commands.folder / name, listed.with_suffix(".o")])

    def _compile(self, source: Path, output: Path) -> None:
        ours = ["-fno-access-control", "-w", f"-I{CPP}", f"-ffile-prefix-map={source.parent}/="]
        command: process.Command = [*self._commands.compile, *ours, "-c", source, "-o", output]
        process.run(command, cwd=self._commands.folder, env=build_environment())


def link_tightly(
    commands: Commands, arguments: Sequence[str | Path], exports: Sequence[str], output: Path, *, folding: str
) -> None:
    """With only the code and the libraries that `exports` lead to."""
    script, names = output.with_suffix(".exports"), "".join(f'  "{name}";\n' for name in exports)
    script.write_text(f"{{\n{'global:' if exports else ''}\n{names}local: *;\n}};\n")
    flags = ["--gc-sections", "--as-needed", f"--version-script={script}"]
    flags += [f"--icf={folding}", "-O2"] if commands.links_with_lld else []
    words = [word for flag in flags for word in ("-Xlinker", flag)]
    words += [str(word).replace("--no-as-needed", "--as-needed") for word in arguments]
    process.run([commands.link[0], *words, "-o", output], cwd=commands.folder, env=build_environment())
