"""`--host`: the work on another machine, through the user's own ssh."""

from contextlib import AbstractContextManager, nullcontext

from torchpkg.sdk.launch import Launcher


def board_or_none(host: str | Launcher | None) -> AbstractContextManager[Launcher | None]:
    if not isinstance(host, str):
        return nullcontext(host)
    from torchpkg.remote.board import board_at  # slow to import

    return board_at(host)
