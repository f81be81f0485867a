"""What --output and --trace bring back from a board, under the rules that the runner follows here."""

import os
import shlex
import shutil
import tarfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.remote.session import SshSession
from torchpkg.runner.files_read import OUTPUT_FILE, files_of_option, outputs_in
from torchpkg.runner.options import map_options
from torchpkg.system.files import real_path
from torchpkg.system.output_file import check_output, staged_output


def places_of_results(arguments: Sequence[str | Path]) -> dict[str, Path]:
    """By option. The runner on the board sees only copies, so it cannot tell that a place here is an input's."""
    inputs: list[Path] = []
    last: dict[str, str] = {}

    def note(name: str, value: str) -> str:
        inputs.extend(files_of_option(name, value))
        last[name] = value
        return value

    map_options(arguments, note)
    places = {name: Path(last[name]) for name in ("output", "trace") if last.get(name)}
    for name, place in places.items():
        for file in [place / "output_0.npy", *outputs_in(place).values()] if name == "output" else [place]:
            check_output(file, inputs, f"--{name}")
            if "dataset" in last and _is_sample(file, Path(last["dataset"])):
                raise InputError(
                    f"--{name} would write {file} among the samples of the data set.", f"Give --{name} another place."
                )
    return places


def _is_sample(file: Path, dataset: Path) -> bool:
    inside = Path(os.path.relpath(real_path(file), real_path(dataset)))
    return inside.suffix in (".npy", ".npz") and not any(part.startswith(".") for part in inside.parts)


def fetch_results(session: SshSession, results: str, places: Mapping[str, Path]) -> None:
    """Only the files that a runner writes are taken, so a board cannot choose where they go."""
    folder = shlex.quote(results)
    with (
        session.printed_by(f"(cd {folder} && tar -cf - .)\nrm -rf {folder}") as printed,
        tarfile.open(fileobj=printed, mode="r:") as archive,
    ):
        members = {os.path.normpath(member.name): member for member in archive}
        files = {}
        if "output" in members and "output" in places:
            names = [name[7:] for name in members if name[:7] == "output/" and OUTPUT_FILE.fullmatch(name[7:])]
            if any(index >= len(names) for index in outputs_in(places["output"])):
                raise InputError(
                    f"{places['output']} holds more outputs than this model has.", "Give --output an empty folder."
                )
            files = {f"output/{name}": places["output"] / name for name in sorted(names)}
        files |= {"trace": places["trace"]} if "trace" in members and "trace" in places else {}
        for name, place in files.items():
            if members[name].isfile() and (content := archive.extractfile(members[name])):
                with staged_output(place) as staged, staged.open("wb") as file:
                    shutil.copyfileobj(content, file)
