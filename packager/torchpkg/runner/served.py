"""One runner's process for many models in turn, since libtorch takes a while to start."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from torchpkg.runner.connection import start_child
from torchpkg.runner.options import encode_options
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import Launcher


class Served:
    def __init__(self, sdk: Sdk, launcher: Launcher, stderr: int | None = None) -> None:
        self._launcher, self._link = launcher, start_child(sdk, launcher, "it serves many models", stderr)

    def open(self, options: Mapping[str, object]) -> None:
        """In place of the earlier model. The keys are the runner's flags."""
        self._link.connection.open(encode_options(options, self._launcher))

    def request(self, command: str, options: Mapping[str, object], arguments: Sequence[Any] = ()) -> tuple[Any, Any]:
        """The report, and the value."""
        encoded = encode_options(options, self._launcher)
        report, value = self._link.connection.request(command, encoded, tuple(arguments))
        return json.loads(report), value

    def kill(self) -> None:
        """From any thread. A request in progress then fails."""
        if self._link.child:
            self._link.child.kill()
