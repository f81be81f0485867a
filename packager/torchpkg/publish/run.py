"""`torchpkg publish`, from the checks that cost nothing to the upload."""

from dataclasses import dataclass
from pathlib import Path

from torchpkg.publish import conan
from torchpkg.publish.cache import export
from torchpkg.publish.consumer import consumer_folder, host_profile, write_consumer
from torchpkg.publish.remote import upload
from torchpkg.publish.terms import check_passed, check_redistributable
from torchpkg.publish.variant import Variant, variant_of
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import consumer_toolchain, launcher_for
from torchpkg.verification.run import verify


@dataclass(frozen=True)
class Publication:
    variant: Variant
    package: str
    consumer: Path


def publish(sdk: Sdk, *, remote: str | None, label: str | None, allow_proprietary: bool, offline: bool) -> Publication:
    sdk.require_current_runner()
    variant = variant_of(sdk.manifest, label)
    folder = consumer_folder(variant)
    if remote is not None:
        check_redistributable(sdk, allow_proprietary)
        conan.check_remote(remote, variant)
    check_passed(sdk, verify(sdk, offline=offline))
    profile = host_profile(sdk, consumer_toolchain(sdk, offline=offline), launcher_for(sdk, offline=offline))
    package = export(sdk, variant, profile)
    conan.ensure_default_profile()
    write_consumer(folder, variant, profile)
    if remote is not None:
        upload(package, variant, remote)
    return Publication(variant, package, folder)
