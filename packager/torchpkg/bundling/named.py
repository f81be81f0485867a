"""Sorts the files that the user named into programs, libraries and data, and finds their SDK."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from torchpkg.bundling.spec import BundleSpec
from torchpkg.errors import InputError
from torchpkg.sdk.folder import RUNNER_PROGRAM, Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.elf import Elf, is_elf, read_elf
from torchpkg.system.files import real_path
from torchpkg.system.permissions import is_more_private
from torchpkg.system.progress import log
from torchpkg.system.screening import listed, screen

MOST_FILES = 100_000
_OUR_FOLDERS = ("licenses", "torchpkg")  # in share/


@dataclass
class Named:
    programs: list[Elf] = field(default_factory=list)
    libraries: list[Elf] = field(default_factory=list)
    data: dict[str, Path] = field(default_factory=dict)  # by its name in the bundle
    folders: dict[str, Path] = field(default_factory=dict)  # those that hold the data, likewise
    runner: Path | None = None  # as the user named torchrun-cpp


def sort_files(spec: BundleSpec) -> Named:
    if not spec.programs:
        raise InputError("A bundle needs a program.", "Name yours, or torchrun-cpp.")
    named = Named()
    for path in map(Path, spec.programs):
        if path.name == Path(RUNNER_PROGRAM).name:
            named.runner = path
        else:
            named.programs.append(_program(path))
    added = [_without_dots(Path(each).absolute()) for each in spec.add]
    data = []
    for path in added:
        if is_elf(path) and (elf := read_elf(path)).segments:
            (named.programs if elf.is_program else named.libraries).append(elf)
        else:
            data.append(path)
    _add_all_data(named, data, spec)
    return named


def _without_dots(path: Path) -> Path:
    """The last name stays, even a link's. After a link, `..` is the folder above its target."""
    if ".." not in path.parts:
        return path
    return real_path(path) if path.name == ".." else _without_dots(path.parent) / path.name


def _program(path: Path) -> Elf:
    if not path.exists():
        raise InputError(f"{path} does not exist.", "Build the program first, and give its path.")
    elf = read_elf(path.absolute()) if is_elf(path) else None
    if elf is None or not elf.is_program:
        kind = "a folder" if path.is_dir() else "a library or an object file" if elf else "not a compiled program"
        raise InputError(f"{path} is {kind}.", f"Name an executable. To carry this along, pass --add {path}.")
    return elf


def _add_all_data(named: Named, paths: Sequence[Path], spec: BundleSpec) -> None:
    """A path that is named to get it past the screening of its folder keeps its place in that folder."""
    omit = [pattern.rstrip("/") for pattern in spec.omit]
    doubts: dict[Path, str] = {}
    vouched: set[Path] = set()
    for path in sorted(paths, key=lambda path: len(path.parts)):
        if path in vouched:
            continue
        if path.name in _OUR_FOLDERS:
            raise InputError(f"--add {path}: share/{path.name} is the bundle's own.", "Give it another name.")
        if real_path(Path(spec.output).expanduser()).is_relative_to(real_path(path)):
            raise InputError(f"--add {path} holds the bundle itself.", "Give -o a place outside it.")
        if not path.is_dir():
            _add_data(named, path, [path])
            continue
        screened = screen(path, meant=paths, omit=omit)
        vouched |= screened.vouched
        doubts |= {path / name: doubt for name, doubt in screened.doubts.items()}
        if screened.left_out:
            log.info("Left out of %s:\n%s", path, listed(screened.left_out))
        _add_data(named, path, [path / name for name in screened.files])
    if doubts:
        raise InputError(
            "--add: these may not be meant for the bundle:\n"
            + listed([f"{path} {doubt}" for path, doubt in doubts.items()]),
            "Leave each out with --omit PATTERN, or name it with an --add of its own.",
        )


def _add_data(named: Named, path: Path, files: Sequence[Path]) -> None:
    for file in files:
        if not file.is_file():
            problem = (
                "is a link to a folder" if file.is_dir() else "is not a file" if file.exists() else "does not exist"
            )
            raise InputError(f"--add: {file} {problem}.", "Name files, and folders of files.")
        if is_elf(file) and read_elf(file).needed:
            raise InputError(
                f"--add {path} holds {file}, which would not find its libraries in share/.",
                "Move it out of that folder, and give it an --add of its own.",
            )
        name = f"share/{file.relative_to(path.parent)}"
        if not named.data.setdefault(name, file).samefile(file):
            raise two_of_one_name(file, named.data[name])
        for folder in file.relative_to(path.parent).parents[:-1]:
            other = named.folders.get(f"share/{folder}")  # two of one name are merged
            if other is None or is_more_private(path.parent / folder, other):
                named.folders[f"share/{folder}"] = path.parent / folder
        if len(named.data) > MOST_FILES:
            raise InputError(f"--add names more than {MOST_FILES:,} files.", "Put them in an archive, and add that.")


def two_of_one_name(first: Path, second: Path) -> InputError:
    return InputError(f"{first} and {second} differ, and would have one name in the bundle.", "Rename or drop one.")


def sdk_of(named: Named, given: Path | None) -> Sdk:
    """The one that was named, else the one that the programs were linked to, else the usual one."""
    if given is not None:
        return Sdk.open(given)
    folders = [folder for elf in (*named.programs, *named.libraries) for folder in elf.run_folders()]
    roots = [folder.parent for folder in map(Path.resolve, folders) if folder.name == "lib"]
    roots += [named.runner.resolve().parent.parent] if named.runner and is_elf(named.runner) else []
    found = sorted({root for root in roots if (root / MANIFEST_PATH).is_file() and (root / "include").is_dir()})
    if len(found) > 1:
        raise InputError(
            f"The programs were built against different SDKs: {found[0]} and {found[1]}.",
            "Build them against one, or choose with --sdk.",
        )
    return Sdk.open(found[0] if found else None)
