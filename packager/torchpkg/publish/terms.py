"""What an SDK or a bundle must meet before it leaves this machine."""

from collections.abc import Mapping
from pathlib import Path

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.sdk.folder import Sdk
from torchpkg.verification.report import Report


def check_redistributable(sdk: Sdk, allow_proprietary: bool) -> None:
    terms = {each.name: sdk.path / each.license_files[0] for each in sdk.manifest.inputs if not each.redistributable}
    if terms and not allow_proprietary:
        raise proprietary_error(sdk.manifest.kind, terms)


def proprietary_error(kind: str, terms: Mapping[str, Path]) -> InputError:
    return InputError(
        f"This {kind} holds {' and '.join(terms)}, whose proprietary licence restricts passing it on to others.",
        f"Read {next(iter(terms.values()))}. If it covers your use, add --allow-proprietary.",
    )


def check_passed(sdk: Sdk, report: Report) -> None:
    if not report.passed:
        raise TorchpkgError(
            f"{sdk.path} fails verification:\n{report.describe(failures_only=True)}", "Nothing was passed on."
        )
