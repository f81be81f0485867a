"""The peers on the machine that is measured. They bring their own Python, since a board often has none."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from peers.catalog import PEERS, Peer
from peers.converting import converted
from peers.fitness import checked_error, reason_of
from peers.installing import installed
from workloads import Workload

from torchpkg.errors import BoardError, TorchpkgError
from torchpkg.remote import store
from torchpkg.remote.file_set import file_set_of
from torchpkg.remote.session import SshSession
from torchpkg.sdk.launch import Launcher
from torchpkg.system import process
from torchpkg.system.distros import parse_version
from torchpkg.system.files import list_files

_TIMEOUT_SECONDS = 3600


class TimedPeer:
    def __init__(self, peer: Peer, launcher: Launcher, session: SshSession | None) -> None:
        """Raises TorchpkgError if the peer cannot be installed there."""
        self.peer, self._session = peer, session
        own = installed(peer, launcher.arch)
        if parse_version(launcher.glibc) < parse_version(own.glibc):
            raise TorchpkgError(f"It needs glibc {own.glibc}, and the machine has {launcher.glibc}.")
        python = self._folder_there(own.python.parent.parent, "Python", "bin/python3.11", "lib/")
        packages = self._folder_there(own.packages, peer.title, "")
        self._command = [f"{python}/bin/python3.11", "-IB", self._there(own.scripts)[0], packages, peer.name]
        self._libraries = self._there(own.libraries)

    def prepare(self, model: Workload, precision: str, seconds: float) -> tuple[float, Callable[[], float]]:
        """Its error, and a function that gives a call's milliseconds. Raises TorchpkgError if it fails or is wrong."""
        files = [*self._there(converted(self.peer, model, precision)), *self._libraries]
        command = [*self._command, precision, f"--seconds={seconds}", "--files", *files]
        command += ["--inputs", *self._there(model.inputs)]
        error = checked_error(model, np.array(self._run(command)["answer"], np.float32), precision)
        return error, lambda: float(self._run(command)["p50_ms"])

    def _run(self, command: list[str]) -> dict[str, Any]:
        if self._session:
            finished = self._session.run(command, "", _TIMEOUT_SECONDS)
        else:
            finished = process.run(command, check=False, timeout=_TIMEOUT_SECONDS)
        if finished.status != 0:
            raise TorchpkgError(f"{self.peer.title} {finished.ending}:\n{finished.tail}", "--no-peer leaves it out.")
        # Some peers print lines of their own.
        return json.loads(next(line for line in finished.stdout.splitlines() if line.startswith('{"answer"')))

    def _there(self, paths: Sequence[Path]) -> list[str]:
        """Files of one folder, which stay side by side."""
        if not paths:
            return []
        folder = self._sent(paths[0].parent, paths[0].name, [path.name for path in paths])
        return [f"{folder}/{path.name}" for path in paths]

    def _folder_there(self, folder: Path, title: str, *prefixes: str) -> str:
        names = (name for name in list_files(folder) if name.startswith(prefixes) and (folder / name).is_file())
        needed = [name for name in names if not name.endswith((".pyc", ".a", ".h")) and "/tests/" not in name]
        return self._sent(folder, title, needed)

    def _sent(self, folder: Path, title: str, names: list[str]) -> str:
        if not self._session:
            return str(folder)
        file_set = file_set_of(folder / title, {name: folder / name for name in names})
        store.upload_to_cache(self._session, [file_set])
        return store.folder_of(file_set)


@dataclass
class PeersThere:
    """The peers on the machine, and why others do not run."""

    launcher: Launcher
    session: SshSession | None
    wanted: list[str]
    installed: dict[str, TimedPeer] = field(default_factory=dict)
    not_installed: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    def enter(
        self, name: str, model: Workload, precision: str, seconds: float
    ) -> tuple[float, Callable[[], float]] | None:
        """As TimedPeer.prepare. A peer is installed when it is first needed."""
        if name not in self.wanted or name in self.not_installed:
            return None
        try:
            if name not in self.installed:
                self.installed[name] = TimedPeer(PEERS[name], self.launcher, self.session)
            return self.installed[name].prepare(model, precision, seconds)
        except BoardError:
            raise
        except TorchpkgError as error:
            if name in self.installed:
                self.left_out.append(
                    f"{PEERS[name].title} is left out of {model.name} in {precision}. {reason_of(error)}"
                )
            else:
                self.not_installed[name] = reason_of(error)
            return None
