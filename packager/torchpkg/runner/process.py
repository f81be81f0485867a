"""An SDK's runner in a process of its own: on this machine, under QEMU, or on a board."""

import json
import math
import os
import socket
import subprocess
import tempfile
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import IO, Any, NamedTuple, TypeVar

from torchpkg import _native
from torchpkg.errors import InputError, TorchpkgError
from torchpkg.runner.options import encode_options
from torchpkg.sdk.folder import Sdk
from torchpkg.sdk.launch import HERE, Launcher, runs_natively
from torchpkg.system import process

T = TypeVar("T")
Options = Mapping[str, object]  # by the runner's flags; a list repeats one, and None leaves it out

_FAST_MATH_VARIABLES = ("DNNL_DEFAULT_FPMATH_MODE", "ONEDNN_DEFAULT_FPMATH_MODE")
_EXIT_SECONDS = 5
_KEPT_OUTPUT_BYTES = 1 << 16


class Reply(NamedTuple):
    report: dict[str, Any]
    value: Any  # the model's answer, for the commands that give one


class RunnerProcess:
    """It holds one model at a time, and can open many in turn, since libtorch takes a while to start.

    A call that passes `timeout` seconds or the deadline of `process.until`, or is interrupted, ends the process.
    `exact` is for a reference: oneDNN then multiplies in fp32, whatever the environment says.
    `quiet` holds back what the process prints, and shows the end of it if the process dies.
    """

    def __init__(
        self,
        sdk: Sdk,
        launcher: Launcher = HERE,
        *,
        timeout: float = math.inf,
        exact: bool = False,
        quiet: bool = True,
    ) -> None:
        sdk.require_current_runner()
        self._launcher, self._timeout = launcher, timeout
        self._output = tempfile.TemporaryFile() if quiet else None  # noqa: SIM115 - it lasts as long as the process
        stderr = self._output.fileno() if self._output else None
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.setblocking(True)  # whatever socket.setdefaulttimeout says
            theirs.setblocking(True)
            self._child = launcher.serve(sdk, ours, theirs, stderr, without=_FAST_MATH_VARIABLES if exact else ())
            self._descriptor = ours.detach()
        self.connection = _native.open_socket(self._descriptor)
        self._end = weakref.finalize(self.connection, _end, self._child, self._output)

    def open(self, options: Options) -> "RunnerProcess":
        """In place of the earlier model. Options for a request, such as `input`, become the defaults of later ones."""
        self._call(partial(self.connection.open, encode_options(options, self._launcher)))
        return self

    def run(self, arguments: Sequence[Any], keywords: dict[str, Any] | None = None, method: str = "") -> Any:
        return self._call(partial(self.connection.run, tuple(arguments), keywords, method))

    def request(self, command: str, options: Options | None = None, arguments: Sequence[Any] = ()) -> Reply:
        """The commands are those of `torchrun_request`. Without `arguments`, the model gets its `input` or example."""
        encoded = encode_options(options or {}, self._launcher)
        report, value = self._call(partial(self.connection.request, command, encoded, tuple(arguments)))
        return Reply(json.loads(report), value)

    def close(self) -> None:
        self._end()

    def __enter__(self) -> "RunnerProcess":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, call: Callable[[], T]) -> T:
        # On a thread, since a native call that waits for its reply sees neither Ctrl-C nor the time.
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(call)
            try:
                process.wait_for(reply, "The runner", self._timeout)
            except BaseException:
                self._abort()
                raise
        try:
            return reply.result()
        except TorchpkgError as error:
            if error.code == "crashed":
                raise self._why_it_ended() from error
            cause, next_step = map(self._launcher.with_local_names, (error.cause, error.next_step))
            raise type(error)(cause, next_step, error.code) from error

    def _abort(self) -> None:
        with suppress(OSError), socket.socket(fileno=os.dup(self._descriptor)) as same:
            same.shutdown(socket.SHUT_RDWR)  # wakes the thread that reads from it
        self._launcher.stop(self._child)

    def _why_it_ended(self) -> TorchpkgError:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_EXIT_SECONDS)
        self._child.kill()
        printed = b""
        if self._output and not self._output.closed:
            self._output.seek(max(0, self._output.seek(0, os.SEEK_END) - _KEPT_OUTPUT_BYTES))
            printed = self._output.read()
        said = self._launcher.with_local_names(printed.decode(errors="replace"))
        finished = process.Finished(self._child.wait(), "", said)
        self._launcher.check_ending(finished)
        return TorchpkgError(
            f"The runner's process has ended: it {finished.ending}.\n{finished.tail}".strip(),
            "If memory was not short, check the SDK with `torchpkg verify`.",
            "crashed",
        )


def _end(child: "subprocess.Popen[str]", output: IO[bytes] | None) -> None:
    child.kill()
    child.wait()
    if output:
        output.close()


def describe_native(sdk: Sdk, job: str, launcher: Launcher = HERE) -> dict[str, Any]:
    """The runner's account of this machine. Refuses under emulation, whose times are not the CPU's."""
    if launcher.host or runs_natively(sdk):
        with RunnerProcess(sdk, launcher) as runner:
            report = runner.open({"operator": "aten::relu", "input": 1}).request("run").report
        if not report["emulated"]:
            return report
    raise InputError(
        f"{sdk.path} runs under an emulator {f'on {launcher.host}' if launcher.host else 'here'}, "
        "and an emulator's times say nothing of the real CPU.",
        f"{job} on the machine that the SDK is for. `tune` and `calibrate` take --host, "
        "and `torchpkg estimate` needs no hardware.",
    )
