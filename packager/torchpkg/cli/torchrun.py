"""The `torchrun-cpp` command: finds the SDK and becomes its runner, which parses everything else."""

import sys

from torchpkg import _native
from torchpkg.cli.common import become, reporting
from torchpkg.errors import InputError
from torchpkg.sdk.folder import RUNNER_PROGRAM, Sdk
from torchpkg.sdk.launch import launcher_for
from torchpkg.system.cache import is_offline


def split_sdk(arguments: list[str]) -> tuple[str | None, list[str]]:
    sdk, others = None, []
    remaining = iter(arguments)
    for argument in remaining:
        if argument == "--":
            others += [argument, *remaining]
        elif argument == "--sdk" or argument.startswith("--sdk="):
            sdk = next(remaining, "") if argument == "--sdk" else argument.removeprefix("--sdk=")
            if not sdk:
                raise InputError("--sdk needs a folder.", "Write --sdk DIR.")
        else:
            others.append(argument)
    return sdk, others


def main() -> None:
    with reporting("--json" in sys.argv):
        folder, arguments = split_sdk(sys.argv[1:])
        if "--help" in arguments or "-h" in arguments:
            print(_native.usage(), end="")  # so that help needs no SDK
            return
        sdk = Sdk.open(folder)
        launcher = launcher_for(sdk, offline=is_offline())
        become(launcher, sdk.path / RUNNER_PROGRAM, arguments)
