"""What the first bytes of a model's file say of it."""

import os

from torchpkg import _native
from torchpkg.errors import InputError


def is_plan(path: "str | os.PathLike[str]") -> bool:
    return _native.plan_needs_libtorch(os.fsencode(path)) is not None


def is_standalone_plan(path: "str | os.PathLike[str]") -> bool:
    return _native.plan_needs_libtorch(os.fsencode(path)) is False


def refuse_plan(path: "str | os.PathLike[str]", command: str) -> None:
    if is_plan(path):
        raise InputError(
            f"{os.fspath(path)} is a plan, whose layers and precision are settled.",
            f"Give `torchpkg {command}` the model that it was made from.",
        )
