"""What the cache or a remote holds of one reference, under all of its recipe revisions."""

import re
from dataclasses import dataclass, replace

from torchpkg.errors import TorchpkgError
from torchpkg.publish import conan
from torchpkg.publish.variant import Variant


@dataclass(frozen=True)
class Binary:
    variant: Variant
    recipe: str  # the reference, with its revision
    package: str  # the full reference
    time: float


@dataclass(frozen=True)
class Listing:
    recipes: list[str]  # the latest last
    binaries: list[Binary]  # for each variant, the one that was published last

    def binary_of(self, variant: Variant) -> Binary | None:
        return next((each for each in self.binaries if each.variant.options == variant.options), None)

    def hidden_by(self, recipe: str, variant: Variant) -> list[Binary]:
        """The other variants that consumers would lose with that recipe revision as the latest."""
        return [each for each in self.binaries if each.recipe != recipe and each.variant.options != variant.options]


def read_listing(variant: Variant, remote: str | None = None) -> Listing:
    where = [f"--remote={remote}"] if remote else []
    (found,) = conan.query("list", f"{variant.reference}#*:*#latest", *where).values()
    if "error" in found and not re.match(r"Recipe ('.*' )?not found", found["error"]):
        if remote:
            raise conan.remote_error(remote, found["error"])
        raise TorchpkgError(f"Conan cannot list its cache: {found['error']}", conan.SET_UP_ADVICE)
    revisions = sorted(found.get(variant.reference, {}).get("revisions", {}).items(), key=lambda r: r[1]["timestamp"])
    recipes, binaries = [], []
    for revision, contents in revisions:
        recipes.append(recipe := f"{variant.reference}#{revision}")
        for package_id, package in contents.get("packages", {}).items():
            options = package.get("info", {}).get("options", {})
            if options.keys() == variant.options.keys():
                binaries += [
                    Binary(replace(variant, options=options), recipe, f"{recipe}:{package_id}#{prev}", at["timestamp"])
                    for prev, at in package.get("revisions", {}).items()
                ]
            elif revision == revisions[-1][0]:
                raise TorchpkgError(
                    f"{remote or 'The Conan cache'} has {recipe}, whose options this torchpkg does not know. "
                    "Publishing would hide its binaries.",
                    "Upgrade torchpkg, or take that revision out with `conan remove`.",
                )
    newest = {frozenset(each.variant.options.items()): each for each in sorted(binaries, key=lambda each: each.time)}
    return Listing(recipes, list(newest.values()))
