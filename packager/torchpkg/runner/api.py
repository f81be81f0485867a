"""`torchpkg.Runner`."""

import contextlib
import copy
import json
import os
import warnings
from collections.abc import Sequence
from typing import Any

from torchpkg import _native
from torchpkg._native import Scope
from torchpkg.errors import InputError, RunnerWarning, TorchpkgError
from torchpkg.runner.connection import connect, wants_python
from torchpkg.runner.options import Keywords, as_several, encode_options
from torchpkg.runner.plans import is_standalone_plan
from torchpkg.sdk.folder import Sdk

StrPath = str | os.PathLike[str]

_OPENING = Keywords(Scope.MODEL, Scope.PROCESS, Scope.CALL)
_MEASURING = Keywords(Scope.CALL, Scope.REQUEST)
_OF_THE_PROCESS = Keywords(Scope.PROCESS)


class Runner:
    """One instance of a model, on an SDK's libtorch. Safe to call from several threads.

    The keywords are the flags of `torchrun-cpp`, with its defaults. The runner is loaded into this process unless that
    would be unsafe or `isolate` is set; `why_isolated` then says why it is in a child process.
    `emulate` names an ARM CPU to run as, under QEMU. Each of the runner's warnings is raised once, as a RunnerWarning.
    """

    @_OPENING.shown
    def __init__(
        self,
        model: StrPath,
        sdk: Sdk | StrPath | None = None,
        *,
        isolate: bool = False,
        emulate: str | None = None,
        **options: Any,
    ) -> None:
        encoded = encode_options({"model": model, **_OPENING.by_flag(options)})
        self.sdk = sdk if isinstance(sdk, Sdk) else Sdk.open(sdk)
        why_isolated = f"it runs as {emulate}, under QEMU" if emulate else "isolate=True" if isolate else None
        if keys := _OF_THE_PROCESS.asked_for(options):
            why_isolated = f"{' and '.join(keys)} would apply to a whole process"
        elif any(map(wants_python, as_several(options.get("libraries")))):
            why_isolated = "a library is linked to libtorch_python.so, whose stand-in would break `import torch`"
        needs_libtorch = not is_standalone_plan(model) or bool(options.get("libraries"))
        link = connect(self.sdk, why_isolated, emulate, needs_libtorch=needs_libtorch)
        link.connection.open(encoded)
        self.why_isolated = link.why_isolated
        self._connection: _native.Connection | None = link.connection
        self._process = link.connection if link.why_isolated else None  # a child ends when nothing holds this
        self._method = options.get("method") or "forward"
        self._process_id = os.getpid()
        self._warned: set[tuple[str, str]] = set()
        self._methods_called: set[str | None] = set()
        with contextlib.suppress(InputError):  # a model without `forward` is described at its first call
            self._request("describe", ())

    def run(self, /, *arguments: Any, method: str | None = None, **keywords: Any) -> Any:
        """Call the model on arrays, numbers and strings, or tuples, lists and dicts of them.

        The result has the model's own structure, with an array for each tensor.
        """
        answer = self._open().run(arguments, keywords, "" if method is None else self._other(method) or "")
        if method not in self._methods_called:  # the first call optimises, which may warn
            self._methods_called.add(method)
            with contextlib.suppress(TorchpkgError):  # another thread may have closed it since
                self._request("describe", (), method=method)
        return answer

    def fork(self) -> "Runner":
        """Another sequence on the same weights, with a copy of the state as it is now. It may outlive this one."""
        other = copy.copy(self)
        other._connection = self._open().fork(self._process)
        return other

    def reset(self) -> None:
        """Go back to the state that the model was saved with."""
        self._open().reset()

    @_MEASURING.shown
    def bench(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        """Measure latency, in C++, and return the report of `torchrun-cpp --bench --json`.

        It runs on `arguments`, else on `inputs` as --input spells them, else on the model's own example.
        """
        return self._request("bench", arguments, **options)[0]

    @_MEASURING.shown
    def profile(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        """The time of each operator in one call, on the same inputs as `bench`."""
        profile: dict[str, Any] = self._request("profile", arguments, **options)[0]["profile"]
        return profile

    def example_inputs(
        self, inputs: Sequence[StrPath] = (), *, seed: int = 0, method: str | None = None
    ) -> tuple[Any, ...]:
        """The arguments that `bench` makes from `inputs`, or from the model's own example."""
        arguments: tuple[Any, ...] = self._request("inputs", (), inputs=inputs, seed=seed, method=method)[1]
        return arguments

    def describe(self, *, method: str | None = None) -> dict[str, Any]:
        """The model's methods, the SDK, the settings and, after the method's first call, the rewrites in use."""
        return self._request("describe", (), method=method)[0]

    def close(self) -> None:
        """Free the model once the calls in progress have ended. Returned arrays stay valid."""
        self._connection = self._process = None

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self) -> _native.Connection:
        connection = self._connection
        if connection is None:
            raise TorchpkgError("This Runner is closed.", "Make a new one.")
        if os.getpid() != self._process_id:
            raise TorchpkgError(
                "This Runner was made before a fork, which its threads did not survive.", "Make one in each process."
            )
        return connection

    def _other(self, method: str | None) -> str | None:
        """The method, unless it is the one that the model was opened with."""
        if method is None or method == self._method:
            return None
        if not method or "\0" in method:
            raise InputError(f"{method!r} is not a method's name.", "describe() lists them.", "unknown_method")
        return method

    def _request(self, command: str, arguments: tuple[Any, ...], **options: Any) -> tuple[dict[str, Any], Any]:
        if arguments and options.get("inputs"):
            raise InputError("Both arguments and `inputs` were given.", "Give one of the two.")
        flags = _MEASURING.by_flag({**options, "method": self._other(options.get("method"))})
        text, value = self._open().request(command, encode_options(flags), arguments)
        report = json.loads(text)
        self._warn(report)
        return report, value

    def _warn(self, report: dict[str, Any]) -> None:
        for warning in report.get("warnings", ()):
            message, code = warning["message"], warning["code"]
            if (message, code) not in self._warned:
                self._warned.add((message, code))
                warnings.warn(RunnerWarning(message, code), stacklevel=4)
