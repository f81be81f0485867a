"""A launcher for another machine. Its callers name this machine's files, and read its names in what comes back."""

import itertools
import json
import os
import shlex
import shutil
import socket
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from torchpkg.errors import BoardError
from torchpkg.remote import store
from torchpkg.remote.fitness import arch_of, glibc_of, require_fit
from torchpkg.remote.results import fetch_results, places_of_results
from torchpkg.remote.session import SshSession, open_session
from torchpkg.remote.uploads import Uploads
from torchpkg.runner.options import as_several, map_options
from torchpkg.sdk.folder import RUNNER_PROGRAM, Sdk
from torchpkg.sdk.launch import LOADER_VARIABLES, Launcher
from torchpkg.system import process
from torchpkg.system.arch import Arch
from torchpkg.system.cache import scratch
from torchpkg.system.elf import read_elf
from torchpkg.system.patcher import Patcher

_CANNOT_EXECUTE = 126


class Board(Launcher):
    def __init__(self, session: SshSession) -> None:
        super().__init__()
        self.host, self.system = session.host, session.system
        self._session, self._uploads = session, Uploads(session)
        self._numbers = itertools.count()
        self._uploading = threading.Lock()

    @property
    def arch(self) -> Arch:
        return arch_of(self._session)

    @property
    def glibc(self) -> str:
        return glibc_of(self._session)

    def expect(self, sdks: Sequence[Sdk], options: Mapping[str, object] | None = None) -> None:
        self._send(sdks, [f"--{name}={each}" for name, given in (options or {}).items() for each in as_several(given)])

    def _send(self, sdks: Sequence[Sdk], arguments: Sequence[str | Path]) -> None:
        for sdk in sdks:
            if not sdk.manifest.bundle:
                sdk.require_current_runner()  # before it is sent
            require_fit(self._session, sdk)
        with self._uploading:
            for sdk in sdks:
                self._uploads.add_sdk(sdk)
            map_options(arguments, self._uploads.add_option)
            self._uploads.send()

    def alone(self) -> AbstractContextManager[None]:
        return nullcontext()  # the whole session is

    def option(self, name: str, value: str) -> str:
        with self._uploading:
            there = self._uploads.add_option(name, value)
            self._uploads.send()
        return there

    def changed_files(self, sdk: Sdk) -> list[str] | None:
        return store.changed_files(self._session, self._uploads.file_set_of(sdk))

    def run_command(
        self, sdk: Sdk, arguments: Sequence[str | Path], *, without: Sequence[str] = (), timeout: float = 3600
    ) -> process.Finished:
        results, wanted = f"{self._session.work}/results-{next(self._numbers)}", places_of_results(arguments)

        def translate(name: str, value: str) -> str:
            return f"{results}/{name}" if name in wanted and value else self.option(name, value)

        self._send([sdk], arguments)
        command = [f"{self._uploads.folder_of(sdk)}/{RUNNER_PROGRAM}", *map_options(arguments, translate)]
        before = f"mkdir {shlex.quote(results)}" if wanted else ""
        finished = self._run(command, before, without, timeout, is_json="--json" in arguments)
        if wanted:
            fetch_results(self._session, results, wanted)
        return finished

    def run_program(
        self, sdk: Sdk, program: Path, *, only: Mapping[str, str] | None = None, timeout: float = 600
    ) -> process.Finished:
        self.expect([sdk])
        folder = self._uploads.folder_of(sdk)
        if program.is_relative_to(sdk.path):
            there = f"{folder}/{program.relative_to(sdk.path)}"
        else:
            with scratch() as temporary:
                # The same run path, for the SDK's place on the board.
                copy = Path(shutil.copy(program, temporary))
                run_path = ":".join(read_elf(copy).run_paths).replace(str(sdk.path), folder)
                Patcher(copy, sdk.manifest.arch).set_run_path(run_path)
                there = self.option("model", str(copy))
        environment = [] if only is None else ["env", "-i", *(f"{name}={value}" for name, value in only.items())]
        return self._run([*environment, there], "", LOADER_VARIABLES, timeout)

    def serve(
        self, sdk: Sdk, ours: socket.socket, theirs: socket.socket, stderr: int | None, *, without: Sequence[str] = ()
    ) -> "subprocess.Popen[str]":
        self.expect([sdk])
        command = [f"{self._uploads.folder_of(sdk)}/{RUNNER_PROGRAM}", "--serve-stdio"]
        return self._session.attach(command, _unsetting(without), ours, theirs, stderr)

    def stop(self, served: "subprocess.Popen[str]") -> None:
        served.kill()
        with suppress(BoardError):  # a board that has lost the connection stops its jobs itself
            self._session.kill_attached(served)

    def check_ending(self, finished: process.Finished) -> None:
        self._session.check_connection()
        self._check_started(finished)

    def with_local_names(self, text: str) -> str:
        for there, here in self._uploads.names():
            text = text.replace(there, here)
        return text

    def _run(
        self, command: Sequence[str], before: str, without: Sequence[str], timeout: float, is_json: bool = False
    ) -> process.Finished:
        finished = self._session.run(command, f"{before}\n{_unsetting(without)}", timeout)
        self._check_started(finished)
        stdout = finished.stdout
        for there, here in self._uploads.names():
            stdout = stdout.replace(*(map(_in_json, (there, here)) if is_json else (there, here)))
        return replace(finished, stdout=stdout, stderr=self.with_local_names(finished.stderr))

    def _check_started(self, finished: process.Finished) -> None:
        if finished.status == _CANNOT_EXECUTE:
            raise BoardError(
                f"{self.host} cannot start a program in {self._session.facts['cache']}:\n{finished.tail}",
                "If that is mounted noexec, name another folder there in TORCHPKG_HOST_CACHE.",
            )


def _unsetting(prefixes: Sequence[str]) -> str:
    """Shell code that removes the variables with these prefixes."""
    patterns = "|".join(f"{prefix}*" for prefix in prefixes)
    names = f'env | while IFS="=" read -r name _; do case $name in {patterns}) echo "$name"; esac; done'
    return f"unset _ $({names})" if prefixes else ""


def _in_json(text: str) -> str:
    return json.dumps(os.fsencode(text).decode(errors="replace"), ensure_ascii=False)[1:-1]


@contextmanager
def board_at(host: str) -> Iterator[Board]:
    with open_session(host) as session:
        yield Board(session)
