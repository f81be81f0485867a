"""The files that a command line of the runner reads, so that no output takes the place of one."""

import re
from collections.abc import Sequence
from pathlib import Path

from torchpkg.runner.files_named import with_files_replaced
from torchpkg.runner.options import names_a_file

OUTPUT_FILE = re.compile(r"output_(0|[1-9][0-9]*)\.npy")


def outputs_in(folder: Path) -> dict[int, Path]:
    """The output_N.npy that a folder holds, by N."""
    matches = (OUTPUT_FILE.fullmatch(path.name) for path in folder.glob("output_*.npy"))
    return {int(match[1]): folder / match[0] for match in matches if match}


def files_of_inputs(specs: Sequence[str]) -> list[Path]:
    found: list[Path] = []

    def note(file: str) -> str:
        found.append(Path(file))
        return file

    for spec in specs:
        with_files_replaced(spec, note)
    return found


def files_of_option(name: str, value: str) -> list[Path]:
    if name == "input":
        return files_of_inputs([value])
    if name == "expect" and Path(value).is_dir():
        return list(outputs_in(Path(value)).values())
    return [Path(value)] if names_a_file(name) else []
