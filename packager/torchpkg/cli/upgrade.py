from pathlib import Path

import click

from torchpkg.cli.common import json_option, offline_option, sdk_argument, show
from torchpkg.cli.info import describe, summary
from torchpkg.sdk.folder import Sdk
from torchpkg.system.progress import log
from torchpkg.system.screening import listed
from torchpkg.upgrading.run import upgrade


@click.command("upgrade")
@sdk_argument
@click.option("-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="Compilers to run at once.")
@offline_option
@json_option
def command(sdk_folder: Path | None, jobs: int | None, offline: bool, as_json: bool) -> None:
    """Give an SDK this torchpkg's runner and build files, and verify it.

    libtorch, its BLAS, the backends and your own files stay as they are.
    """
    done = upgrade(Sdk.open(sdk_folder, or_bundle=True).path, offline=offline, jobs=jobs)
    for before, now in done.users_files.items():
        if now != before:
            log.warning("Your %s is now %s.", before, now)
    verdict = "Already up to date." if done.was_current else "Upgraded and verified."
    if done.users_files:
        verdict = f"Kept, as you had added or edited them:\n{listed(list(done.users_files.values()))}\n\n{verdict}"
    document = summary(done.sdk) | {"upgraded": not done.was_current, "users_files": done.users_files}
    del document["files"]
    show(document, f"{describe(done.sdk)}\n\n{verdict}", as_json)
