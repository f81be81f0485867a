"""How a build folder compiles and links a library, as Ninja tells it."""

import shlex
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import msgspec

from torchpkg.errors import InputError
from torchpkg.system import process

_WITH_A_FILE = ("-o", "-c", "-MT", "-MF")


class _Step(msgspec.Struct):
    command: str
    file: str
    output: str


@dataclass(frozen=True, kw_only=True)
class Commands:
    folder: Path  # where they run
    sources: dict[str, Path]  # of each object file, in the link's order
    link: tuple[str, ...]  # without its output and its run path
    compile: tuple[str, ...]  # as for the dispatcher's kernels, without its files

    @property
    def links_with_lld(self) -> bool:
        return "-fuse-ld=lld" in self.link


def read_commands(folder: Path, library: str) -> Commands:
    listed = process.run([process.installed_tool("ninja"), "-C", folder, "-t", "compdb", "-x"]).stdout
    steps = {step.output: step for step in msgspec.json.decode(listed, type=list[_Step])}
    link = _words(steps[library].command.removeprefix(": && ")) if library in steps else []
    sources = {word: folder / steps[word].file for word in link if word.endswith(".o") and word in steps}
    example = next((name for name, source in sources.items() if source.name.startswith("RegisterCPU")), None)
    if example is None:
        raise InputError(
            f"{folder} does not link {library} from PyTorch's generated kernels.", "Bundle without --trim-to."
        )
    compile_words = _words(steps[example].command)
    return Commands(
        folder=folder,
        sources=sources,
        link=tuple(word for word in link if not word.startswith("-Wl,-rpath,")),
        compile=tuple(word for word in compile_words[compile_words.index(link[0]) :] if word != "-MD"),
    )


def _words(command: str) -> list[str]:
    """Those of its first program, less the files that it would write into the build folder."""
    words, kept = iter(takewhile("&&".__ne__, shlex.split(command))), []
    for word in words:
        if word in _WITH_A_FILE:
            next(words)
        elif "--dependency-file=" not in word:
            kept.append(word)
        elif not word.startswith("-Wl,"):
            kept.pop()  # its -Xlinker
    return kept
