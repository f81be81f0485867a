"""Uploads a package so that, wherever it is cut, consumers get what they got before.

A server lists a revision once it has its conanmanifest.txt, which `conan upload` sends even after another file failed,
and for a recipe before any binary. So Conan only prepares the files here, and is then given them in a safer order.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from torchpkg.publish import conan
from torchpkg.publish.listing import Binary, read_listing
from torchpkg.publish.variant import Variant, check_replaceable
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system import process
from torchpkg.system.cache import scratch
from torchpkg.system.progress import log, step

_LAST = "conanmanifest.txt"
_DAMAGED = re.compile(r"Corrupted |Error while extracting|[Bb]inary package not found|Recipe not found")


def upload(package: str, variant: Variant, remote: str) -> None:
    """Only this binary is new to the remote, never another variant that happens to be in the cache."""
    recipe, sdk = package.partition(":")[0], Path(conan.answer("cache", "path", package))
    listing = read_listing(variant, remote)
    earlier, is_there = listing.binary_of(variant), False
    if earlier:
        with step(f"Looking at what {remote} has"), _store(remote) as store:
            if published := store.download(earlier.package):
                check_replaceable(variant, sdk, published, f"The remote {remote}")
                is_there = earlier.package == package
    with _store(remote) as store:
        is_whole = recipe in listing.recipes and store.has_recipe(recipe)
        is_ready = is_whole and recipe == listing.recipes[-1]
        prepared = {} if is_ready else store.prepare(recipe, "--only-recipe", from_cache=True)
        if not is_whole:
            store.send(prepared, last=False)
        for binary in listing.hidden_by(recipe, variant):
            _carry_over(binary, remote)
        if not is_there:
            with step(f"Uploading to {remote}"):
                store.publish(sdk, variant)
        if not is_ready:
            store.send(prepared, last=True)


def _carry_over(binary: Binary, remote: str) -> None:
    """From the remote's own copy, so that nothing reaches it that it did not have."""
    with step(f"Copying {binary.package} to the new recipe revision on {remote}"), _store(remote) as store:
        if sdk := store.download(binary.package):
            store.publish(sdk, binary.variant)
        else:
            log.warning("%s is damaged, and stays behind. Publish it again, or `conan remove` it.", binary.package)


@dataclass(frozen=True)
class _Store:
    """A Conan cache for one transfer, so that the user's gets no downloads and no half-written archive."""

    folder: Path
    remote: str

    @property
    def _settings(self) -> tuple[str, ...]:
        return ("-cc", f"core.cache:storage_path={self.folder / 'p'}", "-cc", "core.download:download_cache=")

    def download(self, package: str) -> Path | None:
        """None if the server lists it with half of its archive, as after a cut `conan upload`."""
        found = self._fetch(package, f"*/p/{MANIFEST_PATH}")
        return found.parents[2] if found else None

    def has_recipe(self, recipe: str) -> bool:
        found = self._fetch(recipe, "*/e/conanfile.py", "--only-recipe")
        ours = Path(conan.answer("cache", "path", recipe), "conanfile.py")
        return found is not None and found.read_bytes() == ours.read_bytes()

    def _fetch(self, reference: str, pattern: str, *arguments: str) -> Path | None:
        fetched = conan.run("download", reference, f"--remote={self.remote}", *arguments, *self._settings)
        if fetched.status != 0 and _DAMAGED.search(fetched.stderr):
            return None
        self._check(fetched, "download from")
        return next((self.folder / "p").glob(pattern), None)

    def publish(self, sdk: Path, variant: Variant) -> None:
        workspace = conan.Workspace.make(self.folder, conan.bare_profile(Sdk.open(sdk).manifest.arch))
        prepared = self.prepare(workspace.export(sdk, variant, *self._settings))
        self.send(prepared, last=False)
        self.send(prepared, last=True)

    def prepare(self, reference: str, *arguments: str, from_cache: bool = False) -> Any:
        """Compresses, and lists the files. Nothing is sent."""
        arguments += ("--dry-run", "--force", "--format=json", *(() if from_cache else self._settings))
        return json.loads(self._check(conan.run("upload", reference, f"--remote={self.remote}", *arguments), "ask"))

    def send(self, prepared: Any, *, last: bool) -> None:
        """Of the package, or of the recipe if there is none: the file that makes it count, or all the others."""
        document = json.loads(json.dumps(prepared))
        (recipe,) = (each for ref in document[self.remote].values() for each in ref["revisions"].values())
        packages = [each for package in recipe.get("packages", {}).values() for each in package["revisions"].values()]
        recipe["upload"] = not packages
        for each in packages or [recipe]:
            each["files"] = {name: path for name, path in each["files"].items() if (name == _LAST) == last}
        (self.folder / "list.json").write_text(json.dumps(document))
        self._check(conan.run("upload", "--list", self.folder / "list.json", f"--remote={self.remote}"), "upload to")

    def _check(self, finished: process.Finished, verb: str) -> str:
        error = finished.stderr.rpartition("\nERROR: ")[2]
        advice = conan.remote_advice(self.remote, error)
        return conan.succeeded(replace(finished, stderr=error), f"{verb} {self.remote}", advice)


@contextmanager
def _store(remote: str) -> Iterator[_Store]:
    with scratch() as folder:
        yield _Store(folder, remote)
