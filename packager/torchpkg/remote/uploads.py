"""What a command needs on the board: collected first, so that the space for all of it can be checked, then sent."""

import os
from pathlib import Path

from torchpkg.errors import InputError
from torchpkg.remote import store
from torchpkg.remote.file_set import FileSet, file_set_of
from torchpkg.remote.session import SshSession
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


class Uploads:
    def __init__(self, session: SshSession) -> None:
        self._session = session
        self._sdks: dict[Path, FileSet] = {}
        self._places: dict[tuple[str, str], str] = {}
        self._names: dict[str, str] = {}  # a path on the board -> what the user calls it
        self._for_cache: dict[str, FileSet] = {}
        self._for_session: dict[str, FileSet] = {}
        self._sent: set[str] = set()

    def add_sdk(self, sdk: Sdk) -> None:
        if sdk.path not in self._sdks:
            names = [*(name for name in sdk.manifest.files if not name.startswith(_NOT_FOR_RUNNING)), MANIFEST_PATH]
            if absent := [name for name in names if ".." in Path(name).parts or not (sdk.path / name).is_file()]:
                raise sdk.changed_error(absent[0])
            self._sdks[sdk.path] = file_set_of(sdk.path, {name: sdk.path / name for name in names})
            self._add(self._sdks[sdk.path], is_temporary=False)
        self._names[self.folder_of(sdk)] = str(sdk.path)

    def file_set_of(self, sdk: Sdk) -> FileSet:
        return self._sdks[sdk.path]

    def folder_of(self, sdk: Sdk) -> str:
        return f"{self._session.facts['cache']}/{store.folder_of(self._sdks[sdk.path])}"

    def add_option(self, name: str, value: str) -> str:
        """The value that the option has on the board."""
        if name == "input":
            return with_files_replaced(value, lambda file: self._add_named(name, file))
        return self._add_named(name, value) if names_a_file(name) and value else value

    def names(self) -> list[tuple[str, str]]:
        """The longest first, as one may start with another."""
        return sorted(self._names.items(), key=lambda pair: -len(pair[0]))

    def send(self) -> None:
        for waiting, deliver in (
            (self._for_cache, store.upload_to_cache),
            (self._for_session, store.upload_for_session),
        ):
            if waiting:
                deliver(self._session, list(waiting.values()))
                self._sent |= set(waiting)
                waiting.clear()

    def _add_named(self, option: str, text: str) -> str:
        path = Path(text)
        for folder, file_set in self._sdks.items():
            if (
                option == "load-library"
                and path.is_relative_to(folder)
                and str(path.relative_to(folder)) in file_set.files
            ):
                return f"{store.folder_of(file_set)}/{path.relative_to(folder)}"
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
        place = self._add(file_set_of(path, files), is_temporary=is_scratch(path)) + inside
        self._places[option, text], self._names[place] = place, os.fspath(text)
        return place

    def _add(self, file_set: FileSet, *, is_temporary: bool) -> str:
        folder = f"{self._session.work}/{store.folder_of(file_set)}" if is_temporary else store.folder_of(file_set)
        if folder not in self._sent:
            (self._for_session if is_temporary else self._for_cache)[folder] = file_set
        return folder
