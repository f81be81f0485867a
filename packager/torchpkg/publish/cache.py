"""Puts an SDK into Conan's cache: whole and tested, or not at all."""

from pathlib import Path

from torchpkg.publish import conan
from torchpkg.publish.journal import journal
from torchpkg.publish.listing import read_listing
from torchpkg.publish.variant import Variant, check_replaceable
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.manifest import MANIFEST_PATH
from torchpkg.system.cache import scratch
from torchpkg.system.progress import log, step


def export(sdk: Sdk, variant: Variant, profile: str) -> str:
    """Gives the package's full reference, revisions included."""
    with journal() as record, scratch() as folder:
        workspace = conan.Workspace.make(folder, profile)
        package = _store(sdk.path, variant, workspace, record)
        with step("Building and running the test package"):
            arguments = [*workspace.profiles, *variant.option_flags, "-c=tools.cmake.cmaketoolchain:generator=Ninja"]
            tested = conan.run("test", workspace.recipe / "test_package", package.partition(":")[0], *arguments)
        conan.succeeded(tested, "run a model with the package", "It was not published. See `torchpkg doctor`.")
    return package


def _store(sdk: Path, variant: Variant, workspace: conan.Workspace, record: Path) -> str:
    listing = read_listing(variant)
    earlier = listing.binary_of(variant)
    published = _folder_of(earlier.package) if earlier else None
    if published:
        check_replaceable(variant, sdk, published, "Conan's cache")
    recipe = conan.query("export", workspace.recipe, *variant.naming, "--no-remote")["reference"].partition("%")[0]
    if recipe not in listing.recipes:
        record.write_text(f"{recipe}\n")
    for binary in listing.hidden_by(recipe, variant):
        if folder := _folder_of(binary.package):
            with step(f"Copying {binary.package} to the new recipe revision"):
                workspace.export(folder, binary.variant, journal=record)
        else:
            log.warning("%s is damaged, and stays behind. Publish it again, or `conan remove` it.", binary.package)
    # Conan would delete the copy that it has, which others may be using, before it moves the new one in.
    if earlier and published and earlier.recipe == recipe and _same(sdk, published):
        return earlier.package
    with step(f"Putting {variant.reference} into Conan's cache"):
        return workspace.export(sdk, variant, journal=record)


def _folder_of(package: str) -> Path | None:
    """None if Conan lists a package whose files are gone or changed."""
    whole = conan.run("cache", "check-integrity", package).status == 0
    return Path(conan.answer("cache", "path", package)) if whole else None


def _same(first: Path, second: Path) -> bool:
    return (first / MANIFEST_PATH).read_bytes() == (second / MANIFEST_PATH).read_bytes()
