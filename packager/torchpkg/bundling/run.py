"""From the named files to a checked bundle, which takes its place in one rename."""

from pathlib import Path
from typing import TYPE_CHECKING

from torchpkg.bundling.gather import Contents
from torchpkg.bundling.licensing import component_for
from torchpkg.bundling.named import Named, sdk_of, sort_files
from torchpkg.bundling.spec import BundleSpec
from torchpkg.bundling.write import inputs_from_sdk, write_bundle
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.publish.terms import proprietary_error
from torchpkg.runner.plans import is_plan, is_standalone_plan
from torchpkg.sdk.components import Component
from torchpkg.sdk.folder import LIBTORCH, Sdk
from torchpkg.sdk.install import check_destination, put_in_place
from torchpkg.system.files import real_path, scratch_folder
from torchpkg.system.progress import log, step
from torchpkg.verification.run import check_files

if TYPE_CHECKING:
    from torchpkg.trimming.plans import NoLibtorch
    from torchpkg.trimming.run import Trim


def bundle(spec: BundleSpec) -> Sdk:
    """Make a bundle. Whatever was at its place stays there until the new one has passed every check."""
    output = real_path(Path(spec.output).expanduser())
    if not spec.trim_to and (spec.keep or spec.inputs or spec.mode or spec.build_dir):
        raise InputError("--keep, --input, --mode and --build-dir are for trimming.", "Name a model with --trim-to.")
    named = sort_files(spec)
    check_destination(output, kind="bundle", kept=named.data)
    sdk = sdk_of(named, spec.sdk)
    if output.is_relative_to(sdk.path):
        raise InputError(f"{output} would be inside the SDK.", "Give -o a place outside it.")
    with step(f"Gathering libraries, with {sdk}"):
        contents = Contents(named, sdk, spec)
        owners = _owners(named, contents)
    _check_names([*owners, *(name for each in owners.values() for name in (each.source, *dict(each.license_files)))])
    if not spec.allow_proprietary:
        _refuse_proprietary(sdk, contents, owners)
    trim, record = _plan_trim(spec, sdk, contents), None
    with scratch_folder(output.parent) as scratch:
        if trim:
            sdk, record = trim.make_sdk(scratch / "sdk")
            contents = Contents(named, sdk, spec)  # it needs fewer libraries now
        staged = write_bundle(sdk, contents, named, owners, record, scratch / "bundle")
        report = check_files(staged, spec.target, spec.cpu)
        if not report.passed:
            raise TorchpkgError(
                f"The bundle fails its checks:\n{report.describe(failures_only=True)}", f"{output} was left as it was."
            )
        if trim:
            trim.check(staged, sdk, scratch / "check")
        check_destination(output, kind="bundle", kept={name: staged.path / name for name in named.data})
        put_in_place(staged.path, output)
    return Sdk(output, staged.manifest)


def _plan_trim(spec: BundleSpec, sdk: Sdk, contents: Contents) -> "Trim | NoLibtorch | None":
    if not spec.trim_to:
        return None
    # NumPy is slow to import.
    from torchpkg.trimming.plans import NoLibtorch
    from torchpkg.trimming.run import Trim

    if all(map(is_standalone_plan, spec.trim_to)) and LIBTORCH not in contents.from_sdk.files:
        return NoLibtorch(spec, sdk)
    if all(map(is_plan, spec.trim_to)) and sdk.manifest.compiled is None:
        needing = [Path(plan).name for plan in spec.trim_to if not is_standalone_plan(plan)] or ["a program"]
        log.warning("%s needs libtorch. That of an SDK from a wheel cannot be trimmed, so it stays whole.", needing[0])
        return None
    return Trim(spec, sdk, contents)


def _owners(named: Named, contents: Contents) -> dict[str, Component]:
    owners = {file.place: component_for(file.elf.path, file.elf) for file in contents.own}
    owners |= {place: owners[file.place] for file in contents.own for place in file.other_places}
    added: dict[str, Component] = {}  # a folder is one component
    for name, path in named.data.items():
        _, top, *below = name.split("/")
        if top not in added:
            added[top] = component_for(path.parents[len(below) - 1] if below else path)
        owners[name] = added[top]
    return owners


def _check_names(names: list[str]) -> None:
    """The manifest is JSON, which holds only text."""
    if odd := [name for name in names if not name.isprintable()]:
        raise InputError(f"The name {odd[0]!a} is not printable text in this locale.", "Rename that file.")


def _refuse_proprietary(sdk: Sdk, contents: Contents, owners: dict[str, Component]) -> None:
    taken = inputs_from_sdk(sdk.manifest, contents.from_sdk.files)
    terms = {each.name: sdk.path / each.license_files[0] for each in taken if not each.redistributable}
    terms |= {each.name: each.license_files[0][1] for each in owners.values() if not each.redistributable}
    if terms:
        raise proprietary_error("bundle", terms)
