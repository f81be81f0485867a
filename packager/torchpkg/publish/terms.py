"""What an SDK must meet before it leaves this machine."""

from torchpkg.errors import InputError, TorchpkgError
from torchpkg.sdk.folder import Sdk
from torchpkg.verification.report import Report


def check_redistributable(sdk: Sdk, allow_proprietary: bool) -> None:
    restricted = [each for each in sdk.manifest.inputs if not each.redistributable]
    if restricted and not allow_proprietary:
        names = " and ".join(each.name for each in restricted)
        raise InputError(
            f"This SDK holds {names}, whose proprietary licence restricts passing it on to others.",
            f"Read {sdk.path / restricted[0].license_files[0]}. If it covers your use, add --allow-proprietary.",
        )


def check_passed(sdk: Sdk, report: Report) -> None:
    if not report.passed:
        raise TorchpkgError(
            f"{sdk.path} fails verification:\n{report.describe(failures_only=True)}", "Nothing was passed on."
        )
