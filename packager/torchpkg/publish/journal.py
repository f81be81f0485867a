"""Takes back what an unfinished `publish` put into Conan's cache, and nothing that other Conan runs put there."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from torchpkg.publish import conan
from torchpkg.system.cache import cache_folder, locked
from torchpkg.system.files import digest_of


@contextmanager
def journal() -> Iterator[Path]:
    """A file with a line for each new thing: a package's folder, which the recipe writes, or a recipe revision."""
    home = digest_of(str(Path(conan.answer("config", "home")).resolve()))[:16]
    path = cache_folder() / "publishing" / home
    path.parent.mkdir(parents=True, exist_ok=True)
    # Conan's cache is not safe for two writers.
    with locked("conan"):
        if path.exists():  # the last one was killed
            _undo(path)
        path.touch()
        try:
            yield path
        except BaseException:
            _undo(path)
            raise
        path.unlink()


def _undo(path: Path) -> None:
    with path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # Conan can outlive a torchpkg that was killed
        for line in map(os.fsdecode, reversed(file.read().splitlines())):
            (_remove_package if line.startswith("/") else _remove_empty_recipe)(line)
    path.unlink()


def _remove_package(folder: str) -> None:
    found = conan.run("cache", "ref", folder)
    if "not found in cache" in found.stderr:
        shutil.rmtree(folder, ignore_errors=True)
    else:
        package = conan.succeeded(found, f"tell what {folder} is", conan.SET_UP_ADVICE).strip()
        conan.answer("remove", package, "--confirm")


def _remove_empty_recipe(recipe: str) -> None:
    """It would hide the binaries of the earlier revisions."""
    reference, _, revision = recipe.partition("#")
    (found,) = conan.query("list", f"{recipe}:*").values()
    if reference in found and not found[reference]["revisions"][revision]["packages"]:
        conan.answer("remove", recipe, "--confirm")
