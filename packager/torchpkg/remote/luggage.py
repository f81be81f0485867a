"""What a command needs on the board: collected first, so that the space for all of it can be checked, then sent."""

import os
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.remote import store
from torchpkg.remote.parcel import Parcel, parcel_of
from torchpkg.remote.visit import Visit
from torchpkg.runner.files_named import arrays_in, with_files_replaced, with_its_libraries
from torchpkg.runner.files_read import outputs_in
from torchpkg.runner.options import names_a_file
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.cache import is_scratch

_NOT_FOR_RUNNING = ("include/", "share/", "lib/pkgconfig/")  # a bundle's share/ holds the user's own data


def _read_from(folder: Path, option: str) -> dict[str, Path]:
    """No more of a folder is sent than the runner reads."""
    if option == "expect":
        files, wanted = {path.name: path for path in outputs_in(folder).values()}, "output_0.npy"
    elif option in ("dataset", "first-of"):
        files, wanted = arrays_in(folder), ".npy or .npz file"
    else:
        raise InputError(f"{folder} is a folder.", "Name a file.")
    if not files:
        raise InputError(f"{folder} is a folder with no {wanted}.", "Check the path.")
    if odd := [path for path in files.values() if not path.is_file()]:
        raise InputError(f"{odd[0]} is not a file that can be read.", "Remove it.")
    return files


class Luggage:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._sdks: dict[Path, Parcel] = {}
        self._places: dict[tuple[str, str], str] = {}
        self._names: dict[str, str] = {}  # a path on the board -> what the user calls it
        self._to_keep: dict[str, Parcel] = {}
        self._to_lend: dict[str, Parcel] = {}
        self._sent: set[str] = set()

    def add_sdk(self, sdk: Sdk) -> None:
        if sdk.path not in self._sdks:
            names = [*(name for name in sdk.manifest.files if not name.startswith(_NOT_FOR_RUNNING)), MANIFEST_PATH]
            if absent := [name for name in names if ".." in Path(name).parts or not (sdk.path / name).is_file()]:
                raise sdk.changed_error(absent[0])
            self._sdks[sdk.path] = parcel_of(sdk.path, {name: sdk.path / name for name in names})
            self._add(self._sdks[sdk.path], is_passing=False)
        self._names[self.folder_of(sdk)] = str(sdk.path)

    def parcel_of(self, sdk: Sdk) -> Parcel:
        return self._sdks[sdk.path]

    def folder_of(self, sdk: Sdk) -> str:
        return f"{self._visit.facts['cache']}/{store.folder_of(self._sdks[sdk.path])}"

    def add_option(self, name: str, value: str) -> str:
        """The value that the option has on the board."""
        if name == "input":
            return with_files_replaced(value, lambda file: self._add_named(name, file))
        return self._add_named(name, value) if names_a_file(name) and value else value

    def names(self) -> list[tuple[str, str]]:
        """The longest first, as one may start with another."""
        return sorted(self._names.items(), key=lambda pair: -len(pair[0]))

    def send(self) -> None:
        for waiting, deliver in ((self._to_keep, store.keep), (self._to_lend, store.lend)):
            if waiting:
                deliver(self._visit, list(waiting.values()))
                self._sent |= set(waiting)
                waiting.clear()

    def _add_named(self, option: str, text: str) -> str:
        path = Path(text)
        for folder, parcel in self._sdks.items():
            if (
                option == "load-library"
                and path.is_relative_to(folder)
                and str(path.relative_to(folder)) in parcel.files
            ):
                return f"{store.folder_of(parcel)}/{path.relative_to(folder)}"
        if (option, text) in self._places and not is_scratch(path):
            return self._places[option, text]
        if not path.is_file() and not path.is_dir():
            problem = "is not a file or a folder" if path.exists() else "does not exist"
            raise InputError(f"{text} {problem}.", "With --host, name files on this machine: they are sent.")
        if path.is_dir():
            files, inside = _read_from(path, option), ""
        else:
            files = with_its_libraries(path) if option == "load-library" else {path.name: path}
            inside = f"/{next(iter(files))}"
        place = self._add(parcel_of(path, files), is_passing=is_scratch(path)) + inside
        self._places[option, text], self._names[place] = place, os.fspath(text)
        return place

    def _add(self, parcel: Parcel, *, is_passing: bool) -> str:
        folder = f"{self._visit.work}/{store.folder_of(parcel)}" if is_passing else store.folder_of(parcel)
        if folder not in self._sent:
            (self._to_lend if is_passing else self._to_keep)[folder] = parcel
        return folder
